package jobsplit

import (
	"fmt"
	"strings"
)

// A Mode says what a run starts. The zero Mode is invalid, so that a caller
// who forgets to choose gets an error instead of a guess.
type Mode int

// The modes.
const (
	// Default benchmarks every row, and evaluates the selected ones. Agentic rows
	// are evaluated only if the policy has AgenticByDefault.
	Default Mode = iota + 1
	// NoEvals benchmarks every row.
	NoEvals
	// EvalsOnly evaluates the selected rows, agentic ones too.
	EvalsOnly
	// AllEvals evaluates every row that can be evaluated.
	AllEvals
)

var modeNames = []string{"default", "no-evals", "evals-only", "all-evals"}

func (m Mode) valid() bool { return m >= Default && m <= AllEvals }

// Benchmarks reports whether the mode benchmarks. If so, it benchmarks every row.
func (m Mode) Benchmarks() bool { return m == Default || m == NoEvals }

// String returns "default", "no-evals", "evals-only" or "all-evals".
func (m Mode) String() string {
	if !m.valid() {
		return fmt.Sprintf("Mode(%d)", int(m))
	}
	return modeNames[m-Default]
}

// MarshalText returns the mode's name. It fails on an invalid mode.
func (m Mode) MarshalText() ([]byte, error) {
	if !m.valid() {
		return nil, m.invalid()
	}
	return []byte(m.String()), nil
}

// UnmarshalText sets m to the mode of that name. It fails on any other text.
func (m *Mode) UnmarshalText(text []byte) error {
	for mode := Default; mode.valid(); mode++ {
		if mode.String() == string(text) {
			*m = mode
			return nil
		}
	}
	return fmt.Errorf("jobsplit: unknown mode %q; use one of %s", text, strings.Join(modeNames, ", "))
}

func (m Mode) invalid() error {
	return fmt.Errorf("jobsplit: invalid mode %d; use Default, NoEvals, EvalsOnly or AllEvals", int(m))
}
