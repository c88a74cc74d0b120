package cli

import (
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/internal/list"
	"github.com/sweepplan/sweepplan/matrix"
)

// options holds the flags of every command.
type options struct {
	chdir     string
	overrides sweepplan.Settings // with paths as they were typed

	selection                      matrix.Selection
	minConc, maxConc, maxTP, maxEP *int
	smoke                          bool
	noEvals                        bool
	plan                           sweepplan.Options // its switches serve sweeps too
	fingerprintCommand             []string

	baseRef, headRef        string
	allowRemoved, mergeBase bool
	all, strict             bool

	format, out          string
	canary, full         bool
	savePlan             string
	metadata, allowEmpty bool

	priority                 bool
	policy, input            string
	event, namespace         string
	labelsJSON, criteriaJSON string
	prNumber                 int

	argsEnv, storedPlan string
	entry               changelog.Entry
}

func (o *options) chdirFlag() flag {
	return valueFlag("-C", "DIR", &o.chdir, nonEmpty, "run as if started in this folder")
}

func (o *options) fileFlags() []flag {
	return []flag{
		listFlag("--config-files", "FILE", &o.overrides.Masters, nonEmpty, "master files (default configs/*-master.yaml)"),
		valueFlag("--runner-config", "FILE", &o.overrides.Runners, nonEmpty, "runners file (default configs/runners.yaml)"),
	}
}

func (o *options) floorFlag() flag {
	return valueFlag("--min-eval-conc", "N", &o.overrides.MinEvalConc, atLeast(1), "eval floor (default 16; 1 turns it off)")
}

// sweepFlags are those that full-sweep and test-config share.
func (o *options) sweepFlags() []flag {
	scenarios := list.Strings(matrix.Scenarios())
	return append(abbreviable(append([]flag{
		listFlag("--scenario-type", "NAME", &o.selection.Scenarios, oneOf[matrix.Scenario](scenarios...), strings.Join(scenarios, ", ")),
		listFlag("--seq-lens", "NAME", &o.selection.SeqLens, anyText, "such as 1k1k, 8k1k; agentic rows stay"),
		valueFlag("--runner-node-filter", "TEXT", &o.selection.NodeFilter, anyText, "run on each node whose name has this text"),
		switchFlag("--no-evals", &o.noEvals, "benchmarks only"),
		switchFlag("--evals-only", &o.plan.EvalsOnly, "the selected evals, and no benchmarks"),
		switchFlag("--all-evals", &o.plan.AllEvals, "every eval, and no benchmarks"),
	}, o.fileFlags()...)...),
		switchFlag("--trim-conc", &o.plan.TrimConc, "each recipe at its lowest concurrency only"),
		switchFlag("--smoke", &o.smoke, "one benchmark of each recipe, and one eval of each that has any"),
		o.floorFlag())
}

func (o *options) fullSweepFlags() []flag {
	s := &o.selection
	return append(abbreviable(
		listFlag("--model-prefix", "TEXT", &s.KeyPrefixes, anyText, "configs whose key starts so"),
		listFlag("--precision", "NAME", &s.Precisions, anyText, "configs of these precisions"),
		listFlag("--framework", "NAME", &s.Frameworks, anyText, "configs of these frameworks"),
		listFlag("--runner-type", "LABEL", &s.Runners, anyText, "configs on these runners"),
		switchFlag("--single-node", &s.SingleNode, "single-node configs"),
		switchFlag("--multi-node", &s.MultiNode, "multi-node configs"),
		valueFlag("--step-size", "N", &s.Step, atLeast(2), "factor within a range (default 2)"),
		valueFlag("--min-conc", "N", &o.minConc, optionalInteger, "least concurrency"),
		valueFlag("--max-conc", "N", &o.maxConc, optionalInteger, "greatest concurrency"),
		valueFlag("--max-tp", "N", &o.maxTP, optionalInteger, "drop single-node fixed items with a higher tp"),
		valueFlag("--max-ep", "N", &o.maxEP, optionalInteger, "lower the ep of single-node fixed items to this"),
	), o.sweepFlags()...)
}

