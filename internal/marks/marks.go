// Package marks names the fields that a job adds to the JSON of its row.
package marks

import (
	"slices"

	"github.com/sweepplan/sweepplan/internal/canonjson"
)

// Queue returns the fields that package priority adds.
func Queue() []string { return []string{"priority", "queue-token", "skip-queue-pr"} }

// Always returns the fields that are a job's in every layout.
func Always() []string {
	return append([]string{"run-eval", "eval-only", "eval-conc", "eval-all-concs", "recipe-fingerprint"}, Queue()...)
}

// Suite returns the fields that label an eval. In an earlier layout, an extra
// field may have one of their names.
func Suite() []string { return []string{"eval-framework", "eval-suite"} }

// Split sorts the members of a job's JSON. Neither result is nil.
func Split(o canonjson.Object) (row, job canonjson.Object) {
	names := Always()
	lacks := func(name string) bool { _, ok := o.Get(name).(canonjson.String); return !ok }
	if o.Get("run-eval") != nil && !slices.ContainsFunc(Suite(), lacks) {
		names = append(names, Suite()...)
	}
	row, job = make(canonjson.Object, 0, len(o)), canonjson.Object{}
	for _, m := range o {
		if slices.Contains(names, m.Key) {
			job = append(job, m)
		} else {
			row = append(row, m)
		}
	}
	return row, job
}
