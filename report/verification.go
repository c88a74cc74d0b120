package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/verify"
)

// A verification is a report in the sections that both formats have.
type verification struct {
	Printer
	*verify.Report
	causes  []cause
	recipes [][]int                   // indexes of the gaps of one recipe, bucket and status
	near    map[int]verify.Unexpected // by the index of the gap
}

func (p Printer) newVerification(r *verify.Report) verification {
	v := verification{Printer: p, Report: r, causes: causesOf(r), near: map[int]verify.Unexpected{}}
	indexes := make([]int, len(r.Gaps))
	for i := range indexes {
		indexes[i] = i
	}
	v.recipes = inorder.Groups(indexes, func(i int) [4]string {
		g := &r.Gaps[i]
		return [...]string{string(g.Bucket), string(g.Status), g.Suite, g.Row.Fingerprint()}
	})
	for _, u := range r.Unexpected {
		v.near[u.Near] = u
	}
	return v
}

func (v verification) verdict() string {
	c := v.Counts
	all := c.Done + c.Missing + c.Failed + c.Unsure
	verdict := fmt.Sprintf("Incomplete: %s of %s done", english.Number(c.Done), english.Count(all, "point"))
	if all == 0 {
		verdict = "Complete, but the plan is empty: it has no point to measure"
	} else if v.Complete() {
		verdict = fmt.Sprintf("Complete: %s of %s done", english.Number(all), english.Count(all, "point"))
	}
	for i, n := range []int{c.Missing, c.Failed, c.Unsure} {
		if n > 0 {
			verdict += ", " + english.Number(n) + " " + []string{"missing", "failed", "unsure"}[i]
		}
	}
	if c.Unexpected > 0 {
		verdict += "; " + english.Count(c.Unexpected, "unexpected result")
	}
	return verdict + "."
}

func (v verification) sections(most int, quote func(string) string) (all sections) {
	causes := append(mislabelled(v.Report, quote), list.Map(v.causes, func(c cause) string { return c.sentence(quote) })...)
	if v.Counts.Done+v.Counts.Failed+v.Counts.Unsure+v.Counts.Unexpected == 0 && v.Counts.Missing > 0 {
		causes = slices.Insert(causes, 0, "no result was found at all; check that the artifacts were downloaded")
	}
	if v.Counts.Unsure > 0 {
		causes = append(causes, "unsure points differ in nothing that their results state, and no attempt has enough results for all of them")
	}
	all.add("Likely cause", causes, max(most, len(jobsplit.AllBuckets())+2), "more cause")
	all.add("Not done, by recipe", list.Map(v.recipes, func(gaps []int) string { return v.describe(gaps, quote) }), most, "more recipe")
	var strays []string
	for _, u := range v.Unexpected {
		if f := u.Fields; u.Near < 0 {
			label := strings.Join([]string{f["model_prefix"], f["precision"], f["hw"], f["framework"], "at", cmp.Or(f["conc"], "no conc")}, " ")
			strays = append(strays, fmt.Sprintf("%s %s, in %s", prose(string(u.Kind), 40), quote(oneLine(label)), quote(v.path(u.File))))
		}
	}
	all.add("Unexpected, and near no missing point", strays, max(1, most/2), "more result")
	return all
}

// describe gives the points of one recipe, and what is known of their results.
func (v verification) describe(gaps []int, quote func(string) string) string {
	first := &v.Gaps[gaps[0]]
	row, what := &first.Row, "benchmark"
	if first.Bucket.IsEval() {
		what = "eval"
	}
	label := strings.Join([]string{row.ModelPrefix, row.Precision, row.Runner, row.Framework, workload(*row), shape(*row), first.Suite}, " ")
	concs := list.Map(gaps, func(i int) int { return v.Gaps[i].Conc })
	sentence := fmt.Sprintf("%s %s %s at %s", prose(string(first.Status), 40), what, quote(oneLine(label)), english.Ints(concs))

	var notes []string
	for _, i := range gaps {
		for _, file := range v.Gaps[i].Files {
			notes = append(notes, "see "+quote(v.path(file)))
		}
		if u, ok := v.near[i]; ok {
			differences := list.Map(u.Differences, func(d verify.Difference) string {
				return fmt.Sprintf("%s %s instead of %s", quote(d.Field), quote(cmp.Or(shortRef(d.Found), "none")), quote(cmp.Or(shortRef(d.Planned), "none")))
			})
			notes = append(notes, quote(v.path(u.File))+" has "+strings.Join(differences, " and "))
		}
	}
	notes, _ = shorten(inorder.Distinct(notes), v.most(2), "more note")
	return strings.Join(append([]string{sentence}, notes...), "; ")
}

const (
	mostRecipes = 8 // on one screen, with the causes
	rerunAdvice = "sweepplan rerun, with the same arguments, gives the jobs for the gaps."
)

func (r Printer) verificationText(report *verify.Report) string {
	var p page
	v, cut := r.newVerification(report), false
	p.wrap("", v.verdict())
	for _, s := range v.sections(r.most(mostRecipes), printable) {
		cut = p.section(s) || cut
	}
	if !v.Complete() {
		p.line("\n%s", rerunAdvice)
	}
	if cut {
		p.line(cutTextNotice)
	}
	return p.text()
}

func (r Printer) verificationMarkdown(report *verify.Report) func(most int) string {
	v := r.newVerification(report)
	return func(most int) string {
		var p page
		var q quoter
		p.line("## %s", v.verdict())
		for _, s := range v.sections(most, q.upTo(most)) {
			q.section(&p, s)
		}
		q.notice(&p, "sweepplan verify")
		return p.text()
	}
}
