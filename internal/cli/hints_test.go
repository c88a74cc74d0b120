package cli

import (
	"errors"
	"fmt"
	"testing"

	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/diag"
)

func TestWithFlagHints(t *testing.T) {
	const libraryHint = "the library's hint"
	tests := []struct {
		name  string
		code  diag.Code
		cause error
		want  string
	}{
		{name: "a code alone chooses a hint", code: diag.Unbound, want: "pass --bind-command to ask the launcher"},
		{
			name:  "a cause is found inside another error",
			code:  diag.Limit,
			cause: fmt.Errorf("wrapped: %w", actions.ErrNeedsShards),
			want:  "split the jobs with --format shards --out DIR",
		},
		{name: "another cause keeps the hint", code: diag.Limit, cause: errors.New("other"), want: libraryHint},
		{name: "another code keeps the hint", code: diag.Syntax, cause: actions.ErrNeedsShards, want: libraryHint},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			list := diag.List{diag.NewError(diag.Pos{}, test.code, "message", libraryHint).WithCause(test.cause)}
			if got := withFlagHints(list)[0].Hint; got != test.want {
				t.Errorf("the hint is %q, want %q", got, test.want)
			}
			if list[0].Hint != libraryHint {
				t.Errorf("the argument was changed: %v", list)
			}
		})
	}
}
