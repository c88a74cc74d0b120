package lint

import (
	"fmt"
	"slices"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/keymatch"
)

func unchangedConfig(in Input) (findings diag.List) {
	if len(in.Altered) == 0 {
		return nil
	}
	keys := keymatch.NewSet(in.Catalog.Keys(), func(key string) bool { _, ok := in.Catalog.Config(key); return ok })
	for _, e := range in.Entries {
		jobs, gpus := map[string]int{}, map[string]int{}
		for i := range e.Jobs {
			row := &e.Jobs[i].Row
			jobs[row.Config], gpus[row.Config] = jobs[row.Config]+1, gpus[row.Config]+row.GPUs()
		}
		for i, pattern := range e.ConfigKeys {
			matches := keys.Star(pattern)
			unchanged := slices.DeleteFunc(slices.Clone(matches), func(key string) bool { return in.Altered[key] })
			var n, size int
			for _, key := range unchanged {
				n, size = n+jobs[key], size+gpus[key]
			}
			if n > 0 && len(unchanged) < len(matches) {
				findings = append(findings, note(e.KeyPos[i],
					fmt.Sprintf("%s also matches %s that this change leaves alone, such as %s, at a cost of %s", english.Quote(pattern), english.Count(len(unchanged), "config"), english.Quote(unchanged[0]), cost(n, size)),
					"narrow the pattern, unless they should run again"))
			}
		}
	}
	return findings
}
