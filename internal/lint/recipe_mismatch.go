package lint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/launcher"
	"github.com/sweepplan/sweepplan/internal/recipe"
	"github.com/sweepplan/sweepplan/matrix"
)

func recipeMismatch(in Input) diag.List {
	return eachItem(in, func(it *matrix.Item, report reporter) {
		for _, use := range launcher.ConfigFiles(it) {
			if v, ok := in.Files.Recipes().Variant(use.Ref); ok {
				compareConfigFile(v.Node, &it.Row, func(cause string, at recipe.Node, message, hint string) {
					report(cause, warning(use.Pos(), message, hint+"; the recipe says so at "+at.Pos().String()))
				})
			}
		}
		if v, ok := in.Recipes.Variant(it.Row.SRTRecipe); ok && it.Row.Kind.IsMultiNode() {
			compareSRTRecipe(v, it, report)
		}
	})
}

func compareConfigFile(r recipe.Node, row *matrix.Row, report func(cause string, at recipe.Node, message, hint string)) {
	const correct = "correct one of the two"
	if container := r.Get("model", "container"); strings.Contains(container.Text(), ":") && plainImage(container.Text()) != plainImage(row.Image) {
		report("image", container, "the recipe runs "+english.Quote(container.Text())+", but the results are filed under "+english.Quote(row.Image), correct)
	}
	fixed, gpus := row.Kind.Scenario() == matrix.FixedSeqLen, row.GPUs()
	if at := r.Get("benchmark", "concurrencies"); fixed {
		stated, planned := numbers(at), slices.Compact(slices.Sorted(slices.Values(row.Conc)))
		if len(stated) > 0 && !slices.Equal(stated, planned) && !slices.Equal(stated[len(stated)-1:], planned) {
			report("conc", at, "the recipe measures concurrency "+english.Ints(stated)+", but the item lists "+english.Ints(planned), correct)
		}
	} else {
		// An agentic result is divided by the plain count.
		gpus = 0
		for _, w := range row.Workers() {
			gpus += w.GPUs()
		}
	}
	if stated := statedGPUs(r.Get("resources")); stated > 0 && stated != int64(gpus) {
		report("gpus", r.Get("resources"), fmt.Sprintf("the recipe takes %d GPUs, but the item's workers have %d", stated, gpus), correct)
	}
	if !fixed && row.KVOffloadBackend == (matrix.Component{}) {
		if at, ok := findOffloading(r.Get("backend")); ok {
			report("offloading", at, "the recipe offloads its KV cache, but the item does not say so", "set kv-offloading: dram, or turn that off")
		}
	}
}

func plainImage(image string) string {
	return strings.TrimPrefix(strings.ReplaceAll(image, "#", "/"), "docker.io/")
}

// numbers returns those of a list, or of text such as "4x8", sorted and each once.
func numbers(n recipe.Node) (all []int) {
	for _, item := range append(n.List(), n) {
		for _, digits := range strings.FieldsFunc(item.Text(), func(r rune) bool { return r < '0' || r > '9' }) {
			if number, err := strconv.Atoi(digits); err == nil {
				all = append(all, number)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// statedGPUs returns 0 unless the resources say how many GPUs each of their roles takes.
func statedGPUs(resources recipe.Node) (sum int64) {
	for _, role := range []string{"prefill", "decode", "agg"} {
		units, each := resources.Get(role+"_workers"), resources.Get("gpus_per_"+role)
		if !each.IsSet() {
			units, each = resources.Get(role+"_nodes"), resources.Get("gpus_per_node")
		}
		n, ok := units.Count()
		gpus, known := each.Count()
		if units.IsSet() && !(ok && known) {
			return 0
		}
		sum += int64(n) * int64(gpus)
	}
	return sum
}

func findOffloading(n recipe.Node) (at recipe.Node, found bool) {
	children := n.List()
	for key, child := range n.Pairs() {
		if key == "host_cache_size" && child.IsPositive() || key == "enable-hierarchical-cache" && child.Is(true) {
			return child, true
		}
		children = append(children, child)
	}
	for i := 0; i < len(children) && !found; i++ {
		at, found = findOffloading(children[i])
	}
	return at, found
}

// compareSRTRecipe leaves out the image and concurrency, which the launcher fills in.
func compareSRTRecipe(v recipe.Variant, it *matrix.Item, report reporter) {
	row, hasHardware := &it.Row, false
	says := func(at recipe.Node) string {
		return "correct one of the two; the recipe says so at " + at.Pos().String()
	}
	for _, w := range row.Workers() {
		hasHardware = hasHardware || w.Hardware != ""
		inRecipe := w.Name
		if row.NodeCount > 0 { // one worker stands for both
			inRecipe = map[string]string{"prefill": "agg"}[w.Name]
		}
		at := v.Get("roles", inRecipe, "workers")
		if workers, ok := at.Count(); ok && workers != w.NumWorker {
			report("workers", warning(it.FieldPos(w.Name, "num-worker"), fmt.Sprintf("num-worker is %d, but the recipe starts %s for %s", w.NumWorker, english.Count(workers, "worker"), inRecipe), says(at)))
		}
	}
	if at, hardware := v.Get("resources", "gpu_type"), launcher.Hardware(row.Runner); at.Text() != "" && !strings.EqualFold(at.Text(), hardware) && !hasHardware {
		report("gpu_type", warning(it.FieldPos("srt-recipe"), "the recipe is for "+english.Quote(at.Text())+", but the runner has "+english.Quote(hardware), says(at)))
	}
	if nodes, _ := v.NodeCount(); row.NodeCount > 0 && row.NodeCount < nodes {
		report("num-nodes", warning(it.FieldPos("num-nodes"), fmt.Sprintf("num-nodes is %d, but the recipe takes %d", row.NodeCount, nodes), says(v.Get("roles"))))
	}
}
