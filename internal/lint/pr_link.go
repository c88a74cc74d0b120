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

// pullRequest captures the repository and the number in the URL of a pull request.
var pullRequest = regexp.MustCompile(`^https://[^/\s]+/([^/\s]+/[^/\s]+)/pull/([1-9]\d*)(?:[/?#]\S*)?$`)

// prLink finds the links that do not name the right pull request.
func prLink(in *Input) diag.List {
	var findings diag.List
	for _, e := range in.Entries {
		if strings.HasSuffix(e.PRLink, "XXX") {
			findings = append(findings, placeholderLink(e.LinkPos, in.PRNumber))
		} else {
			findings = append(findings, checkLink(linkOf(e.Entry), in.Repository, in.PRNumber)...)
		}
	}
	for _, e := range in.History {
		findings = append(findings, checkLink(linkOf(e.Entry), in.Repository, 0)...)
	}
	for _, link := range in.Links {
		findings = append(findings, checkLink(link, in.Repository, 0)...)
	}
	return findings
}

func linkOf(e changelog.Entry) changelog.Link { return changelog.Link{Pos: e.LinkPos, URL: e.PRLink} }

func placeholderLink(pos diag.Pos, number int) diag.Diagnostic {
	const message = "pr-link is still a placeholder"
	if number == 0 {
		return warning(pos, message, "run sweepplan fix --pr-number N once the pull request exists")
	}
	return note(pos, message, fmt.Sprintf("run sweepplan fix --pr-number %d before merging", number))
}

// checkLink accepts any repository if that is empty, and any number if that is 0.
func checkLink(link changelog.Link, repository string, number int) diag.List {
	if link.Pos.Line == 0 {
		return nil // the link is missing, which is an error already
	}
	want := "NUMBER"
	if number != 0 {
		want = strconv.Itoa(number)
	}
	hint := fmt.Sprintf("write https://github.com/%s/pull/%s", cmp.Or(repository, "OWNER/NAME"), want)
	match := pullRequest.FindStringSubmatch(link.URL)
	if match == nil {
		return diag.List{warning(link.Pos, english.Quote(link.URL)+" is not the URL of a pull request", hint)}
	}
	if got := match[1]; repository != "" && !strings.EqualFold(got, repository) {
		return diag.List{warning(link.Pos, "pr-link points to "+english.Quote(got)+", not to "+repository, hint)}
	}
	if got := match[2]; number != 0 && got != want {
		message := "pr-link names pull request " + got + ", but this is " + want
		return diag.List{warning(link.Pos, message, "replace the number by "+want)}
	}
	return nil
}
