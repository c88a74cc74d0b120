package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/matrix"
)

// A diffGroup is the setups of one config that were added, removed, or changed alike.
type diffGroup struct {
	sign    string   // in text
	verb    string   // in Markdown
	setups  []string // with their concurrencies and lines
	changes []string // that all of the setups share, such as a new image
}

func diffGroups(c sweepplan.ConfigDiff, quote quoteFunc) []diffGroup {
	describe := func(setups []sweepplan.SetupDiff, where string) []string {
		texts := make([]string, len(setups))
		for i, setup := range setups {
			texts[i] = fmt.Sprintf("%s (%s %d)", describePoints(setup.Row, setup.Conc, quote), where, setup.Pos.Line)
		}
		return texts
	}
	groups := []diffGroup{
		{sign: "+", verb: "added", setups: describe(c.Added, "line")},
		{sign: "-", verb: "removed", setups: describe(c.Removed, "old line")},
	}
	howChanged := func(s sweepplan.SetupDiff) string { return fmt.Sprintf("%q %q", s.Fields, s.EditedFile) }
	for _, alike := range inorder.Groups(c.Changed, howChanged) {
		group := diffGroup{sign: "~", verb: "changed", setups: describe(alike, "line")}
		for _, field := range alike[0].Fields {
			old := quote(cmp.Or(field.Old, "absent"))
			now := quote(cmp.Or(field.New, "absent"))
			group.changes = append(group.changes, quote(field.Name)+": "+old+" → "+now)
		}
		if file := alike[0].EditedFile; file != "" {
			group.changes = append(group.changes, "edited: "+quote(file))
		}
		groups = append(groups, group)
	}
	return groups
}

func describePoints(row matrix.Row, concs []int, quote quoteFunc) string {
	return quote(workload(row) + " " + shape(row) + " at " + english.Ints(concs))
}

// configTitle names a config of a diff. A new one also says what it serves.
func configTitle(c sweepplan.ConfigDiff, quote quoteFunc) string {
	switch {
	case !c.InBase && len(c.Added) > 0:
		return quote(c.Config) + " (new): " + software(c.Added[0].Row, quote)
	case !c.InHead:
		return quote(c.Config) + " (deleted)"
	}
	return quote(c.Config)
}

// diffHeadline sums up the points, and says if more than points differs.
func diffHeadline(d *sweepplan.Diff) string {
	if len(d.Configs) == 0 {
		return headlineWithoutPoints(d)
	}
	var added, changed, removed int
	for _, c := range d.Configs {
		added += countPoints(c.Added)
		changed += countPoints(c.Changed)
		removed += countPoints(c.Removed)
	}
	return fmt.Sprintf("%s added, %s changed and %s removed, in %s.",
		english.Count(added, "point"),
		english.Number(changed),
		english.Number(removed),
		english.Count(len(d.Configs), "config"),
	)
}

func headlineWithoutPoints(d *sweepplan.Diff) string {
	switch {
	case len(d.Inputs) > 0 && d.Evals != nil:
		return "The same points run, but with changed inputs and other evals."
	case len(d.Inputs) > 0:
		return "The same points run, but with " + english.Count(len(d.Inputs), "changed input") + "."
	case d.Evals != nil:
		return "The same points run, but with other evals."
	}
	return "No point differs."
}

func countPoints(setups []sweepplan.SetupDiff) int {
	points := 0
	for _, setup := range setups {
		points += len(setup.Conc)
	}
	return points
}

// inputSentences name each changed input and the configs that use it.
func inputSentences(d *sweepplan.Diff, names *configNamer) []string {
	var sentences []string
	for _, input := range d.Inputs {
		sentences = append(sentences, names.quote(input.File)+", used by "+names.list(input.Configs))
	}
	return sentences
}

// evalsSentence counts the evals of each revision.
func evalsSentence(evals *sweepplan.EvalDiff) string {
	var base, head int
	var byScenario []string
	for _, c := range evals.Counts {
		base += c.Base
		head += c.Head
		change := english.Number(c.Base) + " → " + english.Number(c.Head)
		byScenario = append(byScenario, string(c.Scenario)+" "+change)
	}
	var gained, lost int
	for _, c := range evals.Configs {
		gained += countEvals(c.Gained)
		lost += countEvals(c.Lost)
	}
	sentence := "A plain entry gains " + english.Count(gained, "eval") + " and loses " + english.Number(lost)
	sentence += ", going from " + english.Number(base) + " to " + english.Number(head)
	if len(byScenario) > 1 {
		sentence += " (" + strings.Join(byScenario, ", ") + ")"
	}
	return sentence + "."
}

func countEvals(setups []sweepplan.SetupEvals) int {
	evals := 0
	for _, setup := range setups {
		evals += len(setup.Conc)
	}
	return evals
}

