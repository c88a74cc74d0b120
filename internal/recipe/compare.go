package recipe

// differs reports whether a point that ran with old would now run otherwise. Both
// come from the same selector.
func (v Variant) differs(old Variant) bool {
	if v.file.SameText(old.file) {
		return false
	}
	if v.file.IsBundle() != old.file.IsBundle() {
		return true
	}
	now := v.file.digests()
	before := old.file.digests()
	if !v.file.IsBundle() {
		return now.whole != before.whole
	}
	// A variant with no schema of its own takes that of its bundle.
	if now.schema != before.schema && !v.Get("schema").IsSet() {
		return true
	}
	if v.block != "" {
		return now.variants[v.block][v.column] != before.variants[old.block][old.column]
	}
	// The launcher may gain variants to pick from, for new points. It must keep those that it had.
	if !containsAll(now.variants[baseName], before.variants[baseName]) {
		return true
	}
	for _, name := range old.choices {
		if !containsAll(now.variants[name], before.variants[name]) {
			return true
		}
	}
	return false
}

func containsAll(all, wanted []digest) bool {
	has := make(map[digest]bool, len(all))
	for _, d := range all {
		has[d] = true
	}
	for _, d := range wanted {
		if !has[d] {
			return false
		}
	}
	return true
}
