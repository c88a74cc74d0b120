package lint

import (
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
)

// unusedSetting finds the watched paths and patterns that match no file in either
// revision, and the watched files that cannot be read.
func unusedSetting(in *Input) diag.List {
	var findings diag.List
	for _, watch := range in.watches {
		for i, pattern := range watch.Files {
			files := in.inputs.Matching(pattern)
			for _, file := range files {
				for _, d := range in.head.Files.ReadErrors(file) {
					findings = append(findings, asWarning(d))
				}
			}
			if len(files) > 0 {
				continue
			}
			var pos diag.Pos // a rule that was built by hand has no position
			if i < len(watch.FilePos) {
				pos = watch.FilePos[i]
			}
			hint := in.head.Files.Hint(pattern, "correct or remove it")
			if in.head.Files.Has(pattern) {
				hint = "that is a folder; write " + english.Quote(pattern+"/*") + " to watch the files in it"
			}
			message := english.Quote(pattern) + " matches no file, so it watches nothing"
			findings = append(findings, warning(pos, message, hint))
		}
	}
	return findings
}
