package lint

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// This file tells whether an entry's description, which is English, asks for
// evals and nothing else. All its patterns are for text in lower case.

// Nouns.
const (
	// suites are the names of evals. Each starts with plain letters and has no
	// "|" of its own, as evalStems takes them apart.
	suites = `gsm-?8k|gpqa(?:[- ]diamond)?|mmlu(?:-pro)?|swe-?bench[- ]verified|swe-?bench(?:[- ]lite)?|` +
		`human-?eval|aime(?:[- ]?\d+)?|math-?500|ifeval|hellaswag|mbpp|bfcl|livecodebench`

	evalNoun = `(?:(?:lm[-_ ]|re-?)?evals?(?:[-_ ]only)?|(?:re-?)?evaluations?|(?:` + suites + `)(?: benchmarks?)?)`

	evalOrAccuracy = `(?:` + evalNoun + `|accuracy)`

	// outcomeNoun may follow an evalNoun, as in "eval results".
	outcomeNoun = `(?:(?:re-?)?runs?|re-?triggers?|jobs?|results?|scores?|numbers|data|suites?|harness|` +
		`coverage|checks?|tests?|pass|refresh|backfill|only|again)`

	benchmarkNoun = `(?:sweeps?|benchmarks?|benchmarking|perf|performance|throughput|latency)`
	configNoun    = `(?:configs?|configurations?|recipes?|images?|support|fix|fixes|submissions?)`

	// otherNoun names work that is not an eval.
	otherNoun = `(?:` + benchmarkNoun + `|` + configNoun + `)`
)

// Verbs.
const (
	// askingVerb can ask for evals.
	askingVerb = `(?:(?:re-?)?(?:trigger|run|running|do|kick(?:s|ing)?[- ]off|launch|start|schedule|queue|` +
		`submit|execute|collect|generate|measure|check|verify|validate|test|score)|` +
		`request|repeat|retry|refresh|backfill|gather|get|obtain|produce|record|publish|perform|confirm|` +
		`need|add|fire off)`

	// changingVerb changes what is measured.
	changingVerb = `(?:add|fix|bump|update|upgrade|downgrade|(?:re-?)?enable|disable|switch|change|(?:re)?tune|` +
		`set|use|pin|remove|drop|delete|skip|stop|revert|increase|decrease|raise|lower|reduce|extend|expand|` +
		`widen|move|migrate|replace|rename|refactor|improve|optimi[sz]e|speed|introduce|support|apply|patch|` +
		`restore|recover|separate|split|cap|limit|keep|allow|make|ship|port|onboard|adopt|adjust|correct|turn|` +
		`exclude|include|gate|guard|prevent|avoid|reuse|unblock|address|resolve|handle|implement|configure|` +
		`(?:re-?)?(?:benchmark|sweep))`

	// describingVerb says how things are, and asks for nothing.
	describingVerb = `(?:use|keep|retain|fail|pass|show|match|recover|drop|stay|switch|regress|improve)`

	verbEnding = `(?:s|es|d|ed|ing)?`
)

// Other parts of a sentence.
const (
	and        = `(?:\band|\bplus|\bthen|\balso|as well as|[,&+])`
	fewWords   = `(?:[\w.-]+\s+){0,3}?`
	headingEnd = `\s*(?:$|[:,(—–]|- )`
	asideStart = `\s[(—–-]|:`
)

// A grammar holds the patterns, each beside an example of what it finds.
type grammar struct {
	sentenceEnd *regexp.Regexp
	clauseEnd   *regexp.Regexp // " since "
	objectEnd   *regexp.Regexp // " for "
	preface     *regexp.Regexp // "[amd] please "

	saysEvalsOnly *regexp.Regexp // "evals only: ", "(evals only)"
	asks          *regexp.Regexp // "rerun "
	evaluates     *regexp.Regexp // "re-evaluate "
	changes       *regexp.Regexp // "bump ", "image:"
	alsoChanges   *regexp.Regexp // "and bump the"
	alsoMeasures  *regexp.Regexp // "with a full sweep", "and a new config"
	describes     *regexp.Regexp // "are", "keeps"
	denial        *regexp.Regexp // "no new sweep", "the config is unchanged"

	evalWord      *regexp.Regexp // "gsm8k"
	evalObject    *regexp.Regexp // "the failed evals"
	evalHeading   *regexp.Regexp // "h200 eval results"
	joinedToEvals *regexp.Regexp // "heron and its evals"; captures "heron"
	benchmarks    *regexp.Regexp // "throughput"
	otherWork     *regexp.Regexp // "sweep", "image"
	trial         *regexp.Regexp // "new", "impact"
}

