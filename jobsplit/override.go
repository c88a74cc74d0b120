package jobsplit

import (
	"bytes"

	"github.com/sweepplan/sweepplan/internal/canonjson"
)

// An override records a field that a job was read with in another form than the
// job would write. An empty text means that the field is absent.
type override struct {
	name    string
	written string // what the job would have written when it was read
	stored  string // what the JSON held
}

// findOverrides returns the overrides that turn the written fields into the stored ones.
func findOverrides(written, stored canonjson.Fields) []override {
	var overrides []override
	// Both lists are sorted, so they are walked side by side.
	for len(written) > 0 || len(stored) > 0 {
		var name string
		if len(stored) == 0 || len(written) > 0 && written[0].Name < stored[0].Name {
			name = written[0].Name
		} else {
			name = stored[0].Name
		}
		ours := takeFirst(&written, name)
		theirs := takeFirst(&stored, name)
		if !bytes.Equal(ours, theirs) {
			overrides = append(overrides, override{name: name, written: string(ours), stored: string(theirs)})
		}
	}
	return overrides
}

// takeFirst removes the first field and returns its value, if it has that name.
func takeFirst(fields *canonjson.Fields, name string) []byte {
	if len(*fields) == 0 || (*fields)[0].Name != name {
		return nil
	}
	value := (*fields)[0].Value
	*fields = (*fields)[1:]
	return value
}

// applyOverrides gives each field its stored form, unless the caller has changed
// it since the job was read.
func applyOverrides(fields canonjson.Fields, overrides []override) canonjson.Fields {
	for _, o := range overrides {
		if string(fields.Get(o.name)) != o.written {
			continue
		}
		if o.stored == "" {
			fields = fields.Without(o.name)
		} else {
			fields = fields.With(o.name, []byte(o.stored))
		}
	}
	return fields
}
