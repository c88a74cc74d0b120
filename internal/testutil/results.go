package testutil

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// Results returns the JSON of a good result for each point of the jobs, in the
// launcher's format. Each differs from every other, and from those of another seed.
func Results(jobs jobsplit.Jobs, seed int) []string {
	var results []string
	for _, job := range jobs {
		for _, conc := range job.Concurrencies() {
			id := fmt.Sprint(seed, "-", len(results))
			results = append(results, result(job, conc, id))
		}
	}
	return results
}

func result(job jobsplit.Job, conc int, id string) string {
	var members []string
	add := func(name string, value any) {
		members = append(members, fmt.Sprintf("%q:%#v", name, value))
	}
	addParallelism := func(prefix string, p matrix.Parallelism) {
		add(prefix+"tp", p.TP)
		add(prefix+"ep", max(1, p.EP))
		add(prefix+"dp_attention", fmt.Sprint(p.DPAttn))
	}

	row := &job.Row
	add("id", id)
	add("conc", conc)
	add("hw", strings.ToUpper(row.Runner))
	add("framework", row.Framework)
	add("precision", row.Precision)
	add("spec_decoding", cmp.Or(row.SpecDecoding, "none"))
	add("is_multinode", row.Kind.IsMultiNode())
	add("isl", row.SeqLen.ISL)
	add("osl", row.SeqLen.OSL)
	addParallelism("", row.Parallelism)
	for _, worker := range row.Workers() {
		addParallelism(worker.Name+"_", worker.Parallelism)
		add(worker.Name+"_num_workers", worker.NumWorker)
	}

	if job.Bucket.IsEval() {
		add("model_prefix", row.ModelPrefix)
		add("task", cmp.Or(job.Suite.Name, "gsm8k"))
		add("source", id+"/results.json")
		add("score", 0.5)
	} else {
		add("infmax_model_prefix", row.ModelPrefix)
		add("image", row.Image)
		add("recipe_fingerprint", job.RecipeFingerprint())
		if row.Kind.Scenario() == matrix.AgenticCoding {
			add("scenario_type", matrix.AgenticCoding)
			add("num_requests_successful", 7)
		} else {
			add("tput_per_gpu", 7.5)
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

// Array returns the JSON of an array, given that of its items.
func Array(items ...string) string {
	return "[" + strings.Join(items, ",\n") + "]"
}