// descriptionGrammar is compiled on first use, which spares most runs the cost.
var descriptionGrammar = sync.OnceValue(func() *grammar {
	anyOf := func(patterns ...string) *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) }
	return &grammar{
		sentenceEnd: anyOf(`[.;!]\s+`, `\n`),
		clauseEnd:   anyOf(`\s(?:after|since|because|following|once|now that|due|so|that|which|to|as)\s`, asideStart),
		objectEnd: anyOf(
			`\s(?:for|on|of|to|in|at|across|from|with|without|against|using|via|over|under)(?:\s|$)`,
			`\s(?:after|since|because|following|post|once|now|due|so|that|which|as)(?:\s|$)`,
			asideStart),
		preface: anyOf(`^(?:\[[^\]]*\]\s*|(?:please|also|just|only|manually|we|need to|let's)\s+)+`),

		saysEvalsOnly: anyOf(
			`^`+evalOrAccuracy+`(?:\s+`+outcomeNoun+`)*\s+only`+headingEnd,
			`^evals?[-_ ]only`+headingEnd,
			`[(\[]evals?[-_ ]only[)\]]`),
		asks:      anyOf(`^` + askingVerb + verbEnding + `\s+`),
		evaluates: anyOf(`^re-?eval\s`, `^(?:re-?)?evaluat(?:e|es|ing)\s`),
		changes: anyOf(
			`^(?:`+changingVerb+`|no|new|initial)`+verbEnding+`\s`,
			`^(?:`+configNoun+`|container)\s*:`),
		alsoChanges: anyOf(and + `\s+` + changingVerb + `(?:ing)?\s+\S`),
		alsoMeasures: anyOf(
			`(?:`+and+`|\bwith|\balongside|\bpart of)\s+`+fewWords+benchmarkNoun+`\b`,
			and+`\s+(?:an? |the )?new\s+`+fewWords+configNoun+`\b`),
		describes: anyOf(`\b(?:is|are|was|were|now|will|should|no longer)\b`, `\b`+describingVerb+verbEnding+`\b`),
		denial: anyOf(
			`\b(?:no|not|without|skip|skipping)\s+`+fewWords+otherNoun+`\b.*`,
			`\b(?:`+suites+`) benchmarks?\b`, // which is an eval, in spite of the word
			`\b`+otherNoun+`\s+(?:\S+\s+){0,2}?(?:is|are|was|were|stays?|remains?)\b.*`),

		evalWord:   anyOf(`^` + evalOrAccuracy + `$`),
		evalObject: anyOf(`(?:^|\s)` + evalOrAccuracy + `(?:\s+` + outcomeNoun + `)*(?:$|,)`),
		evalHeading: anyOf(`^(?:\S+\s+){0,5}(?:` + evalNoun + `|accuracy\s+` + outcomeNoun + `)` +
			`(?:\s+(?:accuracy|` + outcomeNoun + `))*$`),
		joinedToEvals: anyOf(`([^\s,]+)(?:,|,?\s+(?:and|plus|then|&|\+))\s+` +
			`(?:` + askingVerb + `\s+(?:\S+\s+){0,3}?|its |the )?` + evalOrAccuracy + `\b`),
		benchmarks: anyOf(`\b` + benchmarkNoun + `\b`),
		otherWork:  anyOf(`\b` + otherNoun + `\b`),
		trial:      anyOf(`\b(?:new|impact|effect|whether|` + configNoun + `)\b`),
	}
})

// evalStems returns pieces of text, of which any request for evals has one. Most
// descriptions have none, and so need no grammar.
var evalStems = sync.OnceValue(func() []string {
	stems := []string{"eval", "accuracy"}
	for suite := range strings.SplitSeq(suites, "|") {
		stem, _ := regexp.MustCompile(suite).LiteralPrefix()
		stems = append(stems, stem)
	}
	return stems
})

// A request is what one sentence asks for.
type request int

