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

// recipeMismatch finds the items that their recipe contradicts.
func recipeMismatch(in *Input) diag.List {
	return eachItem(in, func(it *Item, report reporter) {
		for _, use := range launcher.ConfigFiles(&it.Row) {
			compareConfigFile(in.head.Files.Recipes(), use, it, report)
		}
		variant, ok := in.head.valid.Recipes().Variant(it.SRTRecipe)
		if ok && it.Row.Kind.IsMultiNode() {
			compareSRTRecipe(variant, it, report)
		}
	})
}

// A mismatch is a value of a recipe that contradicts an item.
type mismatch struct {
	value   recipe.Node
	message string
	remedy  string
}

// contradiction returns a mismatch in which either side may be the wrong one.
func contradiction(value recipe.Node, format string, args ...any) *mismatch {
	return &mismatch{value: value, message: fmt.Sprintf(format, args...), remedy: "correct one of the two"}
}

func (m mismatch) at(pos diag.Pos) diag.Diagnostic {
	return warning(pos, m.message, m.remedy+"; the recipe says so at "+m.value.Pos().String())
}

// configFileChecks compare a CONFIG_FILE recipe with an item's row. Each returns
// nil if the two agree, or if the recipe says nothing.
var configFileChecks = []struct {
	cause    string
	scenario matrix.Scenario // of the items that it applies to; empty for all
	compare  func(r recipe.Node, row *matrix.Row) *mismatch
}{
	{cause: "image", compare: otherImage},
	{cause: "concurrency", scenario: matrix.FixedSeqLen, compare: otherConcurrencies},
	{cause: "gpus", compare: otherGPUs},
	{cause: "offloading", scenario: matrix.AgenticCoding, compare: unstatedOffloading},
	{cause: "length", scenario: matrix.FixedSeqLen, compare: otherLength},
	{cause: "dp-attn", scenario: matrix.FixedSeqLen, compare: otherDPAttention},
	{cause: "ep", scenario: matrix.FixedSeqLen, compare: otherEP},
}

func compareConfigFile(recipes *recipe.Cache, use launcher.ConfigFile, it *Item, report reporter) {
	variant, ok := recipes.Variant(use.Ref)
	if !ok {
		return
	}
	_, selector := recipe.Split(use.Ref)
	if selector == "" && recipes.File(use.File).HasOverrides() {
		report("selector", warning(it.FieldPos(use.Field()...),
			"the recipe is a bundle with override blocks, and CONFIG_FILE does not say which variant to run",
			"add a selector after the file's name, such as :base, :override_NAME or :zip_override_NAME[0]"))
	}
	for _, check := range configFileChecks {
		if check.scenario != "" && check.scenario != it.Row.Kind.Scenario() {
			continue
		}
		if m := check.compare(variant.Node, &it.Row); m != nil {
			report(check.cause, m.at(it.FieldPos(use.Field()...)))
		}
	}
}

func otherImage(r recipe.Node, row *matrix.Row) *mismatch {
	container := r.Get("model", "container")
	image := container.Text()
	// Without a colon it is an alias, which only the cluster can resolve.
	if !strings.Contains(image, ":") || plainImage(image) == plainImage(row.Image) {
		return nil
	}
	return contradiction(container, "the recipe runs %s, but the results are filed under %s",
		english.Quote(image), english.Quote(row.Image))
}

// plainImage returns one spelling for the several that name the same image.
func plainImage(image string) string {
	return strings.TrimPrefix(strings.ReplaceAll(image, "#", "/"), "docker.io/")
}

func otherConcurrencies(r recipe.Node, row *matrix.Row) *mismatch {
	value := r.Get("benchmark", "concurrencies")
	stated := numbersIn(value)
	if len(stated) == 0 {
		return nil
	}
	listed := slices.Compact(slices.Sorted(slices.Values(row.Conc)))
	if slices.Equal(listed, stated) || slices.Equal(listed, []int{slices.Max(stated)}) {
		return nil
	}
	return contradiction(value, "the recipe measures concurrency %s, but the item lists %s",
		english.Ints(stated), english.Ints(listed))
}

