package cli

import (
	"cmp"
	"encoding/json"
	"io"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/priority"
)

type priorityOptions struct {
	priority                 bool
	policy, input            string
	event, namespace         string
	labelsJSON, criteriaJSON string
}

func priorityCommand() command {
	return command{
		name:     "priority",
		summary:  "Add a priority and a queue token to each job in JSON",
		examples: `sweepplan plan | sweepplan priority --event-name push`,
		flags: func(o *options) []flag {
			input := valueFlag("--input", "FILE", &o.input, nonEmpty, "the JSON to read (default stdin)")
			return append(abbreviable(append(o.priorityFlags(), input)...), o.chdirFlag())
		},
		run: (*invocation).runPriority,
	}
}

func (o *options) priorityFlags() []flag {
	return []flag{
		valueFlag("--policy", "FILE", &o.policy, nonEmpty, "priority policy (default configs/ci-priority.yaml)"),
		valueFlag("--event-name", "NAME", &o.event, anyText, "the event that started the run, such as push"),
		valueFlag("--labels-json", "JSON", &o.labelsJSON, anyText, "the pull request's labels, as a list"),
		valueFlag("--criteria-json", "JSON", &o.criteriaJSON, anyText, "count only these adjustments, as a list"),
		valueFlag("--queue-namespace", "TEXT", &o.namespace, anyText, "keeps queue tokens of runs apart (default local)"),
		valueFlag("--pr-number", "N", &o.prNumber, atLeast(0), "the pull request, for skip-queue-pr"),
	}
}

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
		text, err = project.ReadUpTo(w.files, name, limit.JSONSize)
	}
	if err != nil {
		return nil, project.Unreadable(name, err)
	}
	text, err = inv.prioritize(name, text)
	return append(text, '\n'), err
}

func (inv *invocation) prioritize(name string, text []byte) ([]byte, error) {
	w := inv.workspace
	run := priority.Run{Event: inv.event, Namespace: inv.namespace, PRNumber: inv.prNumber}
	errs := append(decodeList("--labels-json", inv.labelsJSON, &run.Labels), decodeList("--criteria-json", inv.criteriaJSON, &run.Criteria)...)

	policyName := cmp.Or(w.name(inv.policy), project.Policy)
	data, err := project.ReadFile(w.files, policyName)
	if err != nil {
		return nil, append(errs, project.Unreadable(policyName, err)...)
	}
	policy, err := priority.Parse(policyName, data)
	if err := append(errs, diag.From(err)...).Err(); err != nil {
		return nil, err
	}
	return policy.Annotate(name, text, run)
}

// decodeList leaves to nil for empty text and for null.
func decodeList(flag, text string, to *[]string) diag.List {
	if strings.TrimSpace(text) != "" && json.Unmarshal([]byte(text), to) != nil {
		return diag.List{diag.NewError(diag.Pos{}, diag.InvalidValue, flag+" must be a JSON list of strings, not "+english.Quote(text), `write it like ["a", "b"]`)}
	}
	return nil
}
