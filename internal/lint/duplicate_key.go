package lint

import (
	"fmt"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/launcher"
	"github.com/sweepplan/sweepplan/internal/recipe"
)

// duplicateKey finds the keys that a recipe repeats with another value.
func duplicateKey(in *Input) diag.List {
	var findings diag.List
	for _, file := range recipesInUse(in) {
		if file == nil || !file.OK() {
			continue
		}
		for _, repeat := range file.Repeats {
			message := fmt.Sprintf("%s is repeated with another value, so that of line %d is lost",
				english.Quote(repeat.Key), repeat.First.Line)
			findings = append(findings, warning(repeat.Pos, message, "remove one of the two, or join them"))
		}
	}
	return findings
}

// recipesInUse returns the recipes of the covered configs, each once. A recipe
// that does not exist is nil.
func recipesInUse(in *Input) []*recipe.File {
	var files []*recipe.File
	for _, c := range in.Configs {
		for _, it := range c.Items {
			for _, use := range launcher.ConfigFiles(&it.Row) {
				files = append(files, in.head.Files.Recipes().File(use.File))
			}
			for _, ref := range []string{it.SRTRecipe, it.EvalSRTRecipe} {
				name, _ := recipe.Split(ref)
				files = append(files, in.head.valid.Recipes().File(name))
			}
		}
	}
	return inorder.Distinct(files)
}
