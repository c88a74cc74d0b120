package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// An outcome is how a report shows whether a point is evaluated, and why.
type outcome struct {
	mark    string // in a grid
	meaning string
}

// outcomeMarks are the marks of a grid, in the order of its legend.
var outcomeMarks = []string{"B", "+H", "+M", "+A", "+F", "+S", "+X", ".c", ".o", ".s", ".f", ".l", ".p", ".n"}

func outcomeOf(x *sweepplan.Explanation, point sweepplan.ExplainedPoint, quote quoteFunc) outcome {
	standard := standardOutcome(x, point, quote)
	switch {
	case point.Suite == "":
		return standard
	case point.Reason == evalselect.InSuite:
		return outcome{mark: "+S", meaning: "evaluated by its model's suite, " + quote(point.Suite)}
	}
	return outcome{mark: "+X", meaning: "evaluated by " + quote(point.Suite) + ", and by the standard eval too"}
}

// standardOutcome is the outcome of a point that no suite evaluates.
func standardOutcome(x *sweepplan.Explanation, point sweepplan.ExplainedPoint, quote quoteFunc) outcome {
	floor := "the floor of " + strconv.Itoa(x.MinEvalConc)
	switch point.Reason {
	case evalselect.Highest:
		return outcome{mark: "+H", meaning: "evaluated: the highest concurrency of its group"}
	case evalselect.Median:
		return outcome{mark: "+M", meaning: "evaluated: the median concurrency of its group"}
	case evalselect.All:
		return outcome{mark: "+A", meaning: "evaluated: the entry asks for all evals"}
	case evalselect.Fallback:
		return outcome{mark: "+F", meaning: "evaluated: the highest of a deployment that stays below " + floor}
	case jobsplit.Collided:
		return outcome{mark: ".c", meaning: "no eval: another has its key in the results database"}
	case evalselect.BelowFloor:
		return outcome{mark: ".f", meaning: "no eval: below " + floor}
	case evalselect.OtherSeqLen:
		return outcome{mark: ".l", meaning: "no eval: not " + strings.Join(quoteEach(x.EvalSeqLens, quote), " or ")}
	case sweepplan.NotRequested:
		return outcome{mark: ".n", meaning: "no eval: the entry asks for none here"}
	case jobsplit.LowPrefillEP:
		return outcome{mark: ".p", meaning: "no eval: prefill ep is below the entry's eval-min-prefill-ep"}
	}
	if point.TakenBy != "" {
		return outcome{mark: ".s", meaning: takenBy([]string{point.TakenBy}, quote)}
	}
	return outcome{mark: ".o", meaning: "no eval: another point of its group is chosen"}
}

func takenBy(configs []string, quote quoteFunc) string {
	return "no eval: taken by " + strings.Join(quoteEach(configs, quote), ", ") + ", in the same group"
}

// basisSentences say which entries an explanation follows.
func (p Printer) basisSentences(x *sweepplan.Explanation, quote quoteFunc) []string {
	if len(x.Entries) == 0 {
		return []string{"No new changelog entry names it. This is what a plain entry would run."}
	}
	var sentences []string
	for _, pos := range x.Entries {
		sentences = append(sentences, "As planned for the entry at "+quote(p.fileAndLine(pos))+".")
	}
	return sentences
}

func (p Printer) fileAndLine(pos diag.Pos) string {
	return fmt.Sprintf("%s:%d", p.path(pos.File), pos.Line)
}

func collisionSentences(x *sweepplan.Explanation, quote quoteFunc) []string {
	var collisions []sweepplan.Collision
	for _, item := range x.Items {
		collisions = append(collisions, item.Collisions...)
	}
	return describeCollisions(x.Config, collisions, quote)
}

func skippedSentence(scenario matrix.Scenario, quote quoteFunc) string {
	return "Its " + quote(string(scenario)) + " is left out, as skip-scenarios lists it."
}

func (p Printer) explainText(explanations []sweepplan.Explanation) string {
	var out page
	for i := range explanations {
		x := &explanations[i]
		if i > 0 {
			out.line("")
		}
		out.wrap("", x.Config+" ("+p.fileAndLine(x.Pos)+")")
		for _, sentence := range p.basisSentences(x, printable) {
			out.wrap("", sentence)
		}
		drawGrids(&out, x)
		if collisions := collisionSentences(x, printable); len(collisions) > 0 {
			out.line("")
			out.bullets(collisionsHeading+":", collisions)
		}
		for _, scenario := range x.Skipped {
			out.wrap("", skippedSentence(scenario, english.Quote))
		}
	}
	return out.text()
}

func (p Printer) explainMarkdown(explanations []sweepplan.Explanation, limit int) string {
	var out page
	var q quoter
	quote := q.upTo(limit)
	shown := min(len(explanations), limit)
	for i := range explanations[:shown] {
		x := &explanations[i]
		if i > 0 {
			out.line("")
		}
		out.line("## %s\n", quote(x.Config))
		if len(x.Items) > 0 {
			out.line("It serves %s.", software(x.Items[0].Row, quote))
		}
		out.line("%s", strings.Join(q.shorten(p.basisSentences(x, quote), limit, "more entry"), " "))
		writeOutcomes(&out, &q, x, limit)
		var lists sections
		lists.add(collisionsHeading, collisionSentences(x, quote), limit, "more item")
		for _, list := range lists {
			q.section(&out, list)
		}
		for _, scenario := range x.Skipped {
			out.line("\n%s", skippedSentence(scenario, quote))
		}
	}
	if shown < len(explanations) {
		out.line("\nAnd %s.", english.Count(len(explanations)-shown, "more config"))
		q.cut = true
	}
	q.notice(&out, "sweepplan explain")
	return out.text()
}

// writeOutcomes writes a table with a row for the points of each item that have
// the same outcome.
func writeOutcomes(out *page, q *quoter, x *sweepplan.Explanation, limit int) {
	if len(x.Items) == 0 {
		out.line("\nIt has no points.")
		return
	}
	quote := q.upTo(limit)
	withoutConc := func(point sweepplan.ExplainedPoint) sweepplan.ExplainedPoint {
		point.Conc = 0
		return point
	}
	out.line("\n| Line | Setup | Concurrency | Benchmarked | Eval |\n|--:|:--|:--|:--|:--|")
	shown := min(len(x.Items), 4*limit)
	for _, item := range x.Items[:shown] {
		for _, alike := range inorder.Groups(item.Points, withoutConc) {
			concs := make([]int, len(alike))
			for i, point := range alike {
				concs[i] = point.Conc
			}
			benchmarked := "no"
			if alike[0].Benchmarked {
				benchmarked = "yes"
			}
			out.tableRow(
				strconv.Itoa(item.Pos.Line),
				cell(quote(workload(item.Row)+" "+shape(item.Row))),
				q.numbers(concs, limit),
				benchmarked,
				cell(outcomeOf(x, alike[0], quote).meaning),
			)
		}
	}
	if shown < len(x.Items) {
		out.tableRow("", "and "+english.Count(len(x.Items)-shown, "more item"), "", "", "")
		q.cut = true
	}
}
