package lint

import "github.com/sweepplan/sweepplan/diag"

func couldAppend(in Input) (findings diag.List) {
	for _, e := range in.Entries {
		if jobs, gpus := len(e.Jobs)-len(e.Appended), e.Jobs.GPUs()-e.Appended.GPUs(); len(e.Appended) > 0 {
			saved := cost(jobs, gpus)
			if jobs == 0 {
				saved = "measuring the old points again"
			}
			findings = append(findings, note(e.Pos, "this entry's configs only gain points, so append-only would save "+saved,
				`add "append-only: true" to run just the new points, and no evals`))
		}
	}
	return findings
}
