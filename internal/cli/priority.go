package cli

import (
	"cmp"
	"encoding/json"
	"io"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/layout"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/problem"
	"github.com/sweepplan/sweepplan/priority"
)

const stdinName = "<stdin>"

func (inv *invocation) runPriority() ([]byte, error) {
	w, err := inv.open()
	if err != nil {
		return nil, err
	}
	name := stdinName
	var text []byte
	if inv.input == "" || inv.input == "-" {
		text, err = io.ReadAll(io.LimitReader(inv.Stdin, limit.JSONSize+1))
	} else {
		name = w.name(inv.input)
		text, err = layout.ReadUpTo(w.files, name, limit.JSONSize)
	}
	if err != nil {
		return nil, layout.Unreadable(name, err)
	}
	text, err = inv.prioritize(name, text)
	return append(text, '\n'), err
}

func (inv *invocation) prioritize(name string, text []byte) ([]byte, error) {
	w := inv.workspace
	run := priority.Run{Event: inv.event, Namespace: inv.namespace, PRNumber: inv.prNumber}
	errs := append(decodeList("--labels-json", inv.labelsJSON, &run.Labels), decodeList("--criteria-json", inv.criteriaJSON, &run.Criteria)...)

	policyName := cmp.Or(w.name(inv.policy), layout.Policy)
	data, err := layout.ReadFile(w.files, policyName)
	if err != nil {
		return nil, append(errs, layout.Unreadable(policyName, err)...)
	}
	policy, err := priority.Parse(policyName, data)
	if err := append(errs, problem.From(err)...).Err(); err != nil {
		return nil, err
	}
	return policy.Annotate(name, text, run)
}

// decodeList leaves to nil for empty text and for null.
func decodeList(flag, text string, to *[]string) diag.List {
	if strings.TrimSpace(text) != "" && json.Unmarshal([]byte(text), to) != nil {
		return diag.List{problem.New(diag.Pos{}, diag.InvalidValue, flag+" must be a JSON list of strings, not "+problem.Quote(text), `write it like ["a", "b"]`)}
	}
	return nil
}
