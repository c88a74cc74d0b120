package verify_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
	"github.com/sweepplan/sweepplan/verify"
)

func zipped(t testutil.T, files testutil.Files) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for name, text := range files {
		f, err := w.Create(name)
		testutil.NoError(t, err)
		io.WriteString(f, text)
	}
	testutil.NoError(t, w.Close())
	return out.String()
}

// claiming returns a zip file whose entries only say that they are so large.
func claiming(t testutil.T, entries int, name string, size uint64) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for range entries {
		_, err := w.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: size})
		testutil.NoError(t, err)
	}
	testutil.NoError(t, w.Close())
	return out.String()
}

func utf16LE(text string) string {
	out := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		out = binary.LittleEndian.AppendUint16(out, unit)
	}
	return string(out)
}

func TestReadingAnAttempt(t *testing.T) {
	const good, truncated = fixed + "}", fixed
	inner := zipped(t, testutil.Files{"../a/agg.json": good, "log.txt": "{"})
	nested := inner
	for range 3 {
		nested = zipped(t, testutil.Files{"a.zip": nested})
	}
	for _, c := range []struct {
		name  string
		files testutil.Files
		want  string
	}{
		{"a file of any name", testutil.Files{"run": good}, "1 done"},
		{"a deep folder", testutil.Files{"run/a/b/x.JSON": "\ufeff" + good, "run/x.jsonl": "{"}, "1 done"},
		{"from PowerShell", testutil.Files{"run/x.json": utf16LE(good)}, "1 done"},
		{"a zip file of any name", testutil.Files{"run": inner}, "1 done"},
		{"one in another, in a folder", testutil.Files{"run/a.zip": zipped(t, testutil.Files{"b.zip": inner})}, "1 done"},
		{"other broken JSON", testutil.Files{"run/x.json": truncated}, "0 done run/x.json:1:57: warning: unexpected end"},
		{"a broken zip file", testutil.Files{"run/x.zip": "PK"}, "0 done run/x.zip: warning: cannot read"},

		{"nothing", nil, "run: no such file or folder"},
		{"a broken argument", testutil.Files{"run": truncated}, "run:1:57: unexpected end"},
		{"a broken zip file as the argument", testutil.Files{"run": inner[:40]}, "run: cannot read"},
		{"a broken aggregate", testutil.Files{"run/a/agg_1.json": ""}, "run/a/agg_1.json:1:1: unexpected end"},
		{"one in a zip file", testutil.Files{"run/a.zip": zipped(t, testutil.Files{"agg_1.json": truncated})}, "run/a.zip/agg_1.json:1:57: unexpected end"},
		{"a file that is too large", testutil.Files{"run": claiming(t, 1, "x.json", limit.JSONSize+1)}, "run/x.json: the JSON is larger than the limit of 256 MiB"},
		{"a zip file that expands too far", testutil.Files{"run": claiming(t, 5, "x.json", limit.JSONSize)}, "run: the zip files expand past the limit"},
		{"too many files", testutil.Files{"run": claiming(t, limit.ResultFiles+1, "x", 0)}, "run: the results pass the limit of 250,000 files"},
		{"zip files without end", testutil.Files{"run": nested}, "run/a.zip/a.zip/a.zip: zip files lie inside each other"},
	} {
		attempt, err := verify.ReadAttempt(c.files.FS(), "run")
		got := fmt.Sprint(err)
		if err == nil {
			report, err := verify.Check(jobsplit.Jobs{job(jobsplit.Single, matrix.SingleNode)}, attempt)
			testutil.NoError(t, err)
			got = fmt.Sprint(report.Counts.Done, " done ", report.Warnings)
		}
		testutil.Equal(t, c.name+": "+got, strings.HasPrefix(got, c.want), true)
	}
}

func TestEveryFormOfAPlanGivesTheSameJobs(t *testing.T) {
	project, err := sweepplan.Open(testutil.Recipes(t).FS())
	testutil.NoError(t, err)
	plan, err := project.Plan([]changelog.Entry{{ConfigKeys: []string{"*"}}}, sweepplan.Options{})
	testutil.NoError(t, err)
	sweep, err := project.Sweep(matrix.Selection{}, jobsplit.Default)
	testutil.NoError(t, err)
	buckets := testutil.JSON(t, plan.Jobs.Buckets().WithCanary())
	files := testutil.Files{"plan": testutil.JSON(t, plan), "sweep": utf16LE(testutil.JSON(t, sweep)), "buckets": "\ufeff" + buckets, "shards/notes.json": "{"}
	shards, _, err := actions.Shards([]byte(buckets))
	testutil.NoError(t, err)
	for _, s := range shards {
		files["shards/"+s.Name] = string(s.Data)
	}
	results := testutil.Results(plan.Jobs, 0)
	for _, name := range []string{"plan", "sweep", "buckets", "shards"} {
		jobs, err := verify.ReadJobs(files.FS(), name)
		testutil.NoError(t, err)
		testutil.Equal(t, name, check(t, jobs, results).Counts, verify.Counts{Done: len(results)})
	}
	for want, files := range map[string]testutil.Files{
		"p: no such file":                      nil,
		"p: this is not a plan":                {"p": `{"a":1}`},
		"p:1:2: unexpected end":                {"p": "["},
		"sweep: job 1: not the JSON of a row":  {"p": "[" + fixed + "}]"},
		"p: the folder holds no shard":         {"p/plan.json": "[]"},
		"p/eval-config-001.json: no such file": {"p/eval-config-002.json": "[]"},
	} {
		_, err := verify.ReadJobs(files.FS(), "p")
		testutil.Contains(t, testutil.Diagnostics(t, err).Error(), want)
	}
}

func TestALinkedFolderIsNotPassedOverSilently(t *testing.T) {
	dir := t.TempDir()
	testutil.Files{"run/notes.txt": "", "elsewhere/x.json": fixed + "}"}.Write(t, dir)
	testutil.NoError(t, os.Symlink("../elsewhere", filepath.Join(dir, "run", "linked")))
	attempt, err := verify.ReadAttempt(os.DirFS(dir), "run")
	testutil.NoError(t, err)
	report, err := verify.Check(nil, attempt)
	testutil.NoError(t, err)
	testutil.Contains(t, report.Warnings.Error(), "run/linked: warning: a link to a folder")
}
