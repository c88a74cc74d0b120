package priority

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/jsonread"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/matrix"
)

const nodeCountKey = "node-count"

// Annotate returns the JSON text with three fields set on every object, at any
// depth, that has both "runner" and "framework":
//
//   - "priority" is the score as a string with three decimals, rounded half up.
//   - "queue-token" is 32 hex digits of a hash of the namespace, the object's
//     path and its content, and so is unique within the text.
//   - "skip-queue-pr" is the pull request, only if the run has the policy's
//     skip-queue label.
//
// It takes any JSON, such as another planner's. For jobs that are Go values, use
// [Policy.AnnotateBuckets] or [Policy.AnnotateJobs].
//
// Name stands for the text in errors. Text of more than 256 MiB is refused.
func (p *Policy) Annotate(name string, text []byte, run Run) ([]byte, error) {
	if len(text) > limit.JSONSize {
		return nil, limit.JSONTooLarge(name)
	}
	s, err := p.newScorer(run)
	if err != nil {
		return nil, err
	}
	var document annotatedValue
	reader := annotator{scorer: s}
	err = jsonread.Read(name, bytes.NewReader(text), jsonread.Strict, func(d *jsonread.Decoder) error {
		document, err = reader.value(d, nil)
		return err
	})
	if err := append(reader.errs, diag.From(err)...).Err(); err != nil {
		return nil, err
	}
	return document.annotated.Append(nil), nil
}

// An annotator reads JSON, and scores the jobs that it finds there.
type annotator struct {
	scorer *scorer
	errs   diag.List
}

// An annotatedValue is a JSON value before and after the jobs in it were scored.
// Both are kept, because a token is a hash of its object as it was read.
type annotatedValue struct {
	original  canonjson.Value
	annotated canonjson.Value
}

// value reads the next value. The path holds the keys and indexes that lead to it.
func (a *annotator) value(d *jsonread.Decoder, path []string) (annotatedValue, error) {
	switch d.PeekKind() {
	case '[':
		return a.array(d, path)
	case '{':
		return a.object(d, path)
	}
	scalar, err := canonjson.Read(d.Decoder)
	return annotatedValue{original: scalar, annotated: scalar}, err
}

func (a *annotator) array(d *jsonread.Decoder, path []string) (annotatedValue, error) {
	var original, annotated canonjson.Array
	err := d.Array(func() error {
		item, err := a.value(d, append(path, strconv.Itoa(len(original))))
		original = append(original, item.original)
		annotated = append(annotated, item.annotated)
		return err
	})
	return annotatedValue{original: original, annotated: annotated}, err
}

func (a *annotator) object(d *jsonread.Decoder, path []string) (annotatedValue, error) {
	var original, annotated canonjson.Object
	var nodeCountPos diag.Pos
	err := d.Object(func(key string) error {
		if key == nodeCountKey {
			nodeCountPos = d.Pos()
		}
		member, err := a.value(d, append(path, key))
		original.Add(key, member.original)
		annotated.Add(key, member.annotated)
		return err
	})
	if err != nil || original.Get("runner") == nil || original.Get("framework") == nil {
		return annotatedValue{original: original, annotated: annotated}, err
	}

	job, errs := a.scorer.traitsOfObject(original, nodeCountPos)
	if len(a.errs) < limit.Errors {
		a.errs = append(a.errs, errs...)
	}
	queue := a.scorer.queue(job, strings.Join(path, "/"), original.Append(nil))
	annotated = withMember(annotated, "priority", canonjson.String(queue.Priority))
	annotated = withMember(annotated, "queue-token", canonjson.String(queue.Token))
	if queue.SkipPR != 0 {
		annotated = withMember(annotated, "skip-queue-pr", canonjson.Int(queue.SkipPR))
	}
	return annotatedValue{original: original, annotated: annotated}, nil
}

// withMember sets a member of the object, in place of any that has that key.
func withMember(object canonjson.Object, key string, value canonjson.Value) canonjson.Object {
	object = slices.DeleteFunc(object, func(m canonjson.Member) bool { return m.Key == key })
	return append(object, canonjson.Member{Key: key, Value: value})
}

func (s *scorer) traitsOfObject(job canonjson.Object, nodeCountPos diag.Pos) (traits, diag.List) {
	text := func(key string) string {
		value, _ := job.Get(key).(canonjson.String)
		return string(value)
	}
	nodes, errs := s.nodeCount(job.Get(nodeCountKey), nodeCountPos)
	return traits{
		multiNode:    job.Get("prefill") != nil && job.Get("prefill") != canonjson.Null,
		agentic:      text("scenario-type") == string(matrix.AgenticCoding),
		evalOnly:     job.Get("eval-only") == canonjson.Bool(true),
		nodes:        nodes,
		precision:    text("precision"),
		specDecoding: text("spec-decoding"),
		framework:    text("framework"),
		modelPrefix:  text("model-prefix"),
	}, errs
}

// nodeCount reads the value of a job's node-count, which is nil if it has none.
// Only a policy with additional-node uses it, and so only that refuses a wrong one.
func (s *scorer) nodeCount(value canonjson.Value, pos diag.Pos) (int64, diag.List) {
	if value == nil || s.policy.additionalNode == nil {
		return 0, nil
	}
	count, isInteger := value.(canonjson.Int)
	if !isInteger || count < 1 {
		message := "node-count must be a whole number of at least 1, not " + english.Quote(string(value.Append(nil)))
		hint := "correct or remove it; the policy's additional-node counts it"
		return 0, diag.List{diag.NewError(pos, diag.InvalidValue, message, hint)}
	}
	return int64(count), nil
}
