package priority

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"math/big"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/spell"
	"github.com/sweepplan/sweepplan/jobsplit"
)

// A Run is the CI run that jobs are scored for. Every field is optional.
type Run struct {
	Event  string   // such as "push"
	Labels []string // of the pull request

	// Criteria, if not nil, limits the adjustments to those that it names:
	// "multi-node", "agentic", "eval-only", or a key of a table. The event's
	// adjustment and additional-node always count. The criteria "patchwork" and
	// "checklist-complete" act as their labels do.
	Criteria []string

	Namespace string // keeps the tokens of separate runs apart; the default is "local"
	PRNumber  int
}

// names reports whether the run has that criterion.
func (r Run) names(criterion string) bool {
	return slices.Contains(r.Criteria, criterion)
}

// counts reports whether the criteria let the adjustment of that name count.
func (r Run) counts(name string) bool {
	return r.Criteria == nil || r.names(name)
}

// countsByPrefix is like counts, but also accepts a key of t that is a prefix of name.
func (r Run) countsByPrefix(t table, name string) bool {
	return r.counts(name) || slices.ContainsFunc(t, func(a adjustment) bool {
		return a.isPrefixOf(name) && r.names(a.name)
	})
}

func (r Run) hasAnyLabel(labels ...string) bool {
	return slices.ContainsFunc(labels, func(label string) bool { return slices.Contains(r.Labels, label) })
}

// traits are all that the score of a job depends on.
type traits struct {
	multiNode    bool
	agentic      bool
	evalOnly     bool
	nodes        int64 // zero if the job has no node-count
	precision    string
	specDecoding string
	framework    string
	modelPrefix  string
}

// A scorer applies a policy to the jobs of one run.
type scorer struct {
	policy *Policy
	run    Run

	// scores holds each score that has been worked out. Exact arithmetic is slow,
	// and most jobs share their traits with others.
	scores map[traits]string
}

var errNotParsed = errors.New("priority: a Policy must come from Parse")

// newScorer returns an error for each criterion that the policy does not know.
func (p *Policy) newScorer(run Run) (*scorer, error) {
	if p == nil || p.base == nil {
		return nil, errNotParsed
	}
	known := []string{"multi-node", "agentic", "eval-only", "patchwork", "checklist-complete"}
	for _, a := range slices.Concat(p.precision, p.specDecoding, p.framework, p.model) {
		known = append(known, a.name)
	}
	var errs diag.List
	for _, name := range run.Criteria {
		if !slices.Contains(known, name) {
			message := "the policy knows no criterion " + english.Quote(name)
			errs = append(errs, diag.NewError(diag.Pos{}, diag.InvalidValue, message, spell.Hint(name, known)))
		}
	}
	if err := errs.Err(); err != nil {
		return nil, err
	}
	return &scorer{policy: p, run: run, scores: map[traits]string{}}, nil
}

// queue returns the fields of a job, given its path in the JSON and its canonical text.
func (s *scorer) queue(job traits, path string, text []byte) jobsplit.Queue {
	if _, ok := s.scores[job]; !ok {
		s.scores[job] = s.policy.score(job, s.run).FloatString(3)
	}
	hash := sha256.New()
	hash.Write([]byte(cmp.Or(s.run.Namespace, "local") + ":" + path + ":"))
	hash.Write(text)
	sum := hash.Sum(make([]byte, 0, sha256.Size))
	queue := jobsplit.Queue{Priority: s.scores[job], Token: hex.EncodeToString(sum[:16])}
	if s.policy.skipQueueLabel != "" && s.run.hasAnyLabel(s.policy.skipQueueLabel) {
		queue.SkipPR = s.run.PRNumber
	}
	return queue
}

func (p *Policy) score(job traits, run Run) *big.Rat {
	isPatchwork := run.hasAnyLabel(p.patchworkLabels...) || run.names("patchwork")
	if isPatchwork && p.patchworkScore != nil && !run.hasAnyLabel(p.waiverLabels...) {
		return p.patchworkScore
	}
	sum := new(big.Rat).Set(p.base)
	addIf := func(counts bool, value *big.Rat) {
		if counts && value != nil {
			sum.Add(sum, value)
		}
	}
	addIf(true, p.event.exact(run.Event))
	addIf(job.multiNode && run.counts("multi-node"), p.multiNode)
	addIf(job.agentic && run.counts("agentic"), p.agentic)
	addIf(job.evalOnly && run.counts("eval-only"), p.evalOnly)
	addIf(run.counts(job.precision), p.precision.exact(job.precision))
	addIf(run.counts(job.specDecoding), p.specDecoding.exact(job.specDecoding))
	addIf(run.countsByPrefix(p.framework, job.framework), p.framework.firstPrefixOf(job.framework))
	addIf(run.countsByPrefix(p.model, job.modelPrefix), p.model.exact(job.modelPrefix))
	addIf(run.hasAnyLabel(p.checklistLabels...) || run.names("checklist-complete"), p.checklist)
	if p.additionalNode != nil && job.nodes > 1 {
		sum.Add(sum, new(big.Rat).Mul(p.additionalNode, big.NewRat(job.nodes-1, 1)))
	}
	return sum
}

// isPrefixOf reports whether the adjustment's name is value, or starts it up to a "-".
func (a adjustment) isPrefixOf(value string) bool {
	return strings.HasPrefix(value+"-", a.name+"-")
}

// exact returns the adjustment of that name, or nil.
func (t table) exact(name string) *big.Rat {
	for _, a := range t {
		if a.name == name {
			return a.value
		}
	}
	return nil
}

// firstPrefixOf returns the first adjustment whose name is a prefix of value, or nil.
func (t table) firstPrefixOf(value string) *big.Rat {
	for _, a := range t {
		if a.isPrefixOf(value) {
			return a.value
		}
	}
	return nil
}
