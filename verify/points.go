package verify

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/internal/parallel"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// A point is a job at one concurrency.
type point struct {
	scope
	job, concurrency int
	fingerprint      string
	values           *values
	counted          fieldSet

	parent *point // towards the one that stands for its group; nil for that
}

func (p *point) group() *point {
	for p.parent != nil {
		if p.parent.parent != nil {
			p.parent = p.parent.parent
		}
		p = p.parent
	}
	return p
}

// join returns the group that both are then in. A may be nil.
func join(a, b *point) *point {
	if b = b.group(); a == nil {
		return b
	}
	if a = a.group(); a != b {
		b.parent = a
	}
	return a
}

func pointsOf(jobs jobsplit.Jobs) (points []*point) {
	ofJob := make([][]*point, len(jobs))
	parallel.For(len(jobs), func(i int) {
		job := &jobs[i]
		p := point{scope: scope{kind: FixedBenchmark}, job: i, fingerprint: strings.ToLower(job.RecipeFingerprint())}
		if job.Bucket.IsEval() {
			p.kind, p.suite = Eval, strings.ToLower(job.Suite.Name)
		} else if job.Row.Kind.Scenario() == matrix.AgenticCoding {
			p.kind = AgenticBenchmark
		}
		p.values, p.counted = valuesOf(&job.Row)
		for _, conc := range job.Concurrencies() {
			p := p
			p.concurrency, p.conc = conc, strconv.Itoa(conc)
			ofJob[i] = append(ofJob[i], &p)
		}
	})
	return slices.Concat(ofJob...)
}

// An index finds the points that a result fits, without trying each.
//
// Results differ in which fields they have, and rows in which count. So the points
// of a scope are sorted into classes, and a class is hashed once for each set of
// fields that some result is compared in.
type index struct {
	classes       map[scope][]*class
	byFingerprint map[fingerprinted]*fit
}

type fingerprinted struct {
	scope
	fingerprint string
}

type class struct {
	counted        fieldSet
	hasFingerprint bool
	points         []*point
	tables         map[fieldSet]map[string]*fit
}

// A fit is points that every result fits all or none of.
type fit struct{ points []*point }

// group joins the points. That is needed only once.
func (f *fit) group() *point {
	for _, p := range f.points[1:] {
		join(f.points[0], p)
	}
	f.points = f.points[:1]
	return f.points[0]
}

func add[K comparable](table map[K]*fit, k K, p *point) {
	if table[k] == nil {
		table[k] = &fit{}
	}
	table[k].points = append(table[k].points, p)
}

func newIndex(points []*point) index {
	x := index{map[scope][]*class{}, map[fingerprinted]*fit{}}
	for _, p := range points {
		classes, has := x.classes[p.scope], p.fingerprint != ""
		i := slices.IndexFunc(classes, func(c *class) bool { return c.counted == p.counted && c.hasFingerprint == has })
		if i < 0 {
			i, classes = len(classes), append(classes, &class{p.counted, has, nil, map[fieldSet]map[string]*fit{}})
			x.classes[p.scope] = classes
		}
		classes[i].points = append(classes[i].points, p)
		if has {
			add(x.byFingerprint, fingerprinted{p.scope, p.fingerprint}, p)
		}
	}
	return x
}

// find joins the points that r fits, and returns one of them, or nil.
func (x index) find(r *result) (group *point) {
	if f := x.byFingerprint[fingerprinted{r.scope, r.fingerprint}]; f != nil {
		group = f.group()
	}
	for _, c := range x.classes[r.scope] {
		if c.hasFingerprint && r.fingerprint != "" {
			continue
		}
		compared := c.counted & r.stated
		if c.tables[compared] == nil {
			c.tables[compared] = map[string]*fit{}
			for _, p := range c.points {
				add(c.tables[compared], p.values.text(compared), p)
			}
		}
		if f := c.tables[compared][r.values.text(compared)]; f != nil {
			group = join(group, f.group())
		}
	}
	return group
}

// text is equal for values that agree in those fields.
func (v *values) text(in fieldSet) string {
	text := make([]byte, 0, 256)
	for i, value := range v {
		if in.has(i) {
			text = append(binary.AppendUvarint(text, uint64(len(value))), value...)
		}
	}
	return string(text)
}
