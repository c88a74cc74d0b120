package diag_test

import (
	"errors"
	"fmt"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
)

func ExampleList() {
	const text = "- {config-keys: [a], description: [b], pr-link: c, eval-only: true}"
	_, err := changelog.Parse("perf-changelog.yaml", []byte(text))

	var problems diag.List
	if errors.As(err, &problems) {
		for _, p := range problems {
			fmt.Println(p.Pos, p.Code, p.Hint)
		}
	}
	// Output: perf-changelog.yaml:1:52 unknown-field did you mean "evals-only"?
}
