package gitrev_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/gitrev"
)

// sampleRepository makes a repository of the sample project, with one entry added in its last commit.
func sampleRepository() string {
	must := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	dir, err := os.MkdirTemp("", "example")
	must(err)
	git := func(args ...string) {
		identity := []string{"-c", "user.name=example", "-c", "user.email=example@example.invalid"}
		cmd := exec.Command("git", append(identity, args...)...)
		cmd.Dir = dir
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		must(cmd.Run())
	}
	must(os.CopyFS(dir, os.DirFS("../examples/project")))
	git("init")
	git("add", ".")
	git("commit", "-m", "base")

	name := filepath.Join(dir, "perf-changelog.yaml")
	text, err := os.ReadFile(name)
	must(err)
	text = append(text, "- {config-keys: [wren-fp4-*], description: [Tune], pr-link: XXX}\n"...)
	must(os.WriteFile(name, text, 0o666))
	git("commit", "-am", "head")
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

// To open a checkout of someone else's change, use WorkTree in place of [os.DirFS].
func ExampleRepo_WorkTree() {
	dir := sampleRepository()
	defer os.RemoveAll(dir)

	repo, err := gitrev.Open(context.Background(), dir)
	if err != nil {
		log.Fatal(err)
	}
	defer repo.Close()
	files, err := repo.WorkTree()
	if err != nil {
		log.Fatal(err)
	}
	project, err := sweepplan.Open(files)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(project.Catalog().Keys()[0])
	// Output: heron-fp8-mi355x-sglang
}

func ExampleChange_Check() {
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
	for _, finding := range change.Check(sweepplan.CheckOptions{PRNumber: 7}) {
		fmt.Println(finding.Severity, finding.Code)
	}
	// Output: note pr-link
}

func ExampleChange_Fix() {
	dir := sampleRepository()
	defer os.RemoveAll(dir)

	repo, err := gitrev.Open(context.Background(), dir)
	if err != nil {
		log.Fatal(err)
	}
	defer repo.Close()
	change, err := repo.Change(gitrev.Options{Base: "HEAD~1", WorkTree: true})
	if err != nil {
		log.Fatal(err)
	}
	edit, err := change.Fix(7)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(edit.Name, bytes.Contains(edit.Data, []byte("/pull/7")))
	// Output: perf-changelog.yaml true
}

func ExampleChange_AmendEntry() {
	dir := sampleRepository()
	defer os.RemoveAll(dir)

	repo, err := gitrev.Open(context.Background(), dir)
	if err != nil {
		log.Fatal(err)
	}
	defer repo.Close()
	change, err := repo.Change(gitrev.Options{Base: "HEAD~1", WorkTree: true})
	if err != nil {
		log.Fatal(err)
	}
	edit, err := change.AmendEntry(changelog.Entry{NoEvals: true}, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(edit.Name, len(edit.Plan.Jobs.Evals()))
	// Output: perf-changelog.yaml 0
}
