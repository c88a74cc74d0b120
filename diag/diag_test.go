package diag_test

import (
	"encoding/json"
	"testing"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

func at(file string, line int, severity diag.Severity) diag.Diagnostic {
	return diag.Diagnostic{Pos: diag.Pos{File: file, Line: line, Column: 1}, Severity: severity, Code: diag.Syntax, Message: "wrong", Hint: "mend it"}
}

func TestErrIsInFileOrderWithoutRepeats(t *testing.T) {
	list := diag.List{at("b", 1, diag.Error), at("a", 10, diag.Warning), at("a", 9, diag.Error), at("b", 1, diag.Error), at("a", 0, diag.Error), at("", 0, diag.Error)}
	testutil.Equal(t, "error", list.Err().Error(), `wrong (mend it)
a: wrong (mend it)
a:9:1: wrong (mend it)
a:10:1: warning: wrong (mend it)
b:1:1: wrong (mend it)`)
	testutil.Equal(t, "first of the receiver", list[0].File, "b")
}

func TestWarningsAloneAreNoError(t *testing.T) {
	testutil.NoError(t, diag.List{at("a", 1, diag.Warning), at("a", 2, diag.Note)}.Err())
}

func TestJSONIsFlat(t *testing.T) {
	got, err := json.Marshal(at("a", 2, diag.Note))
	testutil.NoError(t, err)
	testutil.Equal(t, "JSON", string(got), `{"file":"a","line":2,"column":1,"severity":"note","code":"syntax","message":"wrong","hint":"mend it"}`)
}
