package verify_test

import (
	"archive/zip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/verify"
)

// A claim is an entry of a zip file that only says that it is so large.
type claim struct {
	name string
	size uint64
}

// zipOf returns a zip file of the claims, and then the files.
func zipOf(t testutil.T, files testutil.Files, claims ...claim) string {
	var out strings.Builder
	w := zip.NewWriter(&out)
	for _, c := range claims {
		_, err := w.CreateRaw(&zip.FileHeader{Name: c.name, UncompressedSize64: c.size})
		testutil.NoError(t, err)
	}
	for name, text := range files {
		file, err := w.Create(name)
		testutil.NoError(t, err)
		_, err = io.WriteString(file, text)
		testutil.NoError(t, err)
	}
	testutil.NoError(t, w.Close())
	return out.String()
}

func receiptOfSize(size int) string {
	return `{"a":"` + strings.Repeat("x", size-len(`{"a":""}`)) + `"}`
}

func asPowerShellSaves(text string) string {
	out := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		out = binary.LittleEndian.AppendUint16(out, unit)
	}
	return string(out)
}

// A problem is the part of a diagnostic that tests compare.
type problem struct {
	Severity diag.Severity
	Code     diag.Code
	File     string
}

func problemsOf(list diag.List) []problem {
	var problems []problem
	for _, d := range list {
		problems = append(problems, problem{Severity: d.Severity, Code: d.Code, File: d.File})
	}
	return problems
}

