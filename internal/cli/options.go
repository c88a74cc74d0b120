package cli

import (
	"slices"

	"github.com/sweepplan/sweepplan"
)

// options holds the flags of every command.
type options struct {
	chdir        string
	overrides    sweepplan.Settings // Its paths are as they were typed.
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
	masters := &o.overrides.Masters
	runners := &o.overrides.Runners
	return []flag{
		listFlag("--config-files", "FILE", masters, nonEmpty, "master files (default configs/*-master.yaml)"),
		valueFlag("--runner-config", "FILE", runners, nonEmpty, "runners file (default configs/runners.yaml)"),
	}
}

func (o *options) floorFlag() flag {
	const help = "eval floor (default 16; 1 turns it off)"
	return valueFlag("--min-eval-conc", "N", &o.overrides.MinEvalConc, atLeast(1), help)
}

// changeFlags say which change to read.
func (o *options) changeFlags() []flag {
	changelog := &o.overrides.Changelog
	revisions := abbreviable(
		valueFlag("--base-ref", "REF", &o.baseRef, nonEmpty, "before (default: the fork from the default branch)"),
		valueFlag("--head-ref", "REF", &o.headRef, nonEmpty, "after (default: the working tree)"),
		valueFlag("--changelog-file", "FILE", changelog, nonEmpty, "changelog (default perf-changelog.yaml)"),
	)
	removed := switchFlag("--allow-removed", &o.allowRemoved, "only warn of a removed or edited old entry")
	return slices.Concat(revisions, o.fileFlags(), []flag{removed, o.floorFlag()})
}

func (o *options) fullFlag() flag {
	return switchFlag("--full", &o.full, "cut no list of a report short")
}

// formatSynonyms are the two names of the report for a terminal. A command lists
// one of them, and takes both.
var formatSynonyms = map[string]string{"text": "summary", "summary": "text"}

func (o *options) formatFlag(help string, choices ...string) flag {
	parse := func(name string) (string, error) {
		if synonym, ok := formatSynonyms[name]; ok && slices.Contains(choices, synonym) {
			return synonym, nil
		}
		return oneOf[string](choices...)(name)
	}
	return valueFlag("--format", "NAME", &o.format, parse, help)
}
