package jobsplit_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// lineRow returns a row whose fingerprint the tests of lines pin.
func lineRow() matrix.Row {
	return matrix.Row{
		Kind:        matrix.SingleNode,
		Config:      "heron-fp8",
		Image:       "registry.example/sglang:v1",
		Model:       "example/Heron",
		ModelPrefix: "heron",
		Precision:   "fp8",
		Framework:   "sglang",
		Runner:      "b200",
		Conc:        []int{64},
		SeqLen:      matrix.SeqLen{ISL: 8192, OSL: 1024},
		Parallelism: matrix.Parallelism{TP: 4},
	}
}

func editedJob(edit func(job *jobsplit.Job)) jobsplit.Job {
	job := jobsplit.Job{Bucket: jobsplit.Single, Row: lineRow()}
	edit(&job)
	return job
}

func makeMultiNode(job *jobsplit.Job) {
	job.Bucket = jobsplit.Multi
	job.Row.Kind = matrix.MultiNode
	job.Row.Conc = []int{4, 16}
	job.Row.Parallelism = matrix.Parallelism{}
	job.Row.Prefill = matrix.Worker{NumWorker: 2, Parallelism: matrix.Parallelism{TP: 1}, DWDPSize: 4}
	job.Row.Decode = matrix.Worker{NumWorker: 1, Parallelism: matrix.Parallelism{TP: 8, EP: 8, DPAttn: true}}
}

// People store these lines, so no want may ever change.
func TestTheLineOfAJob(t *testing.T) {
	tests := []struct {
		name string
		edit func(job *jobsplit.Job)
		want string
	}{{
		name: "a benchmark names its bucket, config, runner, length, parallelism and concurrency",
		edit: func(*jobsplit.Job) {},
		want: "single-node-config heron-fp8 b200 8k1k tp4 conc=64 setup=8dbe17d8421b",
	}, {
		name: "sizes above 1 and speculation are shown",
		edit: func(job *jobsplit.Job) {
			job.Row.Parallelism = matrix.Parallelism{TP: 4, PP: 2, DCPSize: 2, PCPSize: 3, EP: 4, DPAttn: true}
			job.Row.SpecDecoding = "mtp"
		},
		want: "single-node-config heron-fp8 b200 8k1k tp4+pp2+dcp2+pcp3+ep4+dpa spec=mtp conc=64 setup=4b5227ce8944",
	}, {
		name: "defaults that are spelt out change nothing",
		edit: func(job *jobsplit.Job) {
			job.Row.Parallelism = matrix.Parallelism{TP: 4, PP: 1, DCPSize: 1, PCPSize: 1, EP: 1}
			job.Row.SpecDecoding = "none"
			job.Row.Binding.Fingerprint = job.Row.Fingerprint()
		},
		want: "single-node-config heron-fp8 b200 8k1k tp4 conc=64 setup=8dbe17d8421b",
	}, {
		name: "an eval names its suite",
		edit: func(job *jobsplit.Job) { job.Bucket = jobsplit.SingleEvals },
		want: "eval-config heron-fp8 b200 8k1k tp4 conc=64 suite=standard setup=8dbe17d8421b",
	}, {
		name: "an agentic eval shows its offloading, and what runs its suite",
		edit: func(job *jobsplit.Job) {
			job.Bucket = jobsplit.AgenticEvals
			job.Row.Kind = matrix.SingleNodeAgentic
			job.Row.KVOffloadBackend.Name = "native"
			job.Suite = evalselect.Suite{Framework: "vendor", Name: "tools"}
		},
		want: "agentic-eval-config heron-fp8 b200 agentic tp4 offload=native conc=64 " +
			"suite=tools by=vendor setup=83c33579e4d8",
	}, {
		name: "a multi-node row shows both workers and every concurrency",
		edit: makeMultiNode,
		want: "multi-node-config heron-fp8 b200 8k1k prefill=2xtp1+dwdp4 decode=1xtp8+ep8+dpa " +
			"conc=4,16 setup=2608827f11b7",
	}, {
		name: "a multi-node eval shows the one concurrency that it runs at",
		edit: func(job *jobsplit.Job) {
			makeMultiNode(job)
			job.Bucket = jobsplit.MultiEvals
			job.EvalConc = 16
		},
		want: "multi-node-eval-config heron-fp8 b200 8k1k prefill=2xtp1+dwdp4 decode=1xtp8+ep8+dpa " +
			"conc=4,16 eval-conc=16 suite=standard setup=2608827f11b7",
	}, {
		name: "an unknown config is a dash",
		edit: func(job *jobsplit.Job) { job.Row.Config = "" },
		want: "single-node-config - b200 8k1k tp4 conc=64 setup=8dbe17d8421b",
	}, {
		name: "a key can hold no line break or workflow command",
		edit: func(job *jobsplit.Job) { job.Row.Config = "a b\n##[error]é" },
		want: `single-node-config "a b\n\x23\x23[error]\u00e9" b200 8k1k tp4 conc=64 setup=8dbe17d8421b`,
	}, {
		name: "what the launcher adds is part of the hash",
		edit: func(job *jobsplit.Job) {
			job.Row.Binding = matrix.Binding{
				Fingerprint: strings.Repeat("a", 64),
				Fields:      map[string]json.RawMessage{"pool": []byte(`"east"`)},
			}
		},
		want: "single-node-config heron-fp8 b200 8k1k tp4 conc=64 setup=f181646c8c74",
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, editedJob(test.edit).String()); diff != "" {
				t.Errorf("line (-want +got):\n%s", diff)
			}
		})
	}
}

