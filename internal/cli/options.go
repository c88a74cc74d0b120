package cli

import (
	"slices"

	"github.com/sweepplan/sweepplan"
)

// options holds the flags of every command.
type options struct {
	chdir        string
	overrides    sweepplan.Settings // with paths as they were typed
	baseRef      string
	headRef      string
	allowRemoved bool
	allowEmpty   bool
	format       string
	full         bool
	strict       bool
	prNumber     int
	argsEnv      string

	sweepOptions
	planOptions
	checkOptions
	diffOptions
	outputOptions
	priorityOptions
	verifyOptions
	editOptions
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

func (o *options) fullFlag() flag {
	return switchFlag("--full", &o.full, "cut no list of a report short")
}

func (o *options) formatFlag(help string, choices ...string) flag {
	return valueFlag("--format", "NAME", &o.format, oneOf[string](choices...), help)
}