func (o *options) testConfigFlags() []flag {
	return slices.Concat(abbreviable(
		listFlag("--config-keys", "KEY", &o.selection.Keys, anyText, "keys or patterns, in order (required)"),
		listFlag("--conc", "N", &o.selection.Concs, integer, "keep only these concurrencies"),
	), []flag{
		listFlag("--exp-names", "NAME", &o.selection.ExpNames, anyText, "keep only these rows; each name must match one"),
	}, o.sweepFlags())
}

// changeFlags say which change to read.
func (o *options) changeFlags() []flag {
	return slices.Concat(abbreviable(
		valueFlag("--base-ref", "REF", &o.baseRef, nonEmpty, "before (default: the fork from the default branch)"),
		valueFlag("--head-ref", "REF", &o.headRef, nonEmpty, "after (default: the working tree)"),
		valueFlag("--changelog-file", "FILE", &o.overrides.Changelog, nonEmpty, "changelog (default perf-changelog.yaml)"),
	), o.fileFlags(), []flag{
		switchFlag("--allow-removed", &o.allowRemoved, "only warn of a removed or edited old entry"),
		o.floorFlag(),
	})
}

// editFlags are for a change whose head is the working tree.
func (o *options) editFlags(own ...flag) []flag {
	number := valueFlag("--pr-number", "N", &o.prNumber, atLeast(0), "the pull request, for links that would end in XXX")
	change := slices.DeleteFunc(o.changeFlags(), func(f flag) bool { return f.name == "--head-ref" })
	return slices.Concat(own, []flag{number}, change, []flag{o.chdirFlag()})
}

func (o *options) newFlags() []flag {
	e := &o.entry
	line := func(values []string) error {
		text, err := nonEmpty(values[0])
		e.Description = append(e.Description, text)
		return err
	}
	// The first name may be one that the settings add. Keys may follow the names.
	scenarios := func(values []string) error {
		for i, v := range values {
			if i == 0 || slices.Contains(matrix.Scenarios(), matrix.Scenario(v)) {
				e.Scenarios = append(e.Scenarios, matrix.Scenario(v))
			} else {
				e.ConfigKeys = append(e.ConfigKeys, v)
			}
		}
		return nil
	}
	return o.editFlags(
		flag{name: "-m", value: "TEXT", help: "a line of the description; repeat it for more (required)", set: line, verbatim: true},
		flag{name: "--scenario-type", value: "NAME...", help: "only these scenarios", set: scenarios},
		switchFlag("--evals-only", &e.EvalsOnly, "the selected evals, and no benchmarks"),
		switchFlag("--all-evals", &e.AllEvals, "every eval, and no benchmarks"),
		switchFlag("--no-evals", &e.NoEvals, "benchmarks only"),
		switchFlag("--append-only", &e.AppendOnly, "benchmarks of the added points only"),
		valueFlag("--eval-min-prefill-ep", "N", &e.EvalMinPrefillEP, atLeast(1), "no multi-node eval with a lower prefill ep"),
		o.fullFlag(),
	)
}

func (o *options) fixFlags() []flag {
	return slices.DeleteFunc(o.editFlags(), func(f flag) bool { return f.name == "--allow-removed" || f.name == "--min-eval-conc" })
}

func (o *options) planFlags() []flag {
	return append(o.changeFlags(), abbreviable(
		switchFlag("--trim-conc", &o.plan.TrimConc, "benchmark each recipe at its lowest concurrency only"),
		switchFlag("--evals-only", &o.plan.EvalsOnly, "no benchmarks"),
		switchFlag("--all-evals", &o.plan.AllEvals, "every eval; benchmarks stay"),
	)...)
}

