package verify

import "slices"

// An index finds the points that a result fits, without trying each.
//
// Results differ in which fields they state, and rows in which fields apply. So the
// points of a scope are sorted into classes, and a class is hashed once for each
// comparison that some result needs.
type index map[scope][]*class

// A class is the points of a scope to which the same fields apply.
type class struct {
	applicable     fieldSet
	hasFingerprint bool
	points         []*point
	tables         map[comparison]map[tableKey]*twins
}

// A comparison says in what a result and a point must agree.
type comparison struct {
	fields        fieldSet
	byFingerprint bool
	byReceipt     bool
}

// A tableKey is what a result or a point has in the parts that are compared.
type tableKey struct {
	values      string
	fingerprint string
	job         jobIdentity
}

// Twins are points that one comparison cannot tell apart. There may be just one.
type twins struct {
	points []*point
	joined bool // They have been put in one group.
}

func newIndex(points []*point) index {
	x := index{}
	for _, p := range points {
		hasFingerprint := p.fingerprint != ""
		i := slices.IndexFunc(x[p.scope], func(c *class) bool {
			return c.applicable == p.values.present && c.hasFingerprint == hasFingerprint
		})
		if i < 0 {
			i = len(x[p.scope])
			x[p.scope] = append(x[p.scope], &class{applicable: p.values.present, hasFingerprint: hasFingerprint})
		}
		c := x[p.scope][i]
		c.points = append(c.points, p)
	}
	return x
}

// find returns the points that fit a result's description. If there are receipts,
// they are only points of those jobs.
func (x index) find(d description, receipts []jobIdentity) []*twins {
	jobs := receipts
	if len(receipts) == 0 {
		jobs = []jobIdentity{""}
	}
	var found []*twins
	for _, c := range x[d.scope] {
		how := comparison{
			fields:        c.applicable & d.values.present,
			byFingerprint: c.hasFingerprint && d.fingerprint != "",
			byReceipt:     len(receipts) > 0,
		}
		if how.byFingerprint {
			how.fields &= labelFields
		}
		for _, job := range jobs {
			if t := c.table(how)[how.key(d, job)]; t != nil {
				found = append(found, t)
			}
		}
	}
	return found
}

func (how comparison) key(d description, job jobIdentity) tableKey {
	key := tableKey{values: d.values.only(how.fields).text}
	if how.byFingerprint {
		key.fingerprint = d.fingerprint
	}
	if how.byReceipt {
		key.job = job
	}
	return key
}

// table returns the class's points by their keys, which it works out only once.
func (c *class) table(how comparison) map[tableKey]*twins {
	if table := c.tables[how]; table != nil {
		return table
	}
	table := make(map[tableKey]*twins, len(c.points))
	for _, p := range c.points {
		key := how.key(p.description, p.identity)
		if table[key] == nil {
			table[key] = &twins{}
		}
		table[key].points = append(table[key].points, p)
	}
	if c.tables == nil {
		c.tables = map[comparison]map[tableKey]*twins{}
	}
	c.tables[how] = table
	return table
}
