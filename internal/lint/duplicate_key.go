package lint

import (
	"fmt"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/recipe"
)

func duplicateKey(in Input) (findings diag.List) {
	var files []*recipe.File
	for _, use := range in.configFiles() {
		files = append(files, in.Files.Recipes().File(use.File))
	}
	for _, c := range in.Configs {
		for _, it := range c.Items {
			for _, ref := range []string{it.Row.SRTRecipe, it.Row.EvalSRTRecipe} {
				name, _ := recipe.Split(ref)
				files = append(files, in.Recipes.File(name))
			}
		}
	}
	for _, file := range inorder.Distinct(files) {
		if file == nil || !file.Sound() {
			continue
		}
		for _, r := range file.Repeats[:min(len(file.Repeats), limit.Errors)] {
			findings = append(findings, warning(r.Pos, fmt.Sprintf("%s is repeated with another value, so that of line %d is lost", english.Quote(r.Key), r.First.Line),
				"remove one of the two, or join them"))
		}
	}
	return findings
}