func (o *options) planCommandFlags() []flag {
	return slices.Concat(o.planFlags(), []flag{
		valueFlag("--fingerprint-command", "TEXT", &o.fingerprintCommand, commandLine, "the launcher's program that gives each benchmark its recipe-fingerprint"),
		switchFlag("--allow-empty", &o.allowEmpty, "plan no jobs, and not fail, if there is no new entry"),
		switchFlag("--metadata", &o.metadata, "add a changelog-metadata line to github-output or shards"),
	}, o.outputFlags())
}

func (o *options) checkFlags() []flag {
	return append(o.planFlags(),
		switchFlag("--all", &o.all, "cover every config and old entry too"),
		switchFlag("--strict", &o.strict, "exit 1 on a warning too"),
		valueFlag("--pr-number", "N", &o.prNumber, atLeast(0), "the pull request that new entries must link to"),
		o.formatFlag("text (default), json, markdown, github", "text", "json", "markdown", "github"),
		o.fullFlag(),
		o.chdirFlag(),
	)
}

func (o *options) explainFlags() []flag {
	return append(o.planFlags(), o.formatFlag("text (default), json", "text", "json"), o.chdirFlag())
}

func (o *options) diffFlags() []flag {
	return append(o.changeFlags(),
		switchFlag("--merge-base", &o.mergeBase, "compare with where the head left --base-ref"),
		o.formatFlag("text (default), json, markdown", "text", "json", "markdown"),
		o.fullFlag(),
		o.chdirFlag(),
	)
}

func (o *options) storedPlanFlag() flag {
	return valueFlag("--plan", "FILE", &o.storedPlan, nonEmpty, "the jobs as they were printed, or a folder of shards (required)")
}

func (o *options) verifyFlags() []flag {
	return []flag{
		o.storedPlanFlag(),
		switchFlag("--strict", &o.strict, "exit 1 on an unexpected result too"),
		o.formatFlag("summary (default on a terminal), json (default elsewhere), markdown", "summary", "json", "markdown"),
		o.fullFlag(),
		o.chdirFlag(),
	}
}

func (o *options) fullFlag() flag {
	return switchFlag("--full", &o.full, "cut no list of a report short")
}

func (o *options) formatFlag(help string, choices ...string) flag {
	return valueFlag("--format", "NAME", &o.format, oneOf[string](choices...), help)
}

func (o *options) priorityFlags() []flag {
	return []flag{
		valueFlag("--policy", "FILE", &o.policy, nonEmpty, "priority policy (default configs/ci-priority.yaml)"),
		valueFlag("--event-name", "NAME", &o.event, anyText, "the event that started the run, such as push"),
		valueFlag("--labels-json", "JSON", &o.labelsJSON, anyText, "the pull request's labels, as a list"),
		valueFlag("--criteria-json", "JSON", &o.criteriaJSON, anyText, "count only these adjustments, as a list"),
		valueFlag("--queue-namespace", "TEXT", &o.namespace, anyText, "keeps queue tokens of runs apart (default local)"),
		valueFlag("--pr-number", "N", &o.prNumber, atLeast(0), "the pull request, for skip-queue-pr"),
	}
}

// outputFlags say how jobs are printed.
func (o *options) outputFlags() []flag {
	flags := []flag{
		o.formatFlag("summary (default on a terminal), json (default elsewhere), jobs, markdown, github-output, shards",
			"summary", "json", "jobs", "markdown", "github-output", "shards"),
		o.fullFlag(),
		valueFlag("--out", "DIR", &o.out, nonEmpty, "the folder for --format shards"),
		valueFlag("--save-plan", "FILE", &o.savePlan, nonEmpty, "also write the JSON here, for verify"),
		switchFlag("--canary", &o.canary, "move one cheap benchmark to canary-config"),
		switchFlag("--priority", &o.priority, "add priorities; any of the next six flags does too"),
	}
	for _, f := range o.priorityFlags() {
		set := f.set
		f.set = func(values []string) error { o.priority = true; return set(values) }
		flags = append(flags, f)
	}
	return append(flags, o.chdirFlag())
}
