package changelog

import (
	"slices"

	"github.com/sweepplan/sweepplan/diag"
)

// Append returns a changelog with one more entry at its end, in the strict style
// but with the file's own line ends. The bytes before the entry stay as they are,
// and its text reads back as it was given. Its scenarios are not checked, as only
// the project knows which there are.
//
// It fails on an entry that is not valid or has no description, and on a changelog
// that cannot be continued, such as a list in brackets.
func Append(name string, data []byte, e Entry) ([]byte, error) {
	file := diag.Pos{File: name}
	if len(e.ConfigKeys) == 0 || len(e.Description) == 0 {
		return nil, invalidEdit(file, "an entry needs a config key and a description", "add what is missing")
	}
	if err := e.checkEncoding(name); err != nil {
		return nil, err
	}
	appended := appendAfterEmptyLine(data, reindent(e.format(), "", cut(data).indent()))

	delta, err := Compare(Versions{Name: name, Base: data, Head: appended, SkipScenarios: e.Scenarios})
	if err != nil && diag.From(err)[0].Code != diag.Syntax {
		return nil, err
	}
	if err != nil || !slices.EqualFunc(delta.Added, []Entry{e}, sameEntry) {
		return nil, invalidEdit(file, "an entry cannot be appended to this changelog",
			`write it as a plain list of "- " lines, with no brackets around it and no "..." after it`)
	}
	return appended, nil
}
