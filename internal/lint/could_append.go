package lint

import "github.com/sweepplan/sweepplan/diag"

func couldAppend(in *Input) diag.List { return CouldAppend(in.Entries) }

// CouldAppend says what each entry would save by being append-only, where that
// would be accepted.
func CouldAppend(entries []Entry) diag.List {
	var findings diag.List
	for _, e := range entries {
		if len(e.IfAppended) == 0 {
			continue
		}
		// A multi-node job stays one job when it measures fewer points.
		saving := "measuring the old points again"
		if jobs := len(e.Jobs) - len(e.IfAppended); jobs > 0 {
			saving = jobsOnGPUs(jobs, e.Jobs.GPUs()-e.IfAppended.GPUs())
		}
		findings = append(findings, diag.NewNote(e.Pos, diag.CouldAppend,
			"this entry's configs only gain points, so append-only would save "+saving,
			`set "append-only: true" to run just the new points, and no evals`))
	}
	return findings
}
