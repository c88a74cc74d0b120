package lint

import (
	"path"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/matrix"
)

func missingScript(in Input) diag.List {
	readable := map[string]bool{}
	return eachItem(in, func(it *matrix.Item, report reporter) {
		switch script, found := in.Files.Script(&it.Row); {
		case script == "" || readable[script]:
		case !found:
			report(script, warning(it.Row.Pos, "this item has no script: there is no "+english.Quote(path.Base(script))+" in "+in.Files.Name(path.Dir(script)),
				in.Files.Hint(script, "add it, or correct the fields that its name is made of")))
		default:
			readable[script] = true // or else it has its one finding now
			if _, err := in.Files.Read(script); err != nil {
				report(script, unreadable(project.Unreadable(in.Files.Name(script), err)[0]))
			}
		}
	})
}

// unreadable restates the error of a file that planning does not need.
func unreadable(d diag.Diagnostic) diag.Diagnostic {
	d.Severity = diag.Warning
	return d
}
