package testutil

import (
	"fmt"
	"strings"
)

// Large returns a project of scale times real size. At scale 1 it has 200
// configs, about 380 KB of masters, 1,800 rows and 770 changelog entries.
func Large(scale int) Files {
	p := make(Project, 200*scale)
	for i := range p {
		c := Config{Key: fmt.Sprintf("heron-fp8-east-vllm-%d", i), Multi: i%5 < 2}
		if c.Multi {
			for tp := 1; tp <= 6; tp++ {
				c.Fixed = append(c.Fixed, Item{TP: tp, Conc: []int{32, 64}})
			}
			c.Agentic = []Item{{TP: 8, Conc: []int{4, 8, 16}}}
		} else {
			c.Fixed = []Item{{TP: 4, Conc: []int{4, 16, 64}}, {TP: 8, Conc: []int{16, 256}}}
			c.Agentic = []Item{{TP: 8, Conc: []int{1, 2, 4, 8}}}
		}
		p[i] = c
	}
	entries := make([]string, 770*scale)
	for i := range entries {
		entries[i] = Entry(p[i%len(p)].Key, fmt.Sprintf("Change %d: %0380d", i, 0))
	}
	return p.Files(Block).Adding(entries...)
}

// LargeRecipes is [Large] in the recipe layout. At scale 1 its items name 469
// recipe files of about 1.9 MB in all.
func LargeRecipes(scale int) Files {
	files := Large(scale)
	files[Runners] += "clusters:\n  east: { gpus-per-node: 8 }\n"
	var settings strings.Builder
	for i := range 60 {
		fmt.Fprintf(&settings, "        engine-option-%d: %d\n", i, 4096*i)
	}
	role := "      nodes: 1\n      env: { NCCL_DEBUG: 'WARN', TIMEOUT: '1800' }\n      args:\n" + settings.String()
	const override = "override_wide:\n  roles:\n    decode: { nodes: 2 }\n"
	recipe := "schema: 2\nbase:\n  roles:\n    prefill:\n" + role + "    decode:\n" + role + override

	master := strings.ReplaceAll(files[AMD], "CONFIG_FILE", "WARMUP_FILE")
	var out strings.Builder
	var dir string // of the config that is being written
	filesIn := map[string]int{"multi_node": 300 * scale, "single_node": 169 * scale}
	mentions := map[string]int{}
	for _, line := range strings.SplitAfter(master, "\n") {
		out.WriteString(line)
		if multi, ok := strings.CutPrefix(line, "  multinode: "); ok {
			dir = map[string]string{"true\n": "multi_node", "false\n": "single_node"}[multi]
			out.WriteString("  srt-recipe-dir: heron\n")
		} else if indent, _, ok := strings.Cut(line, "conc-list:"); ok {
			name := fmt.Sprint(mentions[dir]%filesIn[dir], ".yaml")
			mentions[dir]++
			files["benchmarks/"+dir+"/srt-slurm-recipes/heron/"+name] = "name: " + name + "\n" + recipe
			out.WriteString(indent + "srt-recipe: " + name + ":override_wide\n")
		}
	}
	files[AMD] = out.String()
	return files
}