func TestJobsThatDifferNeverShareALine(t *testing.T) {
	edits := map[string]func(job *jobsplit.Job){
		"nothing":        func(*jobsplit.Job) {},
		"image":          func(job *jobsplit.Job) { job.Row.Image += "-rc" },
		"model":          func(job *jobsplit.Job) { job.Row.Model += "-2" },
		"router":         func(job *jobsplit.Job) { job.Row.Router = matrix.Component{Name: "r", Version: "1"} },
		"an extra field": func(job *jobsplit.Job) { job.Row.Extra = map[string]json.RawMessage{"x": []byte("1")} },
		"a bound field": func(job *jobsplit.Job) {
			job.Row.Binding.Fields = map[string]json.RawMessage{"x": []byte("2")}
		},
		"two workers": makeMultiNode,
		"bound nodes": func(job *jobsplit.Job) {
			makeMultiNode(job)
			job.Row.Binding.NodeCount = 3
		},
		"empty settings, which alter the database key": func(job *jobsplit.Job) {
			makeMultiNode(job)
			job.Row.Prefill.AdditionalSettings = []string{}
		},
		"bound fingerprint": func(job *jobsplit.Job) { job.Row.Binding.Fingerprint = strings.Repeat("b", 64) },
		"no key":            func(job *jobsplit.Job) { job.Row.Config = "" },
		"a dash for a key":  func(job *jobsplit.Job) { job.Row.Config = "-" },
		"the standard eval": func(job *jobsplit.Job) { job.Bucket = jobsplit.SingleEvals },
		"a suite called standard": func(job *jobsplit.Job) {
			job.Bucket = jobsplit.SingleEvals
			job.Suite.Name = "standard"
		},
	}
	var jobs jobsplit.Jobs
	var want strings.Builder
	editOf := map[string]string{}
	for name, edit := range edits {
		job := editedJob(edit)
		if other, shared := editOf[job.String()]; shared {
			t.Errorf("%s and %s share the line %v", name, other, job)
		}
		editOf[job.String()] = name
		jobs = append(jobs, job)
		fmt.Fprintln(&want, job)
	}
	if diff := cmp.Diff(want.String(), jobs.String()); diff != "" {
		t.Errorf("the lines of a list are not those of its jobs (-want +got):\n%s", diff)
	}
}

