package cli

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/verify"
)

// marshalReport returns what [marshal] would, with the files named as the user
// would name them. It writes the gaps and the unexpected results one at a time,
// because all of them at once take ten times the size of the output in memory.
func marshalReport(report *verify.Report, w *workspace) ([]byte, error) {
	useDisplayPaths(report, w)
	const usualItemSize = 1500 // Room is made once, as growing holds the old text beside the new.
	var out bytes.Buffer
	out.Grow(usualItemSize * (len(report.Gaps) + len(report.Unexpected)))
	encoder := jsontext.NewEncoder(&out, jsontext.WithIndent("  "), jsontext.PreserveRawStrings(true))
	key := func(name string) error { return encoder.WriteToken(jsontext.String(name)) }

	err := errors.Join(
		encoder.WriteToken(jsontext.BeginObject),
		key("counts"), encodeValue(encoder, report.Counts),
		key("gaps"), encodeEach(encoder, report.Gaps),
	)
	if len(report.Uncollected) > 0 {
		err = errors.Join(err, key("uncollected"), encodeEach(encoder, report.Uncollected))
	}
	err = errors.Join(err,
		key("unexpected"), encodeEach(encoder, report.Unexpected),
		key("warnings"), encodeEach(encoder, report.Warnings),
		encoder.WriteToken(jsontext.EndObject),
	)
	return out.Bytes(), err
}

func encodeEach[T any](encoder *jsontext.Encoder, values []T) error {
	if err := encoder.WriteToken(jsontext.BeginArray); err != nil {
		return err
	}
	for i := range values {
		if err := encodeValue(encoder, &values[i]); err != nil {
			return err
		}
	}
	return encoder.WriteToken(jsontext.EndArray)
}

func encodeValue(encoder *jsontext.Encoder, v any) error {
	text, err := json.Marshal(v)
	if err != nil {
		return err
	}
	canonical, err := canonjson.Canonical(text)
	if err != nil {
		return err
	}
	return encoder.WriteValue(canonical)
}

// useDisplayPaths names the files of a report as the user would.
func useDisplayPaths(report *verify.Report, w *workspace) {
	for _, gap := range report.Gaps {
		for i, name := range gap.Files {
			gap.Files[i] = w.display(name)
		}
	}
	for i, u := range report.Unexpected {
		report.Unexpected[i].File = w.display(u.File)
	}
	for i, name := range report.Uncollected {
		report.Uncollected[i] = w.display(name)
	}
	for i, d := range report.Warnings {
		report.Warnings[i].File = w.display(d.File)
	}
}
