package changelog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A likeness is how closely two entries agree, the closest first.
type likeness int

const (
	sameText  likeness = iota
	sameValue          // the entry was reformatted
	relinked           // only pr-link differs

	// An entry counts as edited if two of its keys, description and link are as they were.
	sameKeysAndDescription
	sameKeysAndLink
	sameDescriptionAndLink

	unmatched
)

const loosestMatch = unmatched - 1

// none is the index of something that does not exist, such as a new entry's partner.
const none = -1

// A matching pairs the entries of an older version with those of a newer one.
type matching struct {
	older, newer []int      // for each entry, the index of its partner, or none
	likeness     []likeness // for each newer entry
}

// match pairs entries in file order, closest likeness first and down to
// loosest. It parses only the entries that text alone leaves unpaired.
func match(older, newer []*yamldoc.Item, loosest likeness) matching {
	m := matching{
		older:    slices.Repeat([]int{none}, len(older)),
		newer:    slices.Repeat([]int{none}, len(newer)),
		likeness: slices.Repeat([]likeness{unmatched}, len(newer)),
	}
	for l := sameText; l <= loosest; l++ {
		if !slices.Contains(m.older, none) || !slices.Contains(m.newer, none) {
			break
		}
		waiting := map[string][]int{}
		for i, item := range older {
			if m.older[i] == none {
				key := identity(item, l)
				waiting[key] = append(waiting[key], i)
			}
		}
		delete(waiting, "")
		for j, item := range newer {
			if m.newer[j] != none {
				continue
			}
			key := identity(item, l)
			if candidates := waiting[key]; len(candidates) > 0 {
				m.older[candidates[0]] = j
				m.newer[j] = candidates[0]
				m.likeness[j] = l
				waiting[key] = candidates[1:]
			}
		}
	}
	return m
}

// linkLine finds the link of an entry that cannot be parsed.
var linkLine = regexp.MustCompile(`(?m)^ *pr[-_]link: *(\S*)$`)

// identity returns a text that is equal for entries of that likeness, or ""
// if the entry cannot be compared in that way.
func identity(item *yamldoc.Item, l likeness) string {
	if l == sameText {
		return item.Text
	}
	value, ok := item.Peek()
	if !ok || !value.IsMapping() {
		if l == relinked && item.Text != "" { // A link can be corrected in broken history too.
			return "broken:" + linkLine.ReplaceAllString(item.Text, "pr-link:")
		}
		return ""
	}
	var fields []string
	for _, pair := range value.Pairs() {
		name := fieldName(pair.Key)
		if !l.compares(name) || !pair.IsSet() {
			continue
		}
		digest := pair.Digest()
		if isFlag(name) && !pair.IsList() && !pair.IsMapping() {
			on, isBool := yamldoc.ParseBool(pair.Text())
			if isBool && !on {
				continue // A false flag is the same as an absent one.
			}
			if isBool {
				digest = "true"
			}
		}
		fields = append(fields, fmt.Sprintf("%q:%s", name, digest))
	}
	slices.Sort(fields)
	return strings.Join(fields, ",")
}

// fieldName returns the usual spelling of a key, which may have "_" for "-".
func fieldName(key string) string { return strings.ReplaceAll(key, "_", "-") }

// compares reports whether entries of that likeness must agree in a field.
func (l likeness) compares(field string) bool {
	switch l {
	case relinked:
		return field != "pr-link"
	case sameKeysAndDescription:
		return field == "config-keys" || field == "description"
	case sameKeysAndLink:
		return field == "config-keys" || field == "pr-link"
	case sameDescriptionAndLink:
		return field == "description" || field == "pr-link"
	}
	return true
}
