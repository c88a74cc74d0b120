package sweepplan

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/lint"
	"github.com/sweepplan/sweepplan/internal/project"
)

// An Edit is a new text for the changelog of a change's head. Making one writes
// nothing: the caller writes it, or only shows it.
type Edit struct {
	Name string // of the file, in Head
	Data []byte // nil if there is nothing to change

	// Plan is what the change will run afterwards. [Change.AddEntry] and
	// [Change.AmendEntry] set it when they set Data.
	Plan *Plan

	// Warnings are to be shown to whoever asked for the edit. Their positions are
	// in the new text.
	Warnings diag.List
}

// AddEntry appends an entry to the changelog, as [changelog.Append] does. It fails
// if the change could then not be planned, or if the base has that very entry.
//
// Without ConfigKeys, the entry names the configs that the change alters, or for a
// Retired entry those that it deletes, less those that a new entry names already.
// If there are none, nothing is added.
//
// Without a PRLink, it links to that pull request of [Settings.Repository], or else
// of the repository that the last link names. Number 0 gives a link that ends in XXX.
func (c Change) AddEntry(e changelog.Entry, prNumber int) (*Edit, error) {
	s, err := c.loadForEntry(prNumber)
	if err != nil {
		return nil, err
	}
	change := s.compare()
	e.ConfigKeys, err = s.keysToAdd(e.ConfigKeys, change, e.Retired)
	if err != nil {
		return nil, err
	}
	// The entry is validated before it is appended, as it has no line to point at yet.
	// Its other fields can be wrong even if there is no config to name.
	withAnyKey := e
	withAnyKey.ConfigKeys = []string{"*"}
	if err := withAnyKey.Validate(s.versions.SkipScenarios...); err != nil {
		return nil, err
	}
	if len(e.ConfigKeys) == 0 {
		return &Edit{Name: s.versions.Name}, nil
	}
	if e.PRLink == "" {
		e.PRLink, err = s.pullRequestLink(s.pullRequests(), prNumber)
		if err != nil {
			return nil, err
		}
	}
	data, err := changelog.Append(s.versions.Name, s.versions.Head, e)
	if err != nil {
		return nil, err
	}

	newBefore := len(s.delta.Added)
	s.compareChangelog(data)
	if len(s.changelogErrs) == 0 && len(s.delta.Added) <= newBefore {
		return nil, diag.List{diag.NewError(diag.Pos{File: s.versions.Name}, diag.AlreadyInBase,
			"the base has this entry already, so adding it would start nothing",
			"to run it once more, give it its own link or description")}
	}
	return s.plannedEdit(change)
}

// AmendEntry changes the last entry that the change adds, as [changelog.Amend]
// does. It fails if there is none, or if the change could then not be planned.
//
// The entry gains the ConfigKeys of changes or, if there are none, the configs that
// [Change.AddEntry] would name. Each other field of changes that is not zero replaces
// the entry's own. Without a PRLink, a prNumber other than 0 gives the link.
func (c Change) AmendEntry(changes changelog.Entry, prNumber int) (*Edit, error) {
	s, err := c.loadForEntry(prNumber)
	if err != nil {
		return nil, err
	}
	change := s.compare()
	if len(s.delta.Added) > 0 { // If there is none, Amend says so.
		last := &s.delta.Added[len(s.delta.Added)-1]
		last.Retired = last.Retired || changes.Retired // Its keys are then the base's.
		changes.ConfigKeys, err = s.keysToAdd(changes.ConfigKeys, change, last.Retired)
		if err == nil && changes.PRLink == "" && prNumber != 0 {
			changes.PRLink, err = s.pullRequestLink(cmp.Or(pullRequestsOf(last.PRLink), s.pullRequests()), prNumber)
		}
		if err != nil {
			return nil, err
		}
	}
	data, err := changelog.Amend(s.versions, changes)
	if err != nil {
		return nil, err
	}
	if bytes.Equal(data, s.versions.Head) {
		return &Edit{Name: s.versions.Name}, nil
	}
	s.compareChangelog(data)
	return s.plannedEdit(change)
}

// Fix puts the changelog in the strict style, as [changelog.Fix] does. The configs
// need not be valid.
//
// Unless prNumber is 0, each placeholder among the new entries' links becomes the
// link to that pull request. A placeholder is a link that ends in XXX, one that has
// no number after /pull/, or text such as TBD that is no URL at all. Any other link
// is left as it is, with a warning.
func (c Change) Fix(prNumber int) (*Edit, error) {
	s, err := c.loadForEdit(prNumber)
	if err != nil {
		return nil, err
	}
	if c.Conflict != nil {
		s.versions.Conflict, err = c.Conflict(s.versions.Name)
		if err != nil {
			return nil, err
		}
	}

	var relink func(string) string
	var linkErr error
	var linkWarnings diag.List
	if prNumber != 0 {
		usual := sync.OnceValue(s.pullRequests)
		relink = func(link string) string {
			if !isPlaceholder(link) {
				linkWarnings = append(linkWarnings, s.checkKeptLink(link, prNumber)...)
				return link
			}
			filled, err := s.pullRequestLink(cmp.Or(pullRequestsOf(link), usual()), prNumber)
			linkErr = cmp.Or(linkErr, err)
			return cmp.Or(filled, link)
		}
	}
	data, warnings, err := changelog.Fix(s.versions, relink)
	if err := cmp.Or(linkErr, err); err != nil {
		return nil, err
	}
	if bytes.Equal(data, s.versions.Head) {
		data = nil
	}
	return &Edit{Name: s.versions.Name, Data: data, Warnings: append(warnings, linkWarnings...)}, nil
}

