package cli

import (
	"fmt"
	"strings"
)

type command struct {
	name     string
	operands string // in the usage line; "" if it takes none
	summary  string
	examples string
	flags    func(*options) []flag
	run      func(*invocation) ([]byte, error)
}

func commands() []command {
	return []command{{
		name:     "new",
		operands: "-m TEXT [KEY...]",
		summary:  "Append a changelog entry, by default for the altered configs",
		examples: `sweepplan new -m 'Bump the image to v1.5'
sweepplan new -m 'Rerun evals' --evals-only --pr-number 12 'heron-*'`,
		flags: (*options).newFlags,
		run:   (*invocation).runNew,
	}, {
		name:     "fix",
		summary:  "Put the new changelog entries last, in the strict style",
		examples: `sweepplan fix --pr-number 12`,
		flags:    (*options).fixFlags,
		run:      (*invocation).runFix,
	}, {
		name:    "plan",
		summary: "List the jobs that the new changelog entries start",
		examples: `sweepplan plan
sweepplan plan --base-ref origin/main --trim-conc --format jobs
sweepplan plan --canary --priority --format github-output >> "$GITHUB_OUTPUT"`,
		flags: (*options).planCommandFlags,
		run:   (*invocation).runPlan,
	}, {
		name:    "check",
		summary: "Find what is wrong or looks wrong in a change",
		examples: `sweepplan check
sweepplan check --strict --pr-number 12 --format github`,
		flags: (*options).checkFlags,
		run:   (*invocation).runCheck,
	}, {
		name:     "explain",
		operands: "KEY...",
		summary:  "Show which points of a config run, and why",
		examples: `sweepplan explain heron-fp8-mi355x-sglang
sweepplan explain 'wren-*' --format json`,
		flags: (*options).explainFlags,
		run:   (*invocation).runExplain,
	}, {
		name:    "diff",
		summary: "Show the points that a change adds, removes and alters",
		examples: `sweepplan diff
sweepplan diff --base-ref HEAD~1 --head-ref HEAD`,
		flags: (*options).diffFlags,
		run:   (*invocation).runDiff,
	}, {
		name:     "verify",
		operands: "RESULTS...",
		summary:  "Find the planned points that have no result",
		examples: `sweepplan verify --plan plan.json artifacts
sweepplan verify --plan shards first-attempt second-attempt.zip --strict`,
		flags: (*options).verifyFlags,
		run:   (*invocation).runVerify,
	}, {
		name:     "rerun",
		operands: "RESULTS...",
		summary:  "List the jobs for the planned points that have no result",
		examples: `sweepplan rerun --plan plan.json artifacts --format github-output`,
		flags:    func(o *options) []flag { return append([]flag{o.storedPlanFlag()}, o.outputFlags()...) },
		run:      (*invocation).runRerun,
	}, {
		name:    "full-sweep",
		summary: "List the jobs of every config that passes the filters",
		examples: `sweepplan full-sweep --precision fp4 fp8 --single-node --max-conc 64
sweepplan full-sweep --format shards --out shards`,
		flags: func(o *options) []flag { return append(o.fullSweepFlags(), o.outputFlags()...) },
		run:   (*invocation).runFullSweep,
	}, {
		name:    "test-config",
		summary: "List the jobs of the named configs",
		examples: `sweepplan test-config --config-keys 'heron-*' --conc 4 64
sweepplan test-config --config-keys wren-fp4-mi355x-vllm --evals-only`,
		flags: func(o *options) []flag { return append(o.testConfigFlags(), o.outputFlags()...) },
		run:   (*invocation).runTestConfig,
	}, {
		name:     "run",
		summary:  "Run a full-sweep or test-config that a variable holds",
		examples: `ARGS='test-config --config-keys *-b200-*' sweepplan run --args-env ARGS`,
		flags: func(o *options) []flag {
			return append([]flag{valueFlag("--args-env", "NAME", &o.argsEnv, nonEmpty, "the variable; no shell reads it (required)")}, o.outputFlags()...)
		},
		run: (*invocation).runFromEnv,
	}, {
		name:     "priority",
		summary:  "Add a priority and a queue token to each job in JSON",
		examples: `sweepplan plan | sweepplan priority --event-name push`,
		flags: func(o *options) []flag {
			input := valueFlag("--input", "FILE", &o.input, nonEmpty, "the JSON to read (default stdin)")
			return append(abbreviable(append(o.priorityFlags(), input)...), o.chdirFlag())
		},
		run: (*invocation).runPriority,
	}, {
		name:     "merge-driver",
		operands: "BASE OURS THEIRS [MARKER-SIZE [PATH]]",
		summary:  "Merge changelogs for git, writing the result to OURS",
		examples: `git config merge.sweepplan.driver '` + driverCommand + `'
echo 'perf-changelog.yaml merge=sweepplan' >> .gitattributes`,
		flags: func(*options) []flag { return nil },
		run:   (*invocation).runMergeDriver,
	}}
}

func findCommand(name string) *command {
	for _, c := range commands() {
		if c.name == name {
			return &c
		}
	}
	return nil
}

func commandNames() (names []string) {
	for _, c := range commands() {
		names = append(names, c.name)
	}
	return names
}

func overview() string {
	var b strings.Builder
	b.WriteString("sweepplan decides which GPU benchmark and eval jobs a CI run starts.\n\nUsage: sweepplan COMMAND [flags]\n\nCommands:\n")
	for _, c := range commands() {
		fmt.Fprintf(&b, "  %-14s%s\n", c.name, c.summary)
	}
	b.WriteString(`
Examples:
  sweepplan new -m TEXT    after editing a config: add its changelog entry
  sweepplan check          does it look right?
  sweepplan plan           what will it run?
  sweepplan plan --help    the flags of one command
  sweepplan --version

Exit status: 0 on success, 1 for bad input, 2 for bad usage.
`)
	return b.String()
}

func (c *command) help(flags []flag) string {
	const column, room = 29, 51
	var b strings.Builder
	usage := "sweepplan " + c.name + " " + c.operands
	if len(flags) > 0 {
		usage = strings.TrimSpace(usage) + " [flags]\n\nFlags:"
	}
	fmt.Fprintf(&b, "%s.\n\nUsage: %s\n", c.summary, usage)
	for _, f := range flags {
		left, text := "  "+f.name+" "+f.value, f.help
		for len(text) > room {
			cut := strings.LastIndexByte(text[:room+1], ' ')
			fmt.Fprintf(&b, "%-*s%s\n", column, left, text[:cut])
			left, text = "", text[cut+1:]
		}
		fmt.Fprintf(&b, "%-*s%s\n", column, left, text)
	}
	fmt.Fprintf(&b, "\nExamples:\n  %s\n", strings.ReplaceAll(c.examples, "\n", "\n  "))
	return b.String()
}
