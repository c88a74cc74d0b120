package matrix

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/marks"
)

// UnmarshalJSON reads a row, or the row of a job. JSON of any other shape is an
// error, null too. Fields that it does not know go to Extra, and the row is
// written again as it was stored, but for what the caller changes.
//
// JSON does not carry Config and Pos. A job's own fields, such as run-eval, are
// no part of a row; read a Job of package jobsplit to keep them.
func (r *Row) UnmarshalJSON(data []byte) error {
	text := string(data)
	row, _, _, err := readRow(text)
	if err != nil {
		return fmt.Errorf("matrix: not the JSON of a row: %w", err)
	}
	if err := row.Validate(); err != nil {
		return err
	}
	row.stored = text
	*r = row
	return nil
}

// readRow also returns the members that are the row's, and those that are a job's.
func readRow(text string) (r Row, own, job canonjson.Object, err error) {
	v, err := canonjson.ParseText(text)
	o, ok := v.(canonjson.Object)
	if err != nil || !ok {
		return Row{}, nil, nil, cmp.Or(err, errors.New("it is not an object"))
	}
	own, job = marks.Split(o)
	scenario, _ := own.Get("scenario-type").(canonjson.String)
	prefill := own.Get("prefill")
	if r.Kind = kindOf(cmp.Or(Scenario(scenario), FixedSeqLen), prefill != nil && prefill != canonjson.Null); !r.Kind.valid() {
		return Row{}, nil, nil, fmt.Errorf("scenario-type %s is unknown", english.Quote(string(scenario)))
	}
	unknown, err := rowFields()[r.Kind].Read(&r, own, isReserved)
	r.Extra = asExtra(slices.DeleteFunc(unknown, func(m canonjson.Member) bool { return isReserved(m.Key) }))
	if name, ok := own.Get("exp-name").(canonjson.String); ok && err == nil {
		r.takeName(string(name))
	}
	return r, own, job, err
}

// takeName recovers what only the exp-name carries.
func (r *Row) takeName(name string) {
	rest, ok := strings.CutPrefix(name, r.ModelPrefix+"_")
	if !ok || name == r.ExpName() {
		return
	}
	if r.Kind.Scenario() == FixedSeqLen {
		r.SeqLen.Name = rest
	} else if _, after, ok := strings.Cut(rest, "_conc"); ok {
		digits, _, _ := strings.Cut(after, "_")
		conc, _ := strconv.ParseUint(digits, 10, 31)
		r.NameConc = int(conc)
	}
}

func asExtra(o canonjson.Object) (extra map[string]json.RawMessage) {
	for _, m := range o {
		if extra == nil {
			extra = map[string]json.RawMessage{}
		}
		extra[m.Key] = m.Value.Append(nil)
	}
	return extra
}

// asRead returns a row that was read as it was then.
func (r *Row) asRead() (original Row, own, job canonjson.Object) {
	original, own, job, _ = readRow(r.stored) // it did not fail then
	return original, own, job
}

func (r Row) storedFingerprint() string {
	original, _, job := r.asRead()
	stored, _ := job.Get("recipe-fingerprint").(canonjson.String)
	if r.stored = ""; !bytes.Equal(r.recipe().Append(nil), original.recipe().Append(nil)) {
		return ""
	}
	return string(stored)
}
