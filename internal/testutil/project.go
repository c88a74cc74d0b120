package testutil

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/matrix"
)

// A Project is a generated project, not yet written out.
type Project []Config

// A Config is a generated config. Its setups differ from all others'.
type Config struct {
	Key            string
	Multi          bool
	Sized          bool   // it states gpus-per-worker, which puts the project in the recipe layout
	Fixed, Agentic []Item // a scenario with no items is left out
}

// An Item is a generated search-space item.
type Item struct {
	TP   int
	Conc []int
}

// Projects generates small projects.
func Projects() *rapid.Generator[Project] {
	item := rapid.Custom(func(t *rapid.T) Item {
		return Item{TP: pick(t, "tp", 2, 4, 8), Conc: rapid.SliceOfN(concs(), 1, 4).Draw(t, "conc")}
	})
	return rapid.Custom(func(t *rapid.T) Project {
		p := make(Project, rapid.IntRange(1, 4).Draw(t, "configs"))
		for i := range p {
			c := Config{Key: fmt.Sprint("config-", i), Multi: rapid.Bool().Draw(t, "multi")}
			c.Fixed = rapid.SliceOfN(item, 0, 3).Draw(t, "fixed")
			c.Agentic = rapid.SliceOfN(item, max(0, 1-len(c.Fixed)), 2).Draw(t, "agentic")
			p[i] = c
		}
		return p
	})
}

// SizedProjects is [Projects] in which some configs are sized, and the first always is.
func SizedProjects() *rapid.Generator[Project] {
	return rapid.Custom(func(t *rapid.T) Project {
		p := Projects().Draw(t, "project")
		for i := range p {
			p[i].Sized = i == 0 || rapid.Bool().Draw(t, "sized")
		}
		return p
	})
}

// Grown returns the project with more concurrencies in some items.
func (p Project) Grown(t *rapid.T) Project {
	grow := func(items []Item) []Item {
		items = slices.Clone(items)
		for i := range items {
			items[i].Conc = slices.Concat(items[i].Conc, rapid.SliceOfN(concs(), 0, 2).Draw(t, "more"))
		}
		return items
	}
	p = slices.Clone(p)
	for i := range p {
		p[i].Fixed = grow(p[i].Fixed)
		p[i].Agentic = grow(p[i].Agentic)
	}
	return p
}

// Entries generates entries for the project, which often overlap. None is append-only.
func (p Project) Entries() *rapid.Generator[[]changelog.Entry] {
	patterns := []string{"*", "config-*"}
	for _, c := range p {
		patterns = append(patterns, c.Key)
	}
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) changelog.Entry {
		flag := pick(t, "flag", "", "", "evals-only", "all-evals", "no-evals")
		fixed := []matrix.Scenario{matrix.FixedSeqLen}
		agentic := []matrix.Scenario{matrix.AgenticCoding}
		return changelog.Entry{
			ConfigKeys: rapid.SliceOfN(rapid.SampledFrom(patterns), 1, 3).Draw(t, "keys"),
			Scenarios:  pick(t, "scenarios", nil, fixed, agentic),
			EvalsOnly:  flag == "evals-only",
			AllEvals:   flag == "all-evals",
			NoEvals:    flag == "no-evals",
		}
	}), 0, 4)
}

// Files writes the project out, with no changelog.
func (p Project) Files(style Style) Files {
	var master mapping
	for _, c := range p {
		master = append(master, pair{c.Key, c.node()})
	}
	runners := mapping{{"labels", mapping{{"cluster:east", list{plain("east_0"), plain("east_1")}}}}}
	if slices.ContainsFunc(p, func(c Config) bool { return c.Sized }) {
		runners = append(runners, pair{"clusters", mapping{{"east", mapping{{"gpus-per-node", plain(8)}}}}})
	}
	return Files{AMD: style(master), Runners: style(runners)}
}

func (c Config) node() node {
	var scenarios mapping
	if len(c.Fixed) > 0 {
		block := mapping{{"isl", plain(8192)}, {"osl", plain(1024)}, {"search-space", c.space(c.Fixed, nil)}}
		scenarios = append(scenarios, pair{"fixed-seq-len", list{block}})
	}
	if len(c.Agentic) > 0 {
		space := c.space(c.Agentic, mapping{{"kv-offloading", plain("none")}})
		scenarios = append(scenarios, pair{"agentic-coding", list{mapping{{"search-space", space}}}})
	}
	return mapping{
		{"image", plain("registry.example/" + c.Key + ":v1.10")},
		{"model", plain("example/Heron 70B")},
		{"model-prefix", plain("heron")},
		{"precision", plain("fp8")},
		{"framework", plain("vllm")},
		{"runner", plain("cluster:east")},
		{"multinode", plain(c.Multi)},
		{"scenarios", scenarios},
	}
}

// space writes the items of a search space, each with more fields.
func (c Config) space(items []Item, more mapping) list {
	var space list
	for _, item := range items {
		var concs list
		for _, conc := range item.Conc {
			concs = append(concs, plain(conc))
		}
		fields := c.size(item)
		if c.Multi {
			worker := c.worker(item)
			fields = mapping{{"prefill", worker}, {"decode", worker}}
		}
		space = append(space, slices.Concat(fields, mapping{{"conc-list", scalar(concs.flow())}}, more))
	}
	return space
}

func (c Config) size(item Item) mapping {
	if c.Sized {
		return mapping{{"tp", plain(item.TP)}, {"gpus-per-worker", plain(item.TP)}}
	}
	return mapping{{"tp", plain(item.TP)}}
}

func (c Config) worker(item Item) mapping {
	const setting = `"CONFIG_FILE=recipes/heron/8k1k/%s/prefill-tp%d-decode-tp%[2]d-batch64-eplb0-mtp3.yaml"`
	return slices.Concat(mapping{{"num-worker", plain(1)}}, c.size(item), mapping{
		{"ep", plain(1)},
		{"dp-attn", plain("no")},
		{"additional-settings", list{plain(fmt.Sprintf(setting, c.Key, item.TP))}},
	})
}
