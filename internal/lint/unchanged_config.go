package lint

import (
	"fmt"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
)

// unchangedConfig finds the patterns that match both altered and unaltered configs.
func unchangedConfig(in *Input) diag.List {
	keys := in.head.valid.KeySet()
	var findings diag.List
	for _, e := range in.Entries {
		jobsOf := map[string]int{}
		gpusOf := map[string]int{}
		for _, job := range e.Jobs {
			jobsOf[job.Row.Config]++
			gpusOf[job.Row.Config] += job.Row.GPUs()
		}
		for i, pattern := range e.ConfigKeys {
			matches := keys.Star(pattern)
			if !slices.ContainsFunc(matches, in.alters) {
				continue
			}
			unchanged := slices.DeleteFunc(slices.Clone(matches), in.alters)
			var jobs, gpus int
			for _, key := range unchanged {
				jobs += jobsOf[key]
				gpus += gpusOf[key]
			}
			if jobs == 0 {
				continue
			}
			message := fmt.Sprintf("%s also matches %s that this change leaves alone, such as %s, at a cost of %s",
				english.Quote(pattern), english.Count(len(unchanged), "config"), english.Quote(unchanged[0]),
				jobsOnGPUs(jobs, gpus))
			findings = append(findings, note(e.KeyPos[i], message, "narrow the pattern, unless they should run again"))
		}
	}
	return findings
}
