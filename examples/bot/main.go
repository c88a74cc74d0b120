// Bot prints a pull-request comment: the findings of the change between two refs,
// then what its plan runs and costs in GPU-hours, then the points that differ.
// It needs no checkout. Run it inside a project's repository:
//
//	bot origin/main topic
package main

import (
	"context"
	"errors"
	"log"
	"os"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/gitrev"
	"github.com/sweepplan/sweepplan/report"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: bot BASE HEAD")
	}
	if err := comment(context.Background(), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func comment(ctx context.Context, base, head string) error {
	repo, err := gitrev.Open(ctx, ".")
	if err != nil {
		return err
	}
	defer repo.Close()
	change, err := repo.Change(gitrev.Options{Base: base, Head: head})
	if err != nil {
		return err
	}
	change.AllowEmpty = true // a pull request need not run anything

	markdown := report.Printer{Format: report.Markdown}
	findings := change.Check(sweepplan.CheckOptions{})
	if err := markdown.Findings(os.Stdout, findings); err != nil {
		return err
	}
	if findings.Has(diag.Error) {
		return errors.New("the change has errors")
	}
	plan, err := change.Plan(sweepplan.Options{})
	if err != nil {
		return err
	}
	if err := markdown.Plan(os.Stdout, plan); err != nil {
		return err
	}
	diff, err := change.Diff()
	if err != nil {
		return err
	}
	return markdown.Diff(os.Stdout, diff)
}
