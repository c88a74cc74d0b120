package lint

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The vocabulary of descriptions, in lower case.
const (
	// Each suite starts with plain letters, and has no "|" of its own.
	suites   = `gsm-?8k|gpqa(?:[- ]diamond)?|mmlu(?:-pro)?|swe-?bench[- ]verified|swe-?bench(?:[- ]lite)?|human-?eval|aime(?:[- ]?\d+)?|math-?500|ifeval|hellaswag|mbpp|bfcl|livecodebench`
	evals    = `(?:(?:lm[-_ ]|re-?)?evals?(?:[-_ ]only)?|(?:re-?)?evaluations?|(?:` + suites + `)(?: benchmarks?)?)`
	outcomes = `(?:(?:re-?)?runs?|re-?triggers?|jobs?|results?|scores?|numbers|data|suites?|harness|coverage|checks?|tests?|pass|refresh|backfill|only|again)`

	// Verbs that can ask for evals, and verbs that change what is measured.
	asking = `(?:re-?)?(?:trigger|run|running|do|kick(?:s|ing)?[- ]off|launch|start|schedule|queue|submit|execute|collect|generate|measure|check|verify|validate|test|score)` +
		`|request|repeat|retry|refresh|backfill|gather|get|obtain|produce|record|publish|perform|confirm|need|add|fire off`
	changing = `add|fix|bump|update|upgrade|downgrade|(?:re-?)?enable|disable|switch|change|(?:re)?tune|set|use|pin|remove|drop|delete|skip|stop|revert|` +
		`increase|decrease|raise|lower|reduce|extend|expand|widen|move|migrate|replace|rename|refactor|improve|optimi[sz]e|speed|introduce|` +
		`support|apply|patch|restore|recover|separate|split|cap|limit|keep|allow|make|ship|port|onboard|adopt|adjust|correct|turn|exclude|` +
		`include|gate|guard|prevent|avoid|reuse|unblock|address|resolve|handle|implement|configure|(?:re-?)?(?:benchmark|sweep)`
	inflected = `(?:s|es|d|ed|ing)?`

	measuring = `(?:sweeps?|benchmarks?|benchmarking|perf|performance|throughput|latency)`
	things    = `(?:configs?|configurations?|recipes?|images?|support|fix|fixes|submissions?)`
)

type grammar struct {
	sentenceEnd, preface, saysOnly, asks, evaluates, changes, alsoChanges, alsoMeasures, aside,
	objectEnd, clauseEnd, evalObject, evalTopic, otherObject, joined, evalWord, states, measures, trial *regexp.Regexp
}

// words is compiled on first use, which spares every other command the cost.
var words = sync.OnceValue(func() grammar {
	re := regexp.MustCompile
	const and = `(?:\band|\bplus|\bthen|\balso|as well as|[,&+])`
	return grammar{
		sentenceEnd:  re(`[.;!]\s+|\n`),
		preface:      re(`^(?:\[[^\]]*\]\s*|(?:please|also|just|only|manually|we|need to|let's)\s+)+`),
		saysOnly:     re(`^(?:` + evals + `|accuracy)(?:\s+` + outcomes + `)*\s+only\s*(?:$|[:,(—–]|- )|^evals?[-_ ]only\s*(?:$|[:,(—–]|- )|[(\[]evals?[-_ ]only[)\]]`),
		asks:         re(`^(?:` + asking + `)` + inflected + `\s+`),
		evaluates:    re(`^re-?eval\s|^(?:re-?)?evaluat(?:e|es|ing)\s`),
		changes:      re(`^(?:` + changing + `|no|new|initial)` + inflected + `\s|^(?:` + things + `|container)\s*:`),
		alsoChanges:  re(and + `\s+(?:` + changing + `)(?:ing)?\s+\S`),
		alsoMeasures: re(`(?:` + and + `|\bwith|\balongside|\bpart of)\s+(?:[\w.-]+\s+){0,3}?` + measuring + `\b|` + and + `\s+(?:an? |the )?new\s+(?:[\w.-]+\s+){0,3}?` + things + `\b`),
		aside:        re(`\b(?:no|not|without|skip|skipping)\s+(?:[\w.-]+\s+){0,3}?(?:` + measuring + `|` + things + `)\b.*|\b(?:` + suites + `) benchmarks?\b|\b(?:` + measuring + `|` + things + `)\s+(?:\S+\s+){0,2}?(?:is|are|was|were|stays?|remains?)\b.*`),
		objectEnd:    re(`\s(?:for|on|of|to|in|at|across|from|with|without|against|using|via|over|under|after|since|because|following|post|once|now|due|so|that|which|as)(?:\s|$)|\s[(—–-]|:`),
		clauseEnd:    re(`\s(?:after|since|because|following|once|now that|due|so|that|which|to|as)\s|\s[(—–-]|:`),
		evalObject:   re(`(?:^|\s)(?:` + evals + `|accuracy)(?:\s+` + outcomes + `)*(?:$|,)`),
		evalTopic:    re(`^(?:\S+\s+){0,5}(?:` + evals + `|accuracy\s+` + outcomes + `)(?:\s+(?:accuracy|` + outcomes + `))*$`),
		otherObject:  re(`\b(?:` + measuring + `|` + things + `)\b`),
		joined:       re(`([^\s,]+)(?:,|,?\s+(?:and|plus|then|&|\+))\s+(?:(?:` + asking + `)\s+(?:\S+\s+){0,3}?|its |the )?(?:` + evals + `|accuracy)\b`),
		evalWord:     re(`^(?:` + evals + `|accuracy)$`),
		states:       re(`\b(?:is|are|was|were|now|will|should|no longer|(?:use|keep|retain|fail|pass|show|match|recover|drop|stay|switch|regress|improve)` + inflected + `)\b`),
		trial:        re(`\b(?:new|impact|effect|whether|` + things + `)\b`),
		measures:     re(`\b` + measuring + `\b`),
	}
})

