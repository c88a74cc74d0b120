package project_test

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/sweepplan/sweepplan/internal/project"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

const (
	master    = "configs/a-master.yaml"
	changelog = "perf-changelog.yaml"
	settings  = ".sweepplan.yaml"
)

// emptyFiles returns a file system of the names, which are separated by spaces.
func emptyFiles(names string) fs.FS {
	fsys := fstest.MapFS{}
	for name := range strings.FieldsSeq(names) {
		fsys[name] = &fstest.MapFile{}
	}
	return fsys
}

// denied is a file system in which one folder cannot be read.
type denied struct {
	files  fs.FS
	folder string
}

func (d denied) Open(name string) (fs.File, error) {
	if strings.HasPrefix(name+"/", d.folder+"/") {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	return d.files.Open(name)
}

func TestFind(t *testing.T) {
	tests := []struct {
		name, files string
		masters     []string
		preferred   string
		want        string
	}{
		{name: "the root wins", files: master + " sub/" + master, want: "."},
		{name: "settings make a project", files: settings + " sub/" + master, want: "."},
		{name: "so does a master that is named", files: "m.yaml sub/" + master, masters: []string{"m.*"}, want: "."},
		{name: "the only subfolder is taken", files: "docs/x sub/" + master, want: "sub"},
		{name: "it may keep its configs under .github", files: "sub/.github/" + master, want: "sub"},
		{name: "a hidden folder is none", files: ".old/" + master, want: "."},
		{name: "a hidden master is none", files: "configs/.#a-master.yaml sub/" + master, want: "sub"},
		{name: "a deeper folder is none", files: "a/b/" + master, want: "."},
		{name: "of two, neither is taken", files: "a/" + master + " b/" + master, want: "."},
		{name: "unless one is preferred", files: "a/" + master + " b/" + master, preferred: "b", want: "b"},
		{name: "a preferred folder must hold one", files: "a/" + master + " b/x", preferred: "b", want: "a"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := project.Find(emptyFiles(test.files), test.masters, test.preferred).Path; got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
	t.Run("a preferred folder that cannot be read does not pass for empty", func(t *testing.T) {
		if got := project.Find(denied{files: emptyFiles("a/" + master), folder: "b"}, nil, "b").Path; got != "b" {
			t.Errorf("got %q, want b", got)
		}
	})
}

func TestAround(t *testing.T) {
	tests := []struct {
		name, files, start string
		masters            []string
		want               string
	}{
		{name: "it looks upwards", files: master, start: "a/b", want: "."},
		{name: "the nearest settings win", files: settings + " a/" + settings, start: "a/b", want: "a"},
		{
			name:  "a changelog beats nearer masters",
			files: master + " " + changelog + " a/" + master, start: "a", want: ".",
		},
		{name: "a changelog alone is no project", files: master + " a/" + changelog, start: "a", want: "."},
		{name: "without one the nearest masters win", files: master + " a/" + master, start: "a/b", want: "a"},
		{name: ".github is no project", files: ".github/" + master, start: ".github", want: "."},
		{name: "then it looks below the start", files: "a/b/" + master + " c/" + master, start: "a", want: "a/b"},
		{name: "then below the top", files: "a/x c/" + master, start: "a", want: "c"},
		{name: "named masters may lie there", files: "c/" + master, start: ".", masters: []string{"c/m"}, want: "c"},
		{
			name:  "with none named, a changelog hides no project below",
			files: changelog + " c/" + master,
			start: ".",
			want:  "c",
		},
		{name: "but not elsewhere", files: "c/" + master, start: ".", masters: []string{"c/m", "cd/m"}, want: "."},
		{
			name:  "nor beside a changelog",
			files: changelog + " c/" + master, start: ".", masters: []string{"c/m"}, want: ".",
		},
		{name: "with no project it is the start", files: "a/x", start: "a", want: "a"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := project.Around(emptyFiles(test.files), test.start, ".", test.masters); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestFollow(t *testing.T) {
	// The project stands in "new" in the known revision.
	tests := []struct{ name, known, other, want string }{
		{name: "it has not moved", other: "new/" + master + " " + master, want: "new"},
		{name: "it came from above", other: master, want: "."},
		{name: "it came from beside", other: "old/" + master, want: "old"},
		{name: "it came from below, where Find looks", other: "new/sub/" + master + " " + master, want: "new"},
		{name: "its changelog was there already", other: "new/" + changelog + " " + master, want: "new"},
		{name: "a project that is still there is another", known: "old/" + master, other: "old/" + master, want: "new"},
		{name: "it is new", other: "README", want: "new"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			known := emptyFiles("new/" + master + " " + test.known)
			if got := project.Follow(known, emptyFiles(test.other), "new", nil, ""); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestChangelog(t *testing.T) {
	tests := []struct{ name, settings, named, want string }{
		{name: "there is a default", settings: "runners: r.yaml", want: "sub/perf-changelog.yaml"},
		{name: "the settings replace it", settings: `changelog: .\logs\log.yaml`, want: "sub/logs/log.yaml"},
		{
			name:     "other settings may come first",
			settings: "runners: r.yaml\nchangelog: log.yaml",
			want:     "sub/log.yaml",
		},
		{name: "a name replaces both", settings: "changelog: log.yaml", named: "mine.yaml", want: "sub/mine.yaml"},
		{name: "an absolute name stays", named: "/mine.yaml", want: "/mine.yaml"},
		{name: "the settings cannot leave the project", settings: "changelog: ../x", want: "sub/perf-changelog.yaml"},
		{name: "broken settings name nothing", settings: "changelog: [", want: "sub/perf-changelog.yaml"},
		{name: "nor does an empty name", settings: "changelog: ''", want: "sub/perf-changelog.yaml"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			dir := project.Find(testutil.Files{settings: test.settings}.In("sub").FS(), nil, "")
			if got := dir.Name(dir.Changelog(test.named)); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestRunners(t *testing.T) {
	const runners = "configs/runners.yaml"
	tests := []struct{ name, files, want string }{
		{name: "an absent file has today's path", want: runners},
		{name: "the older place is found", files: ".github/" + runners, want: ".github/" + runners},
		{name: "today's place wins", files: runners + " .github/" + runners, want: runners},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := project.Runners(emptyFiles(test.files)); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestGlob(t *testing.T) {
	fsys := denied{files: emptyFiles("b.yaml a.yaml .#a.yaml [x].yml c.yml"), folder: "locked"}
	tests := []struct {
		name, pattern string
		want          []string
	}{
		{name: "matches are sorted, and not hidden", pattern: "*.yaml", want: []string{"a.yaml", "b.yaml"}},
		{name: "a pattern may ask for hidden files", pattern: ".*.yaml", want: []string{".#a.yaml"}},
		{name: "a file's name is no pattern", pattern: "[x].yml", want: []string{"[x].yml"}},
		{name: "an absent file is no match", pattern: "none.yaml"},
		{name: "what cannot be read is kept", pattern: "locked/*.yaml", want: []string{"locked"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, project.Glob(fsys, test.pattern)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
	if diff := cmp.Diff([]string{"c.yml"}, project.NearMisses(fsys, []string{"?.yaml", "c"})); diff != "" {
		t.Errorf("near misses (-want +got):\n%s", diff)
	}
}

func TestReadUpToStopsOneBytePastTheLimit(t *testing.T) {
	data, err := project.ReadUpTo(testutil.Files{"file": "12345"}.FS(), "file", 3)
	if string(data) != "1234" {
		t.Errorf("got %q and %v, want four bytes", data, err)
	}
}

func TestUnreadable(t *testing.T) {
	onDisk := os.DirFS(t.TempDir())
	inMemory := denied{files: emptyFiles(""), folder: "locked"}
	tests := []struct {
		name      string
		fsys      fs.FS
		path      string
		wantCause error
		wantText  string
	}{
		{name: "a file is absent", fsys: onDisk, path: "x", wantCause: fs.ErrNotExist, wantText: "no such file (check"},
		{
			name: "it is locked",
			fsys: inMemory, path: "locked", wantCause: fs.ErrPermission, wantText: "its permissions",
		},
		{name: "a path is absolute", fsys: onDisk, path: "/x", wantCause: fs.ErrInvalid, wantText: "from the root"},
		{name: "a path goes up", fsys: onDisk, path: "../x", wantCause: project.ErrPathForm, wantText: "from the root"},
		{name: "it is called absent", fsys: inMemory, path: "/x", wantCause: fs.ErrNotExist, wantText: "from the root"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := project.ReadFile(test.fsys, test.path)
			got := project.Unreadable(test.path, err)
			if !errors.Is(got, test.wantCause) {
				t.Errorf("the cause is %v, want %v", got[0].Cause, test.wantCause)
			}
			testutil.Contains(t, got.Error(), test.path+": ", test.wantText)
		})
	}
}

func TestFinder(t *testing.T) {
	finder := project.NewFinder(emptyFiles("root/recipes/heron/fixed.yaml"), "root")
	tests := []struct {
		name, path string
		wantHas    bool
		wantHint   string
	}{
		{name: "a file that exists needs no hint", path: "heron/fixed.yaml", wantHas: true, wantHint: "otherwise"},
		{name: "each part is corrected", path: "herno/fixde.yaml", wantHint: `the nearest is "heron/fixed.yaml"`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := finder.Has("recipes/" + test.path); got != test.wantHas {
				t.Errorf("Has gives %v, want %v", got, test.wantHas)
			}
			if got := finder.Hint("recipes", test.path, "otherwise"); got != test.wantHint {
				t.Errorf("Hint gives %q, want %q", got, test.wantHint)
			}
		})
	}
}