// loadForEdit fails on a changelog that cannot be read. One that is absent is empty.
func (c Change) loadForEdit(prNumber int) (*changeState, error) {
	if prNumber < 0 {
		return nil, errors.New("sweepplan: the number of a pull request cannot be negative")
	}
	s, err := c.load()
	if err != nil {
		return nil, err
	}
	if errors.Is(s.changelogErrs, fs.ErrNotExist) {
		s.compareChangelog(nil)
	}
	if hasCode(s.changelogErrs, diag.Unreadable) {
		return nil, s.changelogErrs
	}
	return s, nil
}

// loadForEntry also fails on any error in the head's configs or its new entries.
func (c Change) loadForEntry(prNumber int) (*changeState, error) {
	s, err := c.loadForEdit(prNumber)
	if err != nil {
		return nil, err
	}
	return s, slices.Concat(s.head.errs, s.changelogErrs).Err()
}

// keysToAdd checks the keys that are given for an entry. If there are none, it returns
// the configs that the change alters, or for a retired entry those that it deletes,
// less those that a new entry names.
func (s *changeState) keysToAdd(given []string, change *lint.Change, retired bool) ([]string, error) {
	if len(given) > 0 {
		_, errs := s.resolve([]changelog.Entry{{ConfigKeys: given, Retired: retired}}, Options{})
		return given, errs.Err()
	}
	if len(s.base.errs) > 0 {
		d := inBase(s.base.errs)
		d.Hint = "name the keys of the configs, as those that the change alters cannot be found"
		return nil, diag.List{d}
	}
	entries, errs := s.resolve(s.delta.Added, Options{})
	// Whether the entries can share a plan is decided once they have been edited.
	errs = slices.DeleteFunc(errs, func(d diag.Diagnostic) bool { return d.Code == diag.NotAppendOnly })
	if err := slices.Concat(change.Errors, errs).Err(); err != nil {
		return nil, err
	}
	named := map[string]bool{}
	for _, e := range entries {
		for _, key := range e.Configs {
			named[key] = true
		}
	}
	keys := change.Altered()
	if retired {
		keys = change.Deleted()
	}
	return slices.DeleteFunc(keys, func(key string) bool { return named[key] }), nil
}

// plannedEdit plans the changelog that the state holds, and returns it as an edit.
func (s *changeState) plannedEdit(change *lint.Change) (*Edit, error) {
	plan, err := s.plan(Options{})
	if err != nil {
		return nil, err
	}
	// This plan is only shown, so it needs nothing from the launcher.
	plan.Warnings = slices.DeleteFunc(plan.Warnings, func(d diag.Diagnostic) bool {
		return d.Code == diag.NoFingerprint || d.Code == diag.Unbound
	})
	warnings := slices.Concat(plan.Warnings, s.couldAppend(change, plan))
	return &Edit{Name: s.versions.Name, Data: s.versions.Head, Plan: plan, Warnings: warnings}, nil
}

var (
	// pullRequestsURL matches a link up to where the number of a pull request stands.
	pullRequestsURL = regexp.MustCompile(`^https://[^/\s]+/([\w.-]+)/[\w.-]+/pull/`)

	// pullRequestNumber finds the number in a link to a pull request or one of its pages.
	pullRequestNumber = regexp.MustCompile(`/pull/([1-9]\d*)(?:[/?#]|$)`)

	// linkInLine finds the link in a line of the changelog that is no comment.
	linkInLine = regexp.MustCompile(`^[^#]*pr[-_]link["']?:\s*["']?(\S+)`)
)

// numberToCome stands in a link for the number of a pull request that is not open yet.
const numberToCome = "XXX"

func isPlaceholder(link string) bool {
	if pullRequestNumber.MatchString(link) {
		return false
	}
	return strings.HasSuffix(link, numberToCome) || strings.Contains(link, "/pull/") || !strings.Contains(link, "://")
}

// checkKeptLink warns of a link that Fix leaves although it names something else
// than the pull request.
func (s *changeState) checkKeptLink(link string, prNumber int) diag.List {
	number := strconv.Itoa(prNumber)
	if found := pullRequestNumber.FindStringSubmatch(link); found != nil && found[1] == number {
		return nil
	}
	message := "the link " + english.Quote(link) + " is no placeholder, so it is left as it is"
	hint := "if it is to name pull request " + number + ", replace it by " + numberToCome + " and fix again"
	return diag.List{diag.NewWarning(diag.Pos{File: s.versions.Name}, diag.PRLink, message, hint)}
}

// pullRequestsOf returns a link up to and including /pull/, or "" if it names no
// repository. OWNER is what templates and hints write for one.
func pullRequestsOf(link string) string {
	found := pullRequestsURL.FindStringSubmatch(link)
	if found == nil || strings.EqualFold(found[1], "OWNER") {
		return ""
	}
	return found[0]
}

// pullRequests returns what the project's links to pull requests start with, or ""
// if that is not known. The changelog is searched as text, as history may not parse.
func (s *changeState) pullRequests() string {
	if repository := s.head.settings.Repository; repository != "" {
		return "https://github.com/" + repository + "/pull/"
	}
	for _, line := range slices.Backward(strings.Split(string(s.versions.Head), "\n")) {
		if found := linkInLine.FindStringSubmatch(line); found != nil && pullRequestsOf(found[1]) != "" {
			return pullRequestsOf(found[1])
		}
	}
	return ""
}

// pullRequestLink puts a number after the start of a link, or XXX if it is 0.
func (s *changeState) pullRequestLink(start string, number int) (string, error) {
	switch {
	case number == 0:
		return start + numberToCome, nil
	case start == "":
		return "", diag.List{diag.NewError(diag.Pos{File: s.versions.Name}, diag.InvalidValue,
			"no entry links to a pull request, so the repository is not known",
			`add "repository: owner/name" to `+project.Settings)}
	}
	return start + strconv.Itoa(number), nil
}
