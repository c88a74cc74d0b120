package verify

import (
	"fmt"
	"slices"

	"github.com/sweepplan/sweepplan/internal/english"
)

// maxEvidence is the most files, and the most reasons, that a gap lists.
const maxEvidence = 10

// A group is points that stand or fall together, because one result fits them all.
// Groups that share a point are joined, as the sets of a union-find structure.
type group struct {
	parent *group // The group that it was joined to. Only a root has none.
	size   int    // Its number of points.

	hasResult bool
	hasGood   bool
	counted   []Result // The good results of the attempt that has the most, up to size.
	files     []string
	reasons   []string
}

// root returns the group that g is now a part of.
func (g *group) root() *group {
	for g.parent != nil {
		if g.parent.parent != nil {
			g.parent = g.parent.parent
		}
		g = g.parent
	}
	return g
}

func (g *group) join(other *group) {
	g = g.root()
	other = other.root()
	if g != other {
		other.parent = g
		g.size += other.size
	}
}

// joinAll puts all the points that one result fits in one group.
func joinAll(fitting []*twins) {
	for _, t := range fitting {
		first := t.points[0].group
		if !t.joined {
			for _, p := range t.points[1:] {
				first.join(p.group)
			}
			t.joined = true
		}
		fitting[0].points[0].group.join(first)
	}
}

func (g *group) status() Status {
	switch {
	case len(g.counted) == g.size:
		return Done
	case g.hasGood:
		return Unsure
	case g.hasResult:
		return Failed
	}
	return Missing
}

// addResult notes a result that fits the group, without counting it.
func (g *group) addResult(r *result) {
	g.hasResult = true
	g.hasGood = g.hasGood || r.isGood()
	g.addFile(r.file)
	for _, rec := range r.records {
		if rec.failure != noFailure {
			g.addReason(rec.whyFailed())
		}
	}
}

func (g *group) addFile(name string) {
	if len(g.files) < maxEvidence && !slices.Contains(g.files, name) {
		g.files = append(g.files, name)
	}
}

func (g *group) addReason(reason string) {
	if len(g.reasons) < maxEvidence && !slices.Contains(g.reasons, reason) {
		g.reasons = append(g.reasons, reason)
	}
}

// whyNotDone returns what is known of a group that is not done, for people.
func (g *group) whyNotDone() []string {
	reasons := slices.Sorted(slices.Values(g.reasons))
	if len(g.counted) == 0 {
		return reasons
	}
	const format = "%s differ in nothing that their results state, and no attempt has more than %s for them"
	tooFew := fmt.Sprintf(format, english.Count(g.size, "point"), english.Count(len(g.counted), "good result"))
	return append(reasons, tooFew)
}
