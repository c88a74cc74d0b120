package verify

import "slices"

// An eval's result states no image, so by itself it cannot show that it is from
// this plan. But a benchmark states one. If an attempt benchmarked an eval's setup
// only with an image that was not planned, its eval probably ran that image too.

// staleEvals returns the groups of evals whose results in the attempt may be of
// another image, each with that image.
func (c *checker) staleEvals(a *Attempt) map[*group]string {
	if !c.unexpected.hasBenchmark {
		return nil
	}
	evals := c.evalsAsBenchmarks()
	image := setOf(imageField)
	otherImage := map[*twins]string{}
	sameImage := map[*twins]bool{}
	for r := range a.results(a.files, c.suites) {
		if len(evals[r.scope]) == 0 {
			continue
		}
		for _, t := range evals.find(r.description, nil) {
			sameImage[t] = true
		}
		if len(c.index.find(r.description, r.receipts)) > 0 {
			continue
		}
		anyImage := r.description
		anyImage.values = r.values.only(^image)
		for _, t := range evals.find(anyImage, nil) {
			otherImage[t] = max(otherImage[t], imageOf(r.values))
		}
	}

	benchmarked := map[*point]bool{}
	for t := range sameImage {
		for _, p := range t.points {
			benchmarked[p] = true
		}
	}
	stale := map[*group]string{}
	for t, other := range otherImage {
		for _, p := range t.points {
			if !benchmarked[p] {
				// Of several images, the same one is named whatever the order of the maps.
				stale[p.group.root()] = max(stale[p.group.root()], other)
			}
		}
	}
	return stale
}

// evalsAsBenchmarks returns an index in which a benchmark finds the evals of its
// setup and concurrency, by the table of fields alone.
func (c *checker) evalsAsBenchmarks() index {
	var points []*point
	for _, p := range c.points {
		if p.kind == Eval {
			benchmark := *p
			benchmark.kind = benchmarkKind(&c.jobs[p.job].Row)
			benchmark.suite = ""
			benchmark.fingerprint = ""
			points = append(points, &benchmark)
		}
	}
	return newIndex(points)
}

func imageOf(v values) string {
	i := slices.IndexFunc(fields, func(f field) bool { return f.name == imageField })
	return v.split()[i]
}
