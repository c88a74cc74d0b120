package priority

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/limit"
)

// A Run is the CI run that jobs are scored for. Every field is optional.
type Run struct {
	Event  string   // such as "push"
	Labels []string // of the pull request

	// Criteria, if not nil, limits the adjustments other than the event's to
	// those that it names: "multi-node", "agentic", "eval-only", or a key of a
	// table. "patchwork" and "checklist-complete" act as their labels do.
	Criteria []string

	Namespace string // keeps the tokens of separate runs apart; the default is "local"
	PRNumber  int
}

// Annotate returns the JSON text with three fields set on every object, at any
// depth, that has both "runner" and "framework":
//
//   - "priority" is the score as a string with three decimals, rounded half up.
//   - "queue-token" is 32 hex digits of a hash of the namespace, the object's
//     path and its content, and so is unique within the text.
//   - "skip-queue-pr" is the pull request, only if the run has the policy's
//     skip-queue label.
//
// Name stands for the text in errors. Text of more than 256 MiB is refused.
func (p *Policy) Annotate(name string, text []byte, run Run) ([]byte, error) {
	if p == nil || p.base == nil {
		return nil, errors.New("priority: a Policy must come from Parse")
	}
	errs := p.checkCriteria(run.Criteria)
	if len(text) > limit.JSONSize {
		return nil, append(errs, limit.JSONTooLarge(name)...)
	}
	v, err := canonjson.Parse(text)
	if fault := (*canonjson.Error)(nil); errors.As(err, &fault) {
		pos := diag.Pos{File: name, Line: fault.Line, Column: fault.Column}
		errs = append(errs, diag.NewError(pos, diag.Syntax, fault.Message, "give one JSON value, such as the output of sweepplan plan"))
	}
	if err := errs.Err(); err != nil {
		return nil, err
	}
	return p.annotate(v, nil, run).Append(nil), nil
}

func (p *Policy) annotate(v canonjson.Value, path []string, run Run) canonjson.Value {
	switch v := v.(type) {
	case canonjson.Array:
		out := make(canonjson.Array, len(v))
		for i, item := range v {
			out[i] = p.annotate(item, append(path, strconv.Itoa(i)), run)
		}
		return out
	case canonjson.Object:
		out := make(canonjson.Object, 0, len(v)+3)
		if v.Get("runner") != nil && v.Get("framework") != nil {
			out = append(out, p.fields(v, path, run)...)
		}
		added := out
		for _, m := range v {
			if added.Get(m.Key) == nil {
				out.Add(m.Key, p.annotate(m.Value, append(path, m.Key), run))
			}
		}
		return out
	}
	return v
}

func (p *Policy) fields(job canonjson.Object, path []string, run Run) (o canonjson.Object) {
	sum := sha256.Sum256(job.Append([]byte(cmp.Or(run.Namespace, "local") + ":" + strings.Join(path, "/") + ":")))
	o.Add("priority", canonjson.String(p.score(job, run).FloatString(3)))
	o.Add("queue-token", canonjson.String(hex.EncodeToString(sum[:16])))
	if run.PRNumber != 0 && p.skipQueue != "" && slices.Contains(run.Labels, p.skipQueue) {
		o.Add("skip-queue-pr", canonjson.Int(run.PRNumber))
	}
	return o
}