// numbersIn returns the numbers in a list, or in text such as "4x8", sorted and
// each once.
func numbersIn(value recipe.Node) []int {
	isSeparator := func(r rune) bool { return r < '0' || r > '9' }
	var numbers []int
	for _, part := range append(value.List(), value) {
		for _, digits := range strings.FieldsFunc(part.Text(), isSeparator) {
			if number, err := strconv.Atoi(digits); err == nil {
				numbers = append(numbers, number)
			}
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

func otherGPUs(r recipe.Node, row *matrix.Row) *mismatch {
	gpus := row.GPUs()
	if row.Kind.Scenario() == matrix.AgenticCoding {
		// An agentic result is divided by the plain count, however far the experts spread.
		gpus = row.Prefill.GPUs() + row.Decode.GPUs()
	}
	resources := r.Get("resources")
	stated := statedGPUs(resources)
	if stated == 0 || stated == int64(gpus) {
		return nil
	}
	return contradiction(resources, "the recipe takes %s, but the item's workers have %d",
		english.Count(int(stated), "GPU"), gpus)
}

// statedGPUs returns 0 unless the resources say how many GPUs each of their roles takes.
func statedGPUs(resources recipe.Node) int64 {
	var sum int64
	for _, role := range []string{"prefill", "decode", "agg"} {
		units := resources.Get(role + "_workers")
		size := resources.Get("gpus_per_" + role)
		if !size.IsSet() {
			units = resources.Get(role + "_nodes")
			size = resources.Get("gpus_per_node")
		}
		if !units.IsSet() {
			continue
		}
		count, hasCount := units.Count()
		gpus, hasSize := size.Count()
		if !hasCount || !hasSize {
			return 0
		}
		sum += int64(count) * int64(gpus)
	}
	return sum
}

func unstatedOffloading(r recipe.Node, row *matrix.Row) *mismatch {
	if row.KVOffloadBackend != (matrix.Component{}) {
		return nil
	}
	value, found := findOffloading("backend", r.Get("backend"))
	if !found {
		return nil
	}
	return &mismatch{
		value:   value,
		message: "the recipe offloads its KV cache, but the item does not say so",
		remedy:  "set kv-offloading: dram, or turn that off",
	}
}

// offloadingConnectors are the connectors of vLLM that offload the KV cache, and
// do not just transfer it.
var offloadingConnectors = []string{"MooncakeStoreConnector", "SimpleCPUOffloadConnector", "OffloadingConnector"}

// findOffloading returns the first value at or below a key that turns offloading on.
func findOffloading(key string, value recipe.Node) (recipe.Node, bool) {
	isNamed := func(connector string) bool { return strings.Contains(value.Text(), connector) }
	switch {
	case key == "host_cache_size" && value.IsPositive(),
		key == "enable-hierarchical-cache" && value.Is(true),
		slices.ContainsFunc(offloadingConnectors, isNamed):
		return value, true
	}
	for key, child := range value.Pairs() {
		if found, ok := findOffloading(key, child); ok {
			return found, true
		}
	}
	for _, child := range value.List() {
		if found, ok := findOffloading("", child); ok {
			return found, true
		}
	}
	return recipe.Node{}, false
}

func otherLength(r recipe.Node, row *matrix.Row) *mismatch {
	lengths := []struct {
		name    string
		ofBlock int
	}{
		{name: "isl", ofBlock: row.SeqLen.ISL},
		{name: "osl", ofBlock: row.SeqLen.OSL},
	}
	for _, length := range lengths {
		value := r.Get("benchmark", length.name)
		stated, ok := value.Count()
		if ok && stated != length.ofBlock {
			return contradiction(value, "the recipe measures %s %d, but the block says %d",
				length.name, stated, length.ofBlock)
		}
	}
	return nil
}

func otherDPAttention(r recipe.Node, row *matrix.Row) *mismatch {
	for _, option := range engineOptions(r, row, "enable-attention-dp", "enable-dp-attention") {
		worker := option.worker
		opposite := !worker.DPAttn
		stated, err := strconv.ParseBool(option.value.Text()) // It may be quoted, or 0 or 1.
		if option.value.Is(opposite) || err == nil && stated == opposite {
			return contradiction(option.value,
				"the recipe sets DP attention to %t for %s, but the item's dp-attn is %t",
				opposite, worker.Name, worker.DPAttn)
		}
	}
	return nil
}

func otherEP(r recipe.Node, row *matrix.Row) *mismatch {
	for _, option := range engineOptions(r, row, "moe-expert-parallel-size", "expert-parallel-size", "ep-size") {
		worker := option.worker
		stated, ok := option.value.Count()
		if ok && stated != worker.EP {
			return contradiction(option.value,
				"the recipe sets expert parallelism to %d for %s, but the item's ep is %d",
				stated, worker.Name, worker.EP)
		}
	}
	return nil
}

// An engineOption is a value that a recipe gives the inference engine of a worker.
type engineOption struct {
	worker matrix.Role
	value  recipe.Node
}

// engineBlocks are the blocks of an engine's options that apply to each worker.
var engineBlocks = map[string][]string{
	"prefill": {"prefill", "aggregated"},
	"decode":  {"decode"},
}

// engineOptions returns the options with one of these names, for the workers
// that have replicas. A recipe may write "_" for "-" in a name.
func engineOptions(r recipe.Node, row *matrix.Row, names ...string) []engineOption {
	var options []engineOption
	for _, worker := range row.Workers() {
		if worker.NumWorker == 0 {
			continue
		}
		for _, engine := range []string{"vllm_config", "sglang_config", "trtllm_config"} {
			for _, block := range engineBlocks[worker.Name] {
				for name, value := range r.Get("backend", engine, block).Pairs() {
					if slices.Contains(names, strings.ReplaceAll(name, "_", "-")) {
						options = append(options, engineOption{worker: worker, value: value})
					}
				}
			}
		}
	}
	return options
}

// compareSRTRecipe leaves out the image and concurrency, which the launcher fills in.
func compareSRTRecipe(variant recipe.Variant, it *Item, report reporter) {
	row := &it.Row
	workers := row.Workers()
	if it.Aggregated {
		workers = workers[:1] // the decode worker is a copy of the one that is written
	}
	for _, worker := range workers {
		role := worker.Name
		if it.Aggregated {
			role = "agg"
		}
		value := variant.Get("roles", role, "workers")
		stated, ok := value.Count()
		if ok && stated != worker.NumWorker {
			m := contradiction(value, "num-worker is %d, but the recipe starts %s for %s",
				worker.NumWorker, english.Count(stated, "worker"), role)
			report("workers", m.at(it.FieldPos(worker.Name, "num-worker")))
		}
	}

	gpuType := variant.Get("resources", "gpu_type")
	if gpuType.Text() != "" && !strings.EqualFold(gpuType.Text(), row.Hardware()) && row.Prefill.Hardware == "" {
		m := contradiction(gpuType, "the recipe is for %s, but the runner has %s",
			english.Quote(gpuType.Text()), english.Quote(row.Hardware()))
		report("gpu_type", m.at(it.FieldPos("srt-recipe")))
	}

	nodes, _ := variant.NodeCount() // expanding the item reports what is wrong with the count
	if it.NumNodes > 0 && it.NumNodes < nodes {
		m := contradiction(variant.Get("roles"), "num-nodes is %d, but the recipe takes %d", it.NumNodes, nodes)
		report("num-nodes", m.at(it.FieldPos("num-nodes")))
	}
}
