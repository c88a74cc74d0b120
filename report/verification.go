package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/verify"
)

// These keep the text on one screen. Markdown has longer lists, if they fit.
const (
	itemsOnScreen   = 8
	setupsPerConfig = 3
	concsPerSetup   = 16
	notesPerSetup   = 2
)

func (p Printer) verificationText(r *verify.Report) string {
	v := p.newVerification(r)
	w := gapWriter{verification: v, limit: p.listLimit(itemsOnScreen), quote: printable, prose: printable}
	var out page
	out.wrap("", v.headline())
	cut := false
	for _, s := range w.sections() {
		cut = out.section(s) || cut
	}
	if !r.Complete() {
		out.line("\nsweepplan rerun, with the same arguments, gives the jobs for the gaps.")
	}
	if cut || w.cut {
		out.line(cutTextNotice)
	}
	return out.text()
}

func (p Printer) verificationMarkdown(r *verify.Report) func(limit int) string {
	v := p.newVerification(r)
	return func(limit int) string {
		var q quoter
		w := gapWriter{verification: v, limit: limit, quote: q.upTo(limit)}
		w.prose = func(sentence string) string { return prose(sentence, 300) }
		var out page
		out.line("## %s", v.headline())
		for _, s := range w.sections() {
			q.section(&out, s)
		}
		q.cut = q.cut || w.cut
		q.notice(&out, "sweepplan verify")
		return out.text()
	}
}

// A verification is a report with its gaps sorted for reading.
type verification struct {
	*verify.Report
	path func(file string) string

	failed   []gapList
	notDone  []gapList // The unsure points, and then the missing ones.
	causes   []cause
	nearMiss map[*verify.Gap]*verify.Unexpected
}

// A gapList is one item of a report: the setups of one config that have one status.
// In a plan with no config keys, each setup is an item of its own.
type gapList []setupGaps

// setupGaps are the gaps of one setup, bucket and status.
type setupGaps []*verify.Gap

func (p Printer) newVerification(r *verify.Report) *verification {
	v := &verification{Report: r, path: p.path, causes: causesOf(r), nearMiss: map[*verify.Gap]*verify.Unexpected{}}
	for i, u := range r.Unexpected {
		if u.Near >= 0 && u.Near < len(r.Gaps) {
			v.nearMiss[&r.Gaps[u.Near]] = &r.Unexpected[i]
		}
	}
	v.failed = gapLists(r, verify.Failed)
	v.notDone = append(gapLists(r, verify.Unsure), gapLists(r, verify.Missing)...)
	return v
}

func gapLists(r *verify.Report, status verify.Status) []gapList {
	var gaps []*verify.Gap
	fingerprints := map[int]string{} // By job, as one job can have many gaps.
	for i := range r.Gaps {
		g := &r.Gaps[i]
		if g.Status != status {
			continue
		}
		gaps = append(gaps, g)
		if fingerprints[g.Job] == "" {
			fingerprints[g.Job] = g.Row.Fingerprint()
		}
	}
	setups := inorder.Groups(gaps, func(g *verify.Gap) [4]string {
		return [...]string{g.Config, string(g.Bucket), g.Suite, fingerprints[g.Job]}
	})
	var lists []gapList
	indexOf := map[string]int{}
	for _, setup := range setups {
		config := setup[0].Config
		i, seen := indexOf[config]
		if !seen || config == "" {
			i = len(lists)
			indexOf[config] = i
			lists = append(lists, nil)
		}
		lists[i] = append(lists[i], setup)
	}
	return lists
}

func (v *verification) headline() string {
	c := v.Counts
	all := c.Done + c.Failed + c.Unsure + c.Missing
	text := fmt.Sprintf("%s of %s done", english.Number(c.Done), english.Count(all, "point"))
	switch {
	case all == 0:
		text = "Complete, but the plan is empty: it has no point to measure"
	case v.Complete():
		text = "Complete: " + text
	default:
		text = "Incomplete: " + text
	}
	add := func(count int, status verify.Status) {
		if count > 0 {
			text += ", " + english.Number(count) + " " + string(status)
		}
	}
	add(c.Failed, verify.Failed)
	add(c.Unsure, verify.Unsure)
	add(c.Missing, verify.Missing)
	if c.Unexpected > 0 {
		text += "; " + english.Count(c.Unexpected, "unexpected result")
	}
	return text + "."
}

// A gapWriter puts a verification into sentences for one format.
type gapWriter struct {
	*verification
	limit int                 // The most items in a section.
	quote func(string) string // It makes a name from a file safe to show.
	prose func(string) string // It does the same for a sentence.
	cut   bool                // A list within an item was cut.
}