// A plan's benchmark has a key in the results database that leaves out bound fields.
func TestJobsOfOneRowHaveTheirOwnLinesInAList(t *testing.T) {
	reader := jobsplit.Reader{Planned: true}
	testutil.NoError(t, reader.ReadBenchmark([]byte(testutil.JSON(t, lineRow()))))
	read := reader.Jobs()[0]
	read.Row.Binding.Fields = map[string]json.RawMessage{"pool": []byte(`"east"`)}
	planned := jobsplit.Job{Row: read.Row, Bucket: jobsplit.Single, Planned: true}
	swept := jobsplit.Job{Row: read.Row, Bucket: jobsplit.Single}
	want := fmt.Sprintf("%v\n%v\n%v\n", read, planned, swept)
	testutil.Same(t, "lines", jobsplit.Jobs{read, planned, swept}.String(), want)
}

func TestCompare(t *testing.T) {
	benchmark := editedJob(func(*jobsplit.Job) {})
	eval := editedJob(func(job *jobsplit.Job) { job.Bucket = jobsplit.SingleEvals })
	bumped := editedJob(func(job *jobsplit.Job) { job.Row.Image += "-rc" })
	renamed := editedJob(func(job *jobsplit.Job) { job.Row.Config = "heron-2" })
	keyless := editedJob(func(job *jobsplit.Job) { job.Row.Config = "" })
	canary := editedJob(func(job *jobsplit.Job) { job.Bucket = jobsplit.Canary })
	marked := editedJob(func(job *jobsplit.Job) { job.EvalReason = evalselect.Highest })
	type jobs = jobsplit.Jobs
	tests := []struct {
		name           string
		before, after  jobs
		added, removed jobs
	}{
		{name: "order does not count", before: jobs{benchmark, eval}, after: jobs{eval, benchmark}},
		{name: "a lost eval is removed", before: jobs{marked, eval}, after: jobs{benchmark}, removed: jobs{eval}},
		{name: "a repeat is added", before: jobs{benchmark}, after: jobs{benchmark, benchmark}, added: jobs{benchmark}},
		{
			name:   "a new image is both",
			before: jobs{benchmark}, after: jobs{bumped},
			added: jobs{bumped}, removed: jobs{benchmark},
		},
		{
			name:   "so is a new key",
			before: jobs{benchmark}, after: jobs{renamed},
			added: jobs{renamed}, removed: jobs{benchmark},
		},
		{name: "a stored job with no key is compared without", before: jobs{keyless}, after: jobs{renamed}},
		{name: "also if it comes second", before: jobs{renamed}, after: jobs{keyless}},
		{name: "a canary is a benchmark", before: jobs{canary}, after: jobs{benchmark}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			added, removed := jobsplit.Compare(test.before, test.after)
			if diff := cmp.Diff(test.added.String(), added.String()); diff != "" {
				t.Errorf("added (-want +got):\n%s", diff)
			}
			if diff := cmp.Diff(test.removed.String(), removed.String()); diff != "" {
				t.Errorf("removed (-want +got):\n%s", diff)
			}
		})
	}
}

// fieldBinder answers with a field of its own, a node count where one fits, and
// the given fingerprint.
type fieldBinder struct{ fingerprint string }

func (b fieldBinder) Bind(rows jobsplit.Jobs) ([]sweepplan.Answer, error) {
	answers := make([]sweepplan.Answer, len(rows))
	for i := range rows {
		answers[i].Fingerprint = b.fingerprint
		answers[i].Fields = map[string]json.RawMessage{"pool": []byte(`{"zone": "east", "rack": 2}`)}
		if rows[i].Row.Kind.IsMultiNode() {
			answers[i].NodeCount = 9
		}
	}
	return answers, nil
}