// stems holds text of which any request for evals has one. Most descriptions
// have none, and are spared the grammar.
var stems = sync.OnceValue(func() []string {
	all := []string{"eval", "accuracy"}
	for _, suite := range strings.Split(suites, "|") {
		stem, _ := regexp.MustCompile(suite).LiteralPrefix()
		all = append(all, stem)
	}
	return all
})

// wantsOnlyEvals reports whether evals are what a description sets out to do:
// one of its sentences asks for them, and none asks for anything else.
func wantsOnlyEvals(description []string) bool {
	text := strings.NewReplacer("`", "", `"`, "").Replace(strings.ToLower(strings.Join(description, "\n")))
	if !slices.ContainsFunc(stems(), func(stem string) bool { return strings.Contains(text, stem) }) {
		return false
	}
	g, wanted := words(), false
	for i, s := range g.sentenceEnd.Split(text, -1) {
		s = strings.TrimRight(strings.TrimSpace(s), ".!")
		if i == 0 && g.saysOnly.MatchString(s) {
			return true
		}
		evals, other := g.read(g.preface.ReplaceAllString(s, ""), i == 0)
		if other {
			return false
		}
		wanted = wanted || evals
	}
	return wanted
}

// read says whether a sentence asks for evals, and whether for other work. One
// that only gives background does neither.
func (g grammar) read(s string, first bool) (evals, other bool) {
	// "No new sweep" and "the config is unchanged" ask for nothing.
	affirmed := g.aside.ReplaceAllString(s, "")
	if g.alsoChanges.MatchString(affirmed) || g.alsoMeasures.MatchString(affirmed) {
		return false, true
	}
	if g.evaluates.MatchString(s) {
		// "Evaluate the new scheduler" means to try it out.
		other = g.measures.MatchString(before(g.clauseEnd, affirmed)) || g.trial.MatchString(before(g.objectEnd, s))
		return !other, other
	}
	if verb := g.asks.FindString(s); verb != "" {
		object := before(g.objectEnd, strings.TrimPrefix(s, verb))
		if g.evalObject.MatchString(object) && g.isAlone(object) {
			return true, false
		}
		// "Verify the tokenizer fix" is background; "Run the sweep" is not.
		return false, first || g.changes.MatchString(s) || g.measures.MatchString(before(g.objectEnd, affirmed))
	}
	if g.changes.MatchString(affirmed) && (first || !strings.HasPrefix(s, "no ")) {
		return false, true
	}
	if label, rest, ok := strings.Cut(s, ": "); ok && first && strings.Count(label, " ") < 4 && !g.otherObject.MatchString(label) {
		if evals, other = g.read(rest, !g.evalTopic.MatchString(label)); evals || other {
			return evals, other
		}
	}
	if !first {
		return false, false
	}
	// A heading such as "GSM8K results for H100" asks without a verb.
	topic := before(g.objectEnd, s)
	if g.evalTopic.MatchString(topic) && g.isAlone(topic) && !g.states.MatchString(before(g.clauseEnd, s[len(topic):])) {
		return true, false
	}
	return false, g.otherObject.MatchString(topic) && !g.states.MatchString(s)
}

// isAlone reports whether a phrase that ends in evals names nothing else to run.
func (g grammar) isAlone(phrase string) bool {
	if m := g.joined.FindStringSubmatch(phrase); m != nil && !g.evalWord.MatchString(m[1]) {
		return false
	}
	return !g.measures.MatchString(g.aside.ReplaceAllString(phrase, ""))
}

func before(end *regexp.Regexp, s string) string {
	if at := end.FindStringIndex(s); at != nil {
		return s[:at[0]]
	}
	return s
}