func TestReadAttempt(t *testing.T) {
	good := fixedResult()
	cutShort := "[" + good + ","
	tooDeep := strings.Repeat("[", limit.Nesting+1)
	aggregate := testutil.Files{"agg_1.json": good}
	inner := zipOf(t, testutil.Files{"../a/agg.json": good, "log.txt": "{"})
	threeDeep := zipOf(t, testutil.Files{"a.zip": zipOf(t, testutil.Files{"b.zip": inner, "c.json": "{}"})})
	quarter := claim{name: "x.json", size: limit.ResultsSize / 4}
	oneMore := claim{name: "y.json", size: 1}
	warning := func(code diag.Code, file string) []problem {
		return []problem{{Severity: diag.Warning, Code: code, File: file}}
	}
	refusal := func(code diag.Code, file string) []problem {
		return []problem{{Severity: diag.Error, Code: code, File: file}}
	}
	tests := []struct {
		name     string
		files    testutil.Files
		wantDone bool
		want     []problem
	}{
		{name: "a file of any name", files: testutil.Files{"run": good}, wantDone: true},
		{
			name:     "a deep folder, with other files",
			files:    testutil.Files{"run/a/b/x.JSON": "\ufeff" + good, "run/x.jsonl": "{", "run/y.json/z": ""},
			wantDone: true,
		},
		{name: "a file from PowerShell", files: testutil.Files{"run/x.json": asPowerShellSaves(good)}, wantDone: true},
		{name: "a zip file of any name", files: testutil.Files{"run": inner}, wantDone: true},
		{name: "a file too short to be a zip file", files: testutil.Files{"run": "7"}},
		{name: "zip files three deep, in a folder", files: testutil.Files{"run/a.ZIP": threeDeep}, wantDone: true},
		{name: "the metadata of an eval is no result", files: testutil.Files{"run/meta_env.json": good}},

		{
			name:  "nothing of another broken file counts",
			files: testutil.Files{"run/x.json": cutShort},
			want:  warning(diag.Syntax, "run/x.json"),
		},
		{
			name:  "a broken zip file",
			files: testutil.Files{"run/x.zip": "PK"},
			want:  warning(diag.Unreadable, "run/x.zip"),
		},
		{
			name:  "another file too deep",
			files: testutil.Files{"run/x.json": tooDeep},
			want:  warning(diag.Limit, "run/x.json"),
		},
		{
			name:     "a huge side file in a zip file",
			files:    testutil.Files{"run": zipOf(t, aggregate, claim{name: "x.json", size: 1 << 40})},
			wantDone: true,
			want:     warning(diag.Limit, "run/x.json"),
		},
		{
			name:     "a huge zip file in a zip file",
			files:    testutil.Files{"run": zipOf(t, aggregate, claim{name: "x.zip", size: limit.ResultsSize + 1})},
			wantDone: true,
			want:     warning(diag.Limit, "run/x.zip"),
		},
		{
			name:     "side files that expand too far leave room for an aggregate",
			files:    testutil.Files{"run": zipOf(t, aggregate, quarter, quarter, quarter, quarter, oneMore)},
			wantDone: true,
			want:     append(warning(diag.Unreadable, "run/x.json"), warning(diag.Limit, "run/y.json")...),
		},
		{
			name:     "a receipt that is no object",
			files:    testutil.Files{"run/sweepplan-job.json": "null", "run/x.json": good},
			wantDone: true,
			want:     warning(diag.InvalidValue, "run/sweepplan-job.json"),
		},
		{name: "the largest receipt", files: testutil.Files{"run/sweepplan-job.json": receiptOfSize(1 << 20)}},
		{
			name:  "a receipt that is a list",
			files: testutil.Files{"run/sweepplan-job.json": "[{}]"},
			want:  warning(diag.InvalidValue, "run/sweepplan-job.json"),
		},
		{
			name:  "a receipt that is too large",
			files: testutil.Files{"run/sweepplan-job.json": receiptOfSize(1<<20 + 1)},
			want:  warning(diag.Limit, "run/sweepplan-job.json"),
		},

		{name: "a path that does not exist", want: refusal(diag.Unreadable, "run")},
		{name: "a broken argument", files: testutil.Files{"run": cutShort}, want: refusal(diag.Syntax, "run")},
		{
			name:  "a broken zip argument",
			files: testutil.Files{"run": inner[:40]},
			want:  refusal(diag.Unreadable, "run"),
		},
		{
			name:  "an empty aggregate",
			files: testutil.Files{"run/a/agg_1.json": ""},
			want:  refusal(diag.Syntax, "run/a/agg_1.json"),
		},
		{
			name:  "a broken aggregate in a zip file",
			files: testutil.Files{"run/a.zip": zipOf(t, testutil.Files{`b\agg_1.json`: cutShort})},
			want:  refusal(diag.Syntax, "run/a.zip/b/agg_1.json"),
		},
		{
			name:  "an aggregate that is too large",
			files: testutil.Files{"run": zipOf(t, nil, claim{name: "agg_1.json", size: limit.JSONSize + 1})},
			want:  refusal(diag.Limit, "run/agg_1.json"),
		},
		{
			name:  "as many files as may be",
			files: testutil.Files{"run/a.zip": zipOf(t, nil, make([]claim, limit.ResultFiles-1)...)},
		},
		{
			name:  "too many files",
			files: testutil.Files{"run/a.zip": zipOf(t, nil, make([]claim, limit.ResultFiles)...)},
			want:  refusal(diag.Limit, "run/a.zip"),
		},
		{
			name:  "zip files four deep",
			files: testutil.Files{"run": zipOf(t, testutil.Files{"z.zip": threeDeep})},
			want:  refusal(diag.Limit, "run/z.zip/a.zip/b.zip"),
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			attempt, err := verify.ReadAttempt(test.files.FS(), "run")
			if err != nil {
				expect(t, test.want, problemsOf(testutil.Diagnostics(t, err)))
				return
			}
			report, err := verify.Check(jobsplit.Jobs{benchmarkJob()}, attempt)
			testutil.NoError(t, err)
			expect(t, test.want, problemsOf(report.Warnings))
			expect(t, test.wantDone, report.Complete())
		})
	}
}

