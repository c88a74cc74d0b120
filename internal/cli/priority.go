package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/jsonread"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/priority"
)

type priorityOptions struct {
	priority     bool
	policy       string
	input        string
	event        string
	namespace    string
	labelsJSON   string
	criteriaJSON string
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
		valueFlag("--queue-namespace", "TEXT", &o.namespace, anyText, "keeps runs' queue tokens apart (default local)"),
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
		return nil, jsonread.Unreadable(name, err)
	}
	policy, run, err := inv.readPolicy()
	if err != nil {
		return nil, err
	}
	inv.format = "json"
	text, err = policy.Annotate(name, text, run)
	return append(text, '\n'), err
}

// withPriorities scores the jobs of the buckets, if a flag asks for that.
func (inv *invocation) withPriorities(buckets jobsplit.Buckets) (jobsplit.Buckets, error) {
	if !inv.priority {
		return buckets, nil
	}
	policy, run, err := inv.readPolicy()
	if err != nil {
		return nil, err
	}
	return policy.AnnotateBuckets(buckets, run)
}

// readPolicy returns the priority policy, and the run that the flags describe.
func (inv *invocation) readPolicy() (*priority.Policy, priority.Run, error) {
	labels, labelErrs := decodeList("--labels-json", inv.labelsJSON)
	criteria, criteriaErrs := decodeList("--criteria-json", inv.criteriaJSON)
	errs := append(labelErrs, criteriaErrs...)
	run := priority.Run{
		Event:     inv.event,
		Labels:    labels,
		Criteria:  criteria,
		Namespace: inv.namespace,
		PRNumber:  inv.prNumber,
	}

	name := cmp.Or(inv.workspace.name(inv.policy), project.Policy)
	data, err := project.ReadFile(inv.workspace.files, name)
	if err != nil {
		unreadable := project.Unreadable(name, err)
		if errors.Is(err, fs.ErrNotExist) {
			unreadable[0].Hint = "add the priority policy there, or name it with --policy FILE"
		}
		return nil, run, append(errs, unreadable...)
	}
	policy, err := priority.Parse(name, data)
	return policy, run, append(errs, diag.From(err)...).Err()
}

// decodeList reads the JSON list of a flag. Empty text and null give nil.
func decodeList(flagName, text string) ([]string, diag.List) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	var list []string
	if err := json.Unmarshal([]byte(text), &list); err != nil {
		message := flagName + " must be a JSON list of strings, not " + english.Quote(text)
		return nil, diag.List{diag.NewError(diag.Pos{}, diag.InvalidValue, message, `write it like ["a", "b"]`)}
	}
	return list, nil
}
