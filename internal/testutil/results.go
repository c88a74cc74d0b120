package testutil

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// Results returns the JSON of a good result for each point of the jobs, in the
// launcher's format. Each differs from every other, even of another call with
// another seed.
func Results(jobs jobsplit.Jobs, seed int) (results []string) {
	for _, job := range jobs {
		for _, conc := range job.Concurrencies() {
			results = append(results, result(job, conc, fmt.Sprint(seed, "-", len(results))))
		}
	}
	return results
}

func result(job jobsplit.Job, conc int, id string) string {
	row := &job.Row
	text := fmt.Sprintf(`{"id":%q,"conc":%d,"hw":%q,"framework":%q,"precision":%q,"spec_decoding":%q,"is_multinode":%t,"isl":%d,"osl":%d`,
		id, conc, strings.ToUpper(row.Runner), row.Framework, row.Precision, cmp.Or(row.SpecDecoding, "none"), row.Kind.IsMultiNode(), row.SeqLen.ISL, row.SeqLen.OSL)
	shape := func(prefix string, p matrix.Parallelism) {
		text += fmt.Sprintf(`,"%stp":%d,"%[1]sep":%[3]d,"%[1]sdp_attention":"%[4]t"`, prefix, p.TP, max(1, p.EP), p.DPAttn)
	}
	shape("", row.Parallelism)
	for _, w := range row.Workers() {
		shape(w.Name+"_", w.Parallelism)
		text += fmt.Sprintf(`,"%s_num_workers":%d`, w.Name, w.NumWorker)
	}
	if job.Bucket.IsEval() {
		return text + fmt.Sprintf(`,"model_prefix":%q,"task":%q,"source":"%s/results.json","score":0.5}`, row.ModelPrefix, cmp.Or(job.Suite.Name, "gsm8k"), id)
	}
	text += fmt.Sprintf(`,"infmax_model_prefix":%q,"image":%q,"recipe_fingerprint":%q`, row.ModelPrefix, row.Image, job.RecipeFingerprint())
	if row.Kind.Scenario() == matrix.AgenticCoding {
		return text + `,"scenario_type":"agentic-coding","num_requests_successful":7}`
	}
	return text + `,"tput_per_gpu":7.5}`
}

// Array returns the JSON of an array, given that of its items.
func Array(items ...string) string { return "[" + strings.Join(items, ",\n") + "]" }