func (w *gapWriter) sections() sections {
	noun := "setup"
	if slices.ContainsFunc(w.Gaps, func(g verify.Gap) bool { return g.Config != "" }) {
		noun = "config"
	}
	var all sections
	all.add("Failed, by "+noun, w.describeLists(w.failed), w.limit, "more "+noun)
	all.add("Likely cause", w.likelyCauses(), max(w.limit, causesOnScreen), "more cause")
	all.add("Not done, by "+noun, w.describeLists(w.notDone), w.limit, "more "+noun)
	all.add("Unexpected, and near no missing point", w.describeStrays(), max(1, w.limit/2), "more result")
	return all
}

// describeLists returns a sentence for each list. Those that will be cut stay empty.
func (w *gapWriter) describeLists(lists []gapList) []string {
	sentences := make([]string, len(lists))
	for i, list := range lists {
		if i <= w.limit {
			sentences[i] = w.describeList(list)
		}
	}
	return sentences
}

func (w *gapWriter) describeList(list gapList) string {
	first := list[0][0]
	status := w.prose(string(first.Status))
	if first.Config == "" {
		return status + " " + w.describeSetup(list[0]) + w.notes(list[0])
	}
	points := 0
	var setups []string
	previousNotes := ""
	for _, setup := range list {
		points += len(setup)
		notes := w.notes(setup)
		if notes != "" && notes == previousNotes {
			setups = append(setups, w.describeSetup(setup)+" (likewise)")
		} else {
			setups = append(setups, w.describeSetup(setup)+notes)
		}
		previousNotes = notes
	}
	setups = w.shorten(setups, setupsPerConfig, "more setup")
	return fmt.Sprintf("%s has %s %s: %s", w.quote(first.Config), english.Count(points, "point"), status,
		strings.Join(setups, "; "))
}

// describeSetup names a setup and its points.
func (w *gapWriter) describeSetup(gaps setupGaps) string {
	first := gaps[0]
	row := first.Row
	words := []string{row.Runner}
	if first.Config == "" {
		words = []string{row.ModelPrefix, row.Precision, row.Runner, row.Framework}
	}
	words = append(words, workload(row), shape(row), first.Suite)
	var concs []string
	for _, g := range gaps {
		concs = append(concs, strconv.Itoa(g.Conc))
	}
	concs = w.shorten(concs, concsPerSetup, "more point")
	label := w.quote(oneLine(strings.Join(words, " ")))
	return fmt.Sprintf("%s %s at %s", stageOf(first.Bucket), label, strings.Join(concs, ", "))
}

// notes says in parentheses why the gaps are not done, and where their results are.
// It is empty if nothing is known.
func (w *gapWriter) notes(gaps setupGaps) string {
	var reasons, files []string
	for _, g := range gaps {
		for _, reason := range g.Reasons {
			reasons = append(reasons, w.prose(reason))
		}
		for _, file := range g.Files {
			files = append(files, w.quote(w.path(file)))
		}
		if u := w.nearMiss[g]; u != nil {
			reasons = append(reasons, w.describeNearMiss(u))
		}
	}
	notes := w.shorten(inorder.Distinct(reasons), notesPerSetup, "more note")
	if len(files) > 0 {
		notes = append(notes, "see "+strings.Join(w.shorten(inorder.Distinct(files), 1, "more file"), ", "))
	}
	if len(notes) == 0 {
		return ""
	}
	return " (" + strings.Join(notes, "; ") + ")"
}

func (w *gapWriter) describeNearMiss(u *verify.Unexpected) string {
	var differences []string
	for _, d := range u.Differences {
		found := w.quote(cmp.Or(shortRef(d.Found), "none"))
		planned := w.quote(cmp.Or(shortRef(d.Planned), "none"))
		differences = append(differences, w.quote(d.Field)+" "+found+" instead of "+planned)
	}
	return w.quote(w.path(u.File)) + " has " + strings.Join(differences, " and ")
}

// describeStrays returns a sentence for each unexpected result that is no near miss.
func (w *gapWriter) describeStrays() []string {
	var sentences []string
	for _, u := range w.Unexpected {
		if u.Near >= 0 {
			continue
		}
		f := u.Fields
		conc := cmp.Or(f["conc"], "no conc")
		words := []string{f["model_prefix"], f["precision"], f["hw"], f["framework"], "at", conc}
		label := w.quote(oneLine(strings.Join(words, " ")))
		sentences = append(sentences, w.prose(string(u.Kind))+" "+label+", in "+w.quote(w.path(u.File)))
	}
	return sentences
}

// shorten cuts a list within an item. It has that length on a screen, and is
// longer in proportion where a section may be.
func (w *gapWriter) shorten(items []string, onScreen int, noun string) []string {
	limit := max(onScreen, w.limit/itemsOnScreen)
	listed, cut := shorten(items, limit, noun)
	w.cut = w.cut || cut
	return listed
}