func TestWhatAFileThatIsPassedOverCosts(t *testing.T) {
	const receiptHint = "the receipt was passed over, so the results beside it are matched by their fields alone"
	const fileHint = "the file was passed over; if it holds a result, that point counts as missing"
	tests := []struct {
		name        string
		files       testutil.Files
		wantMessage string
		wantHint    string
	}{
		{
			name:        "a receipt that is too large",
			files:       testutil.Files{"sweepplan-job.json": receiptOfSize(1<<20 + 1)},
			wantMessage: "the receipt is larger than the limit of 1 MiB",
			wantHint:    receiptHint,
		},
		{
			name:        "a zip file that expands too far",
			files:       testutil.Files{"a.zip": zipOf(t, nil, claim{name: "b.zip", size: limit.ResultsSize + 1})},
			wantMessage: "the zip files expand past the limit of 1024 MiB",
			wantHint:    fileHint,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			warnings := checkFiles(t, nil, test.files).Warnings
			expect(t, 1, len(warnings))
			expect(t, test.wantMessage, warnings[0].Message)
			expect(t, test.wantHint, warnings[0].Hint)
		})
	}
}

func TestAnArgumentIsAZipFileByItsNameWhateverItStartsWith(t *testing.T) {
	files := testutil.Files{"run.zip": "a preamble" + zipOf(t, testutil.Files{"agg.json": fixedResult()})}
	attempt, err := verify.ReadAttempt(files.FS(), "run.zip")
	testutil.NoError(t, err)
	report, err := verify.Check(jobsplit.Jobs{benchmarkJob()}, attempt)
	testutil.NoError(t, err)
	expect(t, verify.Counts{Done: 1}, report.Counts)
}

// pipes is a file system in which a file has its text only for the first reader.
type pipes struct{ fstest.MapFS }

func (p pipes) Open(name string) (fs.File, error) {
	file, err := p.MapFS.Open(name)
	p.MapFS[name] = &fstest.MapFile{Mode: fs.ModeNamedPipe}
	return file, err
}

func TestAPipeIsOpenedOnlyOnce(t *testing.T) {
	fsys := pipes{fstest.MapFS{"run": {Data: []byte(fixedResult()), Mode: fs.ModeNamedPipe}}}
	attempt, err := verify.ReadAttempt(fsys, "run")
	testutil.NoError(t, err)
	report, err := verify.Check(jobsplit.Jobs{benchmarkJob()}, attempt)
	testutil.NoError(t, err)
	expect(t, verify.Counts{Done: 1}, report.Counts)
}

func TestAMissingAttemptKeepsItsCause(t *testing.T) {
	if _, err := verify.ReadAttempt(testutil.Files{}.FS(), "run"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want fs.ErrNotExist", err)
	}
}

func TestResultsOfTooManyPointsAreALimit(t *testing.T) {
	var results []string
	for conc := range limit.ResultPoints + 1 {
		results = append(results, fmt.Sprintf(`{"task":1,"model_prefix":1,"conc":%d}`, conc))
	}
	_, err := verify.ReadAttempt(testutil.Files{"x.json": testutil.Array(results...)}.FS(), ".")
	expect(t, []problem{{Severity: diag.Error, Code: diag.Limit, File: "x.json"}}, problemsOf(diag.From(err)))
}

func TestOtherJSONIsNotKept(t *testing.T) {
	const size = 4 << 20
	metrics := `{"samples":[` + strings.Repeat(`{"t":1,"conc":2},`, size/len(`{"t":1,"conc":2},`)) + "0]}"
	fsys := testutil.Files{"metrics.json": metrics, "agg.json": fixedResult()}.FS()
	heapSize := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heapSize()
	attempt, err := verify.ReadAttempt(fsys, ".")
	testutil.NoError(t, err)
	if kept := heapSize() - before; kept > size/8 {
		t.Errorf("the attempt keeps %d bytes of a side file of %d", kept, size)
	}
	runtime.KeepAlive(attempt)
	runtime.KeepAlive(fsys)
}

