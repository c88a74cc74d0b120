package gitrev_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/gitrev"
)

// sampleRepository makes a repository of the sample project, with one entry added in its last commit.
func sampleRepository() (dir string) {
	dir, err := os.MkdirTemp("", "example")
	if err == nil {
		err = os.CopyFS(dir, os.DirFS("../examples/project"))
	}
	git := func(args ...string) {
		cmd := exec.Command("git", append([]string{"-c", "user.name=example", "-c", "user.email=example@example.invalid"}, args...)...)
		cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		err = errors.Join(err, cmd.Run())
	}
	git("init")
	git("add", ".")
	git("commit", "-m", "base")
	name := filepath.Join(dir, "perf-changelog.yaml")
	old, _ := os.ReadFile(name)
	err = errors.Join(err, os.WriteFile(name, append(old, "- {config-keys: [wren-fp4-*], description: [Tune], pr-link: XXX}\n"...), 0o666))
	if git("commit", "-am", "head"); err != nil {
		panic(err)
	}
	return dir
}

func ExampleRepo_Change() {
	dir := sampleRepository()
	defer os.RemoveAll(dir)

	repo, err := gitrev.Open(context.Background(), dir)
	if err != nil {
		log.Fatal(err)
	}
	defer repo.Close()
	change, err := repo.Change(gitrev.Options{Base: "HEAD~1", Head: "HEAD"})
	if err != nil {
		log.Fatal(err)
	}
	plan, err := change.Plan(sweepplan.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, job := range plan.Jobs {
		fmt.Println(job.Bucket, job.Row.Config)
	}
	// Output:
	// single-node-config wren-fp4-mi355x-vllm
	// eval-config wren-fp4-mi355x-vllm
}
