package lint

import (
	"path"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
)

// missingScript finds the scripts that do not exist or cannot be read.
func missingScript(in *Input) diag.List {
	files := in.head.Files
	return eachItem(in, func(it *Item, report reporter) {
		script, exists := files.Script(&it.Row)
		if script != "" && !exists {
			message := "this item has no script: there is no " + english.Quote(path.Base(script)) +
				" in " + files.Name(path.Dir(script))
			hint := files.Hint(script, "add it, or correct the fields that its name is made of")
			report(script, warning(it.Pos, message, hint))
		}
		for _, d := range files.ReadErrors(script) {
			report(script, asWarning(d))
		}
	})
}