const (
	forNothing request = iota // it only gives background
	forEvals
	forOtherWork
)

// wantsOnlyEvals reports whether evals are what a description sets out to do:
// one of its sentences asks for them, and none asks for anything else.
func wantsOnlyEvals(description []string) bool {
	text := strings.ToLower(strings.Join(description, "\n"))
	text = strings.NewReplacer("`", "", `"`, "").Replace(text)
	if !slices.ContainsFunc(evalStems(), func(stem string) bool { return strings.Contains(text, stem) }) {
		return false
	}
	g := descriptionGrammar()
	wanted := false
	for i, sentence := range g.sentenceEnd.Split(text, -1) {
		isFirst := i == 0
		sentence = strings.TrimRight(strings.TrimSpace(sentence), ".!")
		if isFirst && g.saysEvalsOnly.MatchString(sentence) {
			return true
		}
		switch g.read(g.preface.ReplaceAllString(sentence, ""), isFirst) {
		case forOtherWork:
			return false
		case forEvals:
			wanted = true
		}
	}
	return wanted
}

// read returns what a sentence asks for. The first sentence of a description
// states its purpose, and so can ask without a verb.
func (g *grammar) read(sentence string, isFirst bool) request {
	affirmed := g.withoutDenials(sentence)
	if g.alsoChanges.MatchString(affirmed) || g.alsoMeasures.MatchString(affirmed) {
		return forOtherWork
	}
	if g.evaluates.MatchString(sentence) {
		// "Evaluate the new scheduler" means to try it out.
		isTrial := g.trial.MatchString(before(g.objectEnd, sentence))
		if isTrial || g.benchmarks.MatchString(before(g.clauseEnd, affirmed)) {
			return forOtherWork
		}
		return forEvals
	}
	if verb := g.asks.FindString(sentence); verb != "" {
		object := before(g.objectEnd, strings.TrimPrefix(sentence, verb))
		if g.evalObject.MatchString(object) && g.namesOnlyEvals(object) {
			return forEvals
		}
		// In a later sentence, "Verify the tokenizer fix" is background, and "Run the sweep" is not.
		if isFirst || g.changes.MatchString(sentence) || g.benchmarks.MatchString(before(g.objectEnd, affirmed)) {
			return forOtherWork
		}
		return forNothing
	}
	if g.changes.MatchString(affirmed) && (isFirst || !strings.HasPrefix(sentence, "no ")) {
		return forOtherWork
	}
	if !isFirst {
		return forNothing
	}
	return g.readHeading(sentence)
}

// readHeading reads a first sentence that does not start with a verb.
func (g *grammar) readHeading(sentence string) request {
	// A short label may come first, as in "MI355X: rerun evals".
	label, rest, hasLabel := strings.Cut(sentence, ": ")
	if hasLabel && strings.Count(label, " ") < 4 && !g.otherWork.MatchString(label) {
		if asked := g.read(rest, !g.evalHeading.MatchString(label)); asked != forNothing {
			return asked
		}
	}
	// "GSM8K results for H100" asks for evals, and "Evals on H100 now pass" does not.
	topic := before(g.objectEnd, sentence)
	comment := before(g.clauseEnd, sentence[len(topic):])
	if g.evalHeading.MatchString(topic) && g.namesOnlyEvals(topic) && !g.describes.MatchString(comment) {
		return forEvals
	}
	if g.otherWork.MatchString(topic) && !g.describes.MatchString(sentence) {
		return forOtherWork
	}
	return forNothing
}

// namesOnlyEvals reports whether a phrase that ends in evals names nothing else to run.
func (g *grammar) namesOnlyEvals(phrase string) bool {
	joined := g.joinedToEvals.FindStringSubmatch(phrase)
	if joined != nil && !g.evalWord.MatchString(joined[1]) {
		return false
	}
	return !g.benchmarks.MatchString(g.withoutDenials(phrase))
}

// withoutDenials removes the words that name other work without asking for it.
func (g *grammar) withoutDenials(text string) string { return g.denial.ReplaceAllString(text, "") }

// before returns text up to the first match of end.
func before(end *regexp.Regexp, text string) string {
	if match := end.FindStringIndex(text); match != nil {
		return text[:match[0]]
	}
	return text
}
