package lint

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
)

var pullRequest = regexp.MustCompile(`^https://[^/\s]+/([^/\s]+/[^/\s]+)/pull/([1-9]\d*)(?:[/?#]\S*)?$`)

func prLink(in Input) (findings diag.List) {
	check := func(pos diag.Pos, url string, number int, isNew bool) {
		if pos.Line > 0 { // or else the link is missing, which is an error already
			findings = append(findings, checkLink(changelog.Link{Pos: pos, URL: url}, in.Repository, number, isNew)...)
		}
	}
	for _, e := range in.Entries {
		check(e.LinkPos, e.PRLink, in.PRNumber, true)
	}
	for _, e := range in.History {
		check(e.LinkPos, e.PRLink, 0, false)
	}
	for _, link := range in.Links {
		check(link.Pos, link.URL, 0, false)
	}
	return findings
}

func checkLink(link changelog.Link, repository string, number int, isNew bool) diag.List {
	want := "NUMBER"
	if number != 0 {
		want = strconv.Itoa(number)
	}
	hint := fmt.Sprintf("write https://github.com/%s/pull/%s", cmp.Or(repository, "OWNER/NAME"), want)
	switch m := pullRequest.FindStringSubmatch(link.URL); {
	case strings.HasSuffix(link.URL, "XXX") && number != 0:
		return diag.List{note(link.Pos, "pr-link is still a placeholder", "run sweepplan fix --pr-number "+want+" before merging")}
	case strings.HasSuffix(link.URL, "XXX") && isNew:
		return diag.List{warning(link.Pos, "pr-link is still a placeholder", "run sweepplan fix --pr-number N once the pull request exists")}
	case m == nil:
		return diag.List{warning(link.Pos, english.Quote(link.URL)+" is not the URL of a pull request", hint)}
	case repository != "" && !strings.EqualFold(m[1], repository):
		return diag.List{warning(link.Pos, "pr-link points to "+english.Quote(m[1])+", not to "+repository, hint)}
	case number != 0 && m[2] != want:
		return diag.List{warning(link.Pos, "pr-link names pull request "+m[2]+", but this is "+want, "replace the number by "+want)}
	}
	return nil
}