func TestLinksInAFolder(t *testing.T) {
	dir := t.TempDir()
	testutil.Files{"run/notes.txt": "", "elsewhere/x.json": fixedResult()}.Write(t, dir)
	for name, target := range map[string]string{
		"folder":        "../elsewhere",
		"folder.json":   "../elsewhere",
		"dangling.json": "nowhere",
		"dangling.log":  "nowhere",
		"file.json":     "../elsewhere/x.json",
		"file.log":      "notes.txt",
	} {
		testutil.NoError(t, os.Symlink(target, filepath.Join(dir, "run", name)))
	}
	attempt, err := verify.ReadAttempt(os.DirFS(dir), "run")
	testutil.NoError(t, err)
	report, err := verify.Check(jobsplit.Jobs{benchmarkJob()}, attempt)
	testutil.NoError(t, err)
	expect(t, verify.Counts{Done: 1}, report.Counts)
	want := []problem{
		{Severity: diag.Warning, Code: diag.Unreadable, File: "run/dangling.json"},
		{Severity: diag.Warning, Code: diag.Unreadable, File: "run/folder"},
		{Severity: diag.Warning, Code: diag.Unreadable, File: "run/folder.json"},
	}
	expect(t, want, problemsOf(report.Warnings))
}

func TestResultsThatAreNeverIngested(t *testing.T) {
	good := fixedResult()
	tests := []struct {
		name      string
		files     testutil.Files
		want      verify.Counts
		wantFiles []string
	}{
		{
			name:      "one in such a folder leaves its point missing, and is named",
			files:     testutil.Files{"power_audit_a/deep/agg.json": good},
			want:      verify.Counts{Missing: 1},
			wantFiles: []string{"power_audit_a/deep/agg.json"},
		},
		{
			name:      "so does one in such a zip file",
			files:     testutil.Files{"a/power_audit_a.zip": zipOf(t, testutil.Files{"agg.json": good})},
			want:      verify.Counts{Missing: 1},
			wantFiles: []string{"a/power_audit_a.zip/agg.json"},
		},
		{
			name:  "one that fits no point is not unexpected",
			files: testutil.Files{"power_audit_a/agg.json": fixedResult(`"tp":1`)},
			want:  verify.Counts{Missing: 1},
		},
		{
			name:  "its copy elsewhere counts",
			files: testutil.Files{"power_audit_a/agg.json": good, "z/agg.json": good},
			want:  verify.Counts{Done: 1},
		},
		{
			name:  "only the start of a folder's name matters",
			files: testutil.Files{"no_power_audit_a/power_audit_a.json": good},
			want:  verify.Counts{Done: 1},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			report := checkFiles(t, jobsplit.Jobs{benchmarkJob()}, test.files)
			expect(t, test.want, report.Counts)
			var files []string
			for _, gap := range report.Gaps {
				files = append(files, gap.Files...)
				expect(t, len(gap.Files), len(gap.Reasons))
			}
			expect(t, test.wantFiles, files)
		})
	}
}

func TestEvalsThatWereNotCollected(t *testing.T) {
	files := testutil.Files{
		"lost/meta_env.json":      "{}",
		"lost/agg.json":           fixedResult(),
		"collected/meta_env.json": "{}",
		"agg.json":                testutil.Array(fixedResult(), evalResult(`"source":"evals/collected/r.json"`)),
		"beside/meta_env.json":    "{}",
		"beside/agg.json":         evalResult(),
	}
	tests := []struct {
		name string
		job  jobsplit.Job
		want []string
	}{
		{name: "are named beside a missing eval", job: evalJob(withConc(16)), want: []string{"lost/meta_env.json"}},
		{name: "are not named beside a missing benchmark", job: benchmarkJob(withConc(16))},
		{name: "are not named if the evals are done", job: evalJob()},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			expect(t, test.want, checkFiles(t, jobsplit.Jobs{test.job}, files).Uncollected)
		})
	}
}
