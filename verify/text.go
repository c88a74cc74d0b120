package verify

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"regexp"
	"unicode/utf16"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/limit"
	"github.com/sweepplan/sweepplan/internal/project"
)

// readJSON returns the text of a file, which PowerShell may have saved as UTF-16.
func readJSON(fsys fs.FS, name, shown string) (string, diag.List) {
	data, err := project.ReadUpTo(fsys, name, limit.JSONSize)
	switch {
	case err != nil:
		return "", unreadable(shown, err)
	case len(data) > limit.JSONSize:
		return "", limit.JSONTooLarge(shown)
	}
	var order binary.ByteOrder
	switch start := string(data[:min(2, len(data))]); {
	case len(data)%2 != 0 || len(data) == 0:
		return string(data), nil
	case start == "\xfe\xff" || start[0] == 0:
		order = binary.BigEndian
	case start == "\xff\xfe" || start[1] == 0:
		order = binary.LittleEndian
	default:
		return string(data), nil
	}
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units)), nil
}

func unreadable(name string, err error) diag.List {
	list := project.Unreadable(name, err)
	if errors.Is(err, fs.ErrNotExist) {
		list[0].Message, list[0].Hint = "no such file or folder", "check the path, and that it was downloaded"
	}
	return list
}

// malformed returns the error for a file's JSON, at its place if that is known.
func malformed(name string, err error, hint string) diag.List {
	if fault := (*canonjson.Error)(nil); errors.As(err, &fault) {
		return diag.List{diag.NewError(diag.Pos{File: name, Line: fault.Line, Column: fault.Column}, diag.Syntax, fault.Message, hint)}
	}
	return diag.List{diag.NewError(diag.Pos{File: name}, diag.InvalidValue, packageName.ReplaceAllString(err.Error(), "$1"), hint)}
}

// packageName starts an error for Go programs, and means nothing to the reader of a finding.
var packageName = regexp.MustCompile(`(^|: )(?:sweepplan|jobsplit|matrix): `)

var errNoFS = errors.New("verify: the fs.FS is nil")
