package lint

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/problem"
)

var pullRequest = regexp.MustCompile(`^https://[^/\s]+/([^/\s]+/[^/\s]+)/pull/([1-9]\d*)(?:[/?#]\S*)?$`)

func prLink(in Input) (findings diag.List) {
	for _, e := range in.Entries {
		findings = append(findings, checkLink(e.Entry, in.Repository, in.PRNumber)...)
	}
	for _, e := range in.History {
		findings = append(findings, checkLink(e.Entry, in.Repository, 0)...)
	}
	return findings
}

func checkLink(e changelog.Entry, repository string, number int) diag.List {
	want := "NUMBER"
	if number != 0 {
		want = strconv.Itoa(number)
	}
	hint := fmt.Sprintf("write https://github.com/%s/pull/%s", cmp.Or(repository, "OWNER/NAME"), want)
	switch m := pullRequest.FindStringSubmatch(e.PRLink); {
	case e.PRLink == "" && e.LinkPos.Line == 0: // missing, which is an error already
	case strings.HasSuffix(e.PRLink, "XXX") && number != 0:
		return diag.List{note(e.LinkPos, "pr-link is still a placeholder", "replace XXX by "+want+" before merging")}
	case m == nil:
		return diag.List{warning(e.LinkPos, problem.Quote(e.PRLink)+" is not the URL of a pull request", hint)}
	case repository != "" && !strings.EqualFold(m[1], repository):
		return diag.List{warning(e.LinkPos, "pr-link points to "+problem.Quote(m[1])+", not to "+repository, hint)}
	case number != 0 && m[2] != want:
		return diag.List{warning(e.LinkPos, "pr-link names pull request "+m[2]+", but this is "+want, "replace the number by "+want)}
	}
	return nil
}
