package actions_test

import (
	"path"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/actions"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
	"github.com/sweepplan/sweepplan/jobsplit"
)

const indexPath = "out/" + actions.IndexName

// shardFolder returns the shards of the buckets and their index, in the folder "out".
func shardFolder(t testutil.T, buckets jobsplit.Buckets) testutil.Files {
	shards, index, err := actions.ShardsOf(buckets)
	testutil.NoError(t, err)
	files := testutil.Files{indexPath: string(index)}
	for _, shard := range shards {
		files["out/"+shard.Name] = string(shard.Data)
	}
	return files
}

func TestTheIndexDoesNotPassForAShard(t *testing.T) {
	if matches, _ := path.Match("*-config-*.json", actions.IndexName); matches {
		t.Errorf("%s matches the pattern by which workflows find shards", actions.IndexName)
	}
}

func TestShardBucket(t *testing.T) {
	tests := []struct {
		name string
		want jobsplit.Bucket
	}{
		{name: "eval-config-001.json", want: jobsplit.SingleEvals},
		{name: "multi-node-eval-config-012.json", want: jobsplit.MultiEvals},
		{name: "canary-config-001.json", want: jobsplit.Canary},
		{name: "agentic-config-1000.json", want: jobsplit.Agentic},
		{name: "eval-config-000.json"},
		{name: "eval-config-1.json"},
		{name: "eval-config-001"},
		{name: "my-eval-config-001.json"},
		{name: "001.json"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, ok := actions.ShardBucket(test.name)
			if got != test.want || ok != (test.want != "") {
				t.Errorf("got %q, %t; want %q", got, ok, test.want)
			}
		})
	}
}

func TestListShards(t *testing.T) {
	const (
		canary = "canary-config-001.json"
		first  = "single-node-config-001.json"
		second = "single-node-config-002.json"
	)
	whole := shardFolder(t, benchmarks(258).Buckets().WithCanary())
	all := []string{canary, first, second}
	type problem struct {
		Pos  string
		Code diag.Code
	}
	tests := []struct {
		name    string
		files   testutil.Files
		want    []string
		wantErr []problem
	}{
		{name: "a whole folder", files: whole, want: all},
		{name: "other files do not count", files: whole.With("out/notes-001.json", "{}"), want: all},
		{name: "an empty plan has only its index", files: shardFolder(t, jobsplit.Jobs{}.Buckets())},
		{name: "a folder from before there was an index", files: whole.Without(indexPath), want: all},
		{
			name:  "an index that was saved on Windows",
			files: whole.With(indexPath, "\ufeff"+strings.ReplaceAll(whole[indexPath], "\n", "\r\n")),
			want:  all,
		},
		{
			name:    "the last shard is lost",
			files:   whole.Without("out/" + second),
			wantErr: []problem{{Pos: "out/" + second, Code: diag.Unreadable}},
		},
		{
			name:    "a whole bucket is lost",
			files:   whole.Without("out/" + canary),
			wantErr: []problem{{Pos: "out/" + canary, Code: diag.Unreadable}},
		},
		{
			name:    "a gap shows even without an index",
			files:   whole.Without(indexPath).Without("out/" + first),
			wantErr: []problem{{Pos: "out/" + first, Code: diag.Unreadable}},
		},
		{
			name:    "a shard of another plan",
			files:   whole.With("out/eval-config-001.json", "[]"),
			wantErr: []problem{{Pos: "out/eval-config-001.json", Code: diag.InvalidValue}},
		},
		{
			name:    "neither shards nor an index",
			files:   testutil.Files{"out/plan.json": "[]"},
			wantErr: []problem{{Pos: "out", Code: diag.InvalidValue}},
		},
		{name: "no folder", wantErr: []problem{{Pos: "out", Code: diag.Unreadable}}},
		{
			name:    "an index that cannot be read",
			files:   whole.Without(indexPath).With(indexPath+"/file", ""),
			wantErr: []problem{{Pos: indexPath, Code: diag.Unreadable}},
		},
		{
			name:    "an index that lacks a line",
			files:   whole.Replace(indexPath, "\neval-config=[]", ""),
			wantErr: []problem{{Pos: indexPath, Code: diag.Syntax}},
		},
		{
			name:    "an index with a line that is cut short",
			files:   whole.Replace(indexPath, "\neval-config=[]", "\neval-config=["),
			wantErr: []problem{{Pos: indexPath + ":3:1", Code: diag.Syntax}},
		},
		{
			name:    "an index with an unknown bucket",
			files:   whole.With(indexPath, "video-config=[]\n"+whole[indexPath]),
			wantErr: []problem{{Pos: indexPath + ":1:1", Code: diag.Syntax}},
		},
		{
			name:    "an index that names another file",
			files:   whole.Replace(indexPath, second, "../plan.json"),
			wantErr: []problem{{Pos: indexPath + ":2:1", Code: diag.Syntax}},
		},
		{
			name:  "an index with blank lines",
			files: whole.With(indexPath, strings.ReplaceAll(whole[indexPath], "\n", "\n \n")),
			want:  all,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := actions.ListShards(test.files.FS(), "out")
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("names (-want +got):\n%s", diff)
			}
			var gotErr []problem
			for _, d := range diag.From(err) {
				gotErr = append(gotErr, problem{Pos: d.Pos.String(), Code: d.Code})
			}
			if diff := cmp.Diff(test.wantErr, gotErr); diff != "" {
				t.Errorf("problems (-want +got):\n%s", diff)
			}
		})
	}
}