func TestStoredJobsKeepTheirLines(t *testing.T) {
	sample := testutil.Sample(t)
	projects := map[string]testutil.Files{
		"scripts":         sample,
		"null settings":   sample.Replace(testutil.NVIDIA, "additional-settings: []", "additional-settings:"),
		"recipes":         testutil.Recipes(t),
		"stated defaults": statingDefaults(testutil.Recipes(t)),
	}
	binders := map[string]sweepplan.Binder{
		"unbound":           nil,
		"bound":             fieldBinder{},
		"bound fingerprint": fieldBinder{fingerprint: strings.Repeat("c", 64)},
	}
	for name, files := range projects {
		for binding, binder := range binders {
			t.Run(name+"/"+binding, func(t *testing.T) {
				project, err := sweepplan.Open(files.FS())
				testutil.NoError(t, err)
				for _, allEvals := range []bool{false, true} {
					entry := changelog.Entry{ConfigKeys: []string{"*"}, AllEvals: allEvals}
					plan, err := project.Plan([]changelog.Entry{entry}, sweepplan.Options{Binder: binder})
					testutil.NoError(t, err)
					var stored sweepplan.Plan
					testutil.NoError(t, json.Unmarshal([]byte(testutil.JSON(t, plan)), &stored))
					expectSameLines(t, plan.Jobs, stored.Jobs)
				}

				options := sweepplan.SweepOptions{Binder: binder}
				sweep, err := project.SweepWith(matrix.Selection{}, jobsplit.Default, options)
				testutil.NoError(t, err)
				var stored sweepplan.Sweep
				testutil.NoError(t, json.Unmarshal([]byte(testutil.JSON(t, sweep)), &stored))
				expectSameLines(t, sweep.Jobs, stored.Jobs)
			})
		}
	}
}

// statingDefaults makes workers state what they would have anyway.
func statingDefaults(files testutil.Files) testutil.Files {
	return files.
		Replace(testutil.NVIDIA, "tp: 16, ep: 16,", "tp: 16, ep: 16, additional-settings: [],").
		Replace(testutil.NVIDIA, "prefill: { ", "prefill: { dwdp-size: 1, ")
}

func expectSameLines(t *testing.T, written, read jobsplit.Jobs) {
	t.Helper()
	added, removed := jobsplit.Compare(written, read)
	if len(added)+len(removed) > 0 {
		t.Errorf("reading added\n%vand removed\n%v", added, removed)
	}
}

func BenchmarkCompare(b *testing.B) {
	for _, scale := range []int{1, 10} {
		b.Run(fmt.Sprintf("%dx", scale), func(b *testing.B) {
			project, err := sweepplan.Open(testutil.Large(scale).FS())
			testutil.NoError(b, err)
			before, err := project.Sweep(matrix.Selection{}, jobsplit.Default)
			testutil.NoError(b, err)
			after, err := project.Sweep(matrix.Selection{MaxConc: 64}, jobsplit.Default)
			testutil.NoError(b, err)
			for b.Loop() {
				jobsplit.Compare(before.Jobs, after.Jobs)
			}
		})
	}
}

func TestALineQuotesWhatIsNoPlainWord(t *testing.T) {
	tests := []struct{ name, runner, want string }{
		{name: "the ends of printable ASCII are plain", runner: "!~", want: ` !~ `},
		{name: "a space", runner: "a b", want: ` "a b" `},
		{name: "a letter past ASCII", runner: "é", want: ` "\u00e9" `},
		{name: "a quote", runner: `a"`, want: ` "a\"" `},
		{name: "the mark of a workflow command", runner: "##[a]", want: ` "\x23\x23[a]" `},
		{name: "the control character that ends ASCII", runner: "\x7f", want: ` "\x7f" `},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			job := jobsplit.Job{Row: testutil.Row(matrix.SingleNode, 2, 4)}
			job.Row.Runner = test.runner
			testutil.Contains(t, job.String(), test.want)
		})
	}
}
