package lint

import (
	"path"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
)

// removedConfig finds the configs that vanish in a change which is about others,
// as happens when a merge conflict is settled wrongly.
func removedConfig(in *Input) diag.List {
	deleted := in.Deleted()
	if len(deleted) == 0 || in.ChangelogHasErrors {
		return nil
	}
	added := addedFamilies(in)
	if len(added) == 0 && len(in.Altered()) == 0 {
		return nil
	}
	retired := retiredKeys(in)
	removed := slices.DeleteFunc(deleted, func(key string) bool {
		old, _ := in.base.Configs.Config(key)
		isRenamed := added[familyOf(old)]
		return isRenamed || retired[key]
	})
	if len(removed) == 0 || editsDeprecated(in) {
		return nil
	}
	first, _ := in.base.Configs.Config(removed[0])
	return diag.List{warning(diag.Pos{File: first.Pos.File},
		"beside its other edits, this change deletes "+english.Count(len(removed), "config")+": "+quoteAll(removed),
		`restore what was deleted by mistake, and name the rest in an entry with "retired: true"; `+
			"sweepplan new --retired writes one")}
}

// addedFamilies returns the families of the configs that the base lacks.
func addedFamilies(in *Input) map[family]bool {
	added := map[family]bool{}
	for _, key := range in.head.Configs.Keys() {
		if !in.base.Configs.Has(key) {
			c, _ := in.head.Configs.Config(key)
			added[familyOf(c)] = true
		}
	}
	return added
}

func retiredKeys(in *Input) map[string]bool {
	retired := map[string]bool{}
	for _, e := range in.Entries {
		if e.Retired {
			for _, key := range e.Configs {
				retired[key] = true
			}
		}
	}
	return retired
}

// editsDeprecated reports whether the change edits a file in a folder named
// "deprecated" beside the masters, which is where a project keeps old configs.
func editsDeprecated(in *Input) bool {
	var folders []string
	for _, r := range []revision{in.head, in.base} {
		for _, key := range r.Configs.Keys() {
			c, _ := r.Configs.Config(key)
			folders = append(folders, path.Join(path.Dir(r.Files.Path(c.Pos.File)), "deprecated"))
		}
	}
	return slices.ContainsFunc(inorder.Distinct(folders), in.inputs.FolderDiffers)
}
