package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/verify"
)

// writeReport writes what [marshal] and [logSafeJSON] would give. It takes the gaps and the
// unexpected results one at a time, because their JSON can be many times the size of the
// plan. The rows of a report are valid, so only the writer can fail.
func writeReport(w io.Writer, report *verify.Report) error {
	out := bufio.NewWriterSize(w, 64<<10)
	encoder := jsontext.NewEncoder(out, jsontext.WithIndent("  "), jsontext.PreserveRawStrings(true))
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
	return cmp.Or(out.Flush(), err)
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
	return encoder.WriteValue(logSafeJSON(canonical))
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