// evalSentences say which evals each config loses and gains.
func evalSentences(d *sweepplan.Diff, quote quoteFunc) []string {
	if d.Evals == nil {
		return nil
	}
	var sentences []string
	add := func(config, verb string, setups []sweepplan.SetupEvals) {
		for _, setup := range setups {
			sentence := quote(config) + " " + verb + " " + describePoints(setup.Row, setup.Conc, quote)
			if setup.Suite != "" {
				sentence += " by " + quote(setup.Suite)
			}
			sentences = append(sentences, sentence)
		}
	}
	for _, c := range d.Evals.Configs {
		add(c.Config, "loses", c.Lost)
		add(c.Config, "gains", c.Gained)
	}
	return sentences
}

const inputsHeading = "Changed inputs of points that both revisions have"

// appendOnlySentence is for a change that qualifies as append-only.
func appendOnlySentence(d *sweepplan.Diff) string {
	sentence := `The change qualifies as append-only: with "append-only: true" its entry runs just the added points.`
	if len(d.Inputs) > 0 {
		sentence += " The edits of those inputs must then not reach the old points, which are not run again."
	}
	return sentence
}

func (p Printer) diffText(d *sweepplan.Diff) string {
	var out page
	for _, c := range d.Configs {
		out.wrap("", configTitle(c, printable))
		for _, group := range diffGroups(c, printable) {
			for _, setup := range group.setups {
				out.wrap("  "+group.sign+" ", setup)
			}
			for _, change := range group.changes {
				out.wrap("      ", change)
			}
		}
		out.line("")
	}
	names := configNamer{limit: p.listLimit(3), quote: printable}
	var lists sections
	lists.add(inputsHeading, inputSentences(d, &names), p.listLimit(20), "more file")
	lists.add("Evals", evalSentences(d, printable), p.listLimit(20), "more setup")
	cut := names.cut
	for _, list := range lists {
		cut = cut || list.cut
		out.bullets(list.heading, list.sentences)
		out.line("")
	}
	out.wrap("", diffHeadline(d))
	if d.Evals != nil {
		out.wrap("", evalsSentence(d.Evals))
	}
	switch {
	case d.AppendOnly:
		out.wrap("", appendOnlySentence(d))
	case len(d.Obstacles) > 0:
		reasons, wasCut := shorten(p.obstacleSentences(d), p.listLimit(5), "more reason")
		cut = cut || wasCut
		out.bullets("The change does not qualify as append-only:", reasons)
	}
	if cut {
		out.line(cutTextNotice)
	}
	return out.text()
}

func (p Printer) obstacleSentences(d *sweepplan.Diff) []string {
	var sentences []string
	for _, obstacle := range d.Obstacles {
		sentence := obstacle.Message
		if obstacle.Line > 0 {
			sentence = p.fileAndLine(obstacle.Pos) + ": " + sentence
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}

func diffMarkdown(d *sweepplan.Diff, limit int) string {
	var out page
	var q quoter
	quote := q.upTo(limit)
	out.line("## Diff: %s", diffHeadline(d))
	if d.Evals != nil {
		out.line("\n%s", evalsSentence(d.Evals))
	}
	names := configNamer{limit: max(1, limit/4), quote: quote}
	var lists sections
	lists.add(inputsHeading, inputSentences(d, &names), limit, "more file")
	for _, list := range lists {
		q.section(&out, list)
	}
	q.cut = q.cut || names.cut
	if d.AppendOnly {
		out.line("\n%s", appendOnlySentence(d))
	}
	if len(d.Configs) > 0 {
		out.fold("Points that differ", func() { writeConfigDiffs(&out, &q, d.Configs, limit) })
	}
	if evals := q.shorten(evalSentences(d, quote), limit, "more setup"); len(evals) > 0 {
		out.fold("Evals that differ", func() { out.line("\n- %s", strings.Join(evals, "\n- ")) })
	}
	q.notice(&out, "sweepplan diff")
	return out.text()
}

func writeConfigDiffs(out *page, q *quoter, configs []sweepplan.ConfigDiff, limit int) {
	quote := q.upTo(limit)
	out.line("")
	for _, c := range configs[:min(limit, len(configs))] {
		out.line("- %s", configTitle(c, quote))
		lines := groupLines(q, diffGroups(c, quote), limit)
		shown := min(len(lines), 4*limit)
		out.line("%s", strings.Join(lines[:shown], "\n"))
		if shown < len(lines) {
			out.line("  - and more")
			q.cut = true
		}
	}
	if len(configs) > limit {
		out.line("- and %s", english.Count(len(configs)-limit, "more config"))
		q.cut = true
	}
}

// groupLines returns the items of a nested list. What has changed comes first, and
// the setups that it has changed stand under it.
func groupLines(q *quoter, groups []diffGroup, limit int) []string {
	var lines []string
	for _, group := range groups {
		prefix := "  - " + group.verb + " "
		if len(group.changes) > 0 {
			lines = append(lines, "  - "+strings.Join(q.shorten(group.changes, limit, "more field"), "; "))
			prefix = "  " + prefix
		}
		for _, setup := range q.shorten(group.setups, limit, "more setup") {
			lines = append(lines, prefix+setup)
		}
	}
	return lines
}
