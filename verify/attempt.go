package verify

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/internal/jsonread"
	"github.com/sweepplan/sweepplan/internal/limit"
)

const (
	// evalMetadataName is the file that an eval's job leaves for the step that
	// collects its scores into results.
	evalMetadataName = "meta_env.json"

	// auditPrefix starts the name of an artifact that the dashboard never ingests.
	auditPrefix = "power_audit_"
)

// An Attempt is the results of one try at a run. It never changes.
type Attempt struct {
	files        []resultFile // Those that count, by name.
	auditFiles   []resultFile // Those that the dashboard never ingests.
	evalMetadata []string     // The names of the files.
	receipts     receipts
	warnings     diag.List
}

// A resultFile is a file that has at least one record.
type resultFile struct {
	name    string
	records []*record // By the folder of their source, so that the tasks of an eval are together.
}

// ReadAttempt reads a JSON file, a zip file, or a folder to any depth with the
// zip files in it, as "gh run download" leaves one. Nothing is unpacked to disk,
// and JSON that holds no result is passed over in little memory.
//
// A file that cannot be read or is too large is an error if it is the named file,
// or its name starts with "agg_". Any other becomes one of [Report.Warnings].
// Errors hold a [diag.List].
func ReadAttempt(fsys fs.FS, name string) (*Attempt, error) {
	if fsys == nil {
		return nil, errors.New("verify: the fs.FS is nil")
	}
	reader := attemptReader{
		attempt:  &Attempt{},
		object:   object{},
		latest:   map[digest]*record{},
		receipts: map[string][]jobIdentity{},
	}
	w := walker{visit: reader.readFile}
	if err := w.walk(fsys, name); err != nil {
		return nil, err
	}
	a := reader.attempt
	slices.SortStableFunc(a.files, func(a, b resultFile) int { return strings.Compare(a.name, b.name) })
	a.receipts = newReceipts(reader.receipts, a.files)
	a.warnings = w.warnings
	return a, nil
}

// An attemptReader fills an attempt, one file at a time.
type attemptReader struct {
	attempt  *Attempt
	object   object                   // It is reused for each record.
	latest   map[digest]*record       // By the digest of its heading, whose memory later records share.
	receipts map[string][]jobIdentity // By the folder that they lie in.
}

// readFile adds nothing to the attempt unless the whole file can be read.
func (r *attemptReader) readFile(name string, content io.Reader) error {
	switch path.Base(name) {
	case receiptName:
		job, err := readReceipt(name, content)
		if err == nil {
			r.receipts[path.Dir(name)] = append(r.receipts[path.Dir(name)], job)
		}
		return err
	case evalMetadataName:
		r.attempt.evalMetadata = append(r.attempt.evalMetadata, name)
		return jsonread.Read(name, content, jsonread.Python, (*jsonread.Decoder).SkipValue)
	}

	file := resultFile{name: name}
	err := jsonread.Read(name, content, jsonread.Python, func(d *jsonread.Decoder) error {
		if d.PeekKind() == jsontext.KindBeginArray {
			return d.Array(func() error { return r.readRecord(d, &file) })
		}
		return r.readRecord(d, &file)
	})
	if err != nil || len(file.records) == 0 {
		return err
	}
	slices.SortStableFunc(file.records, func(a, b *record) int { return strings.Compare(a.folder, b.folder) })
	if strings.Contains("/"+path.Dir(name), "/"+auditPrefix) {
		r.attempt.auditFiles = append(r.attempt.auditFiles, file)
	} else {
		r.attempt.files = append(r.attempt.files, file)
	}
	return nil
}

// readRecord reads the next value, and adds it to the file if it is a result.
func (r *attemptReader) readRecord(d *jsonread.Decoder, file *resultFile) error {
	if d.PeekKind() != jsontext.KindBeginObject {
		return d.SkipValue()
	}
	sum, err := r.object.read(d)
	if err != nil {
		return err
	}
	kind, isResult := r.object.kind()
	if !isResult {
		return nil
	}
	h := r.object.heading(kind)
	key := digestOf(h)
	latest := r.latest[key]
	switch {
	case latest == nil && len(r.latest) == limit.ResultPoints:
		points := english.Count(limit.ResultPoints, "different point")
		return tooMuch(file.name, "the results pass the limit of "+points)
	case latest == nil:
		r.latest[key] = r.object.record(new(h), sum)
	case latest.digest != sum: // A copy shares the whole record.
		r.latest[key] = r.object.record(latest.heading, sum)
	}
	file.records = append(file.records, r.latest[key])
	return nil
}

// uncollected returns the metadata of the evals from whose folders no result comes.
func (a *Attempt) uncollected() []string {
	collected := map[string]bool{}
	for _, name := range a.evalMetadata {
		collected[artifactName(path.Dir(name))] = false
	}
	collect := func(artifact string) {
		if _, hasMetadata := collected[artifact]; hasMetadata {
			collected[artifact] = true
		}
	}
	for _, file := range a.files {
		for _, r := range file.records {
			if r.kind != Eval {
				continue
			}
			collect(artifactName(path.Dir(file.name)))
			for folder := range strings.SplitSeq(r.folder, "/") {
				collect(folder)
			}
		}
	}
	var names []string
	for _, name := range a.evalMetadata {
		if !collected[artifactName(path.Dir(name))] {
			names = append(names, name)
		}
	}
	return names
}

// artifactName returns the name that a folder or zip file has once it is unpacked.
func artifactName(folder string) string {
	name := path.Base(folder)
	if isZip(name) {
		return name[:len(name)-len(".zip")]
	}
	return name
}
