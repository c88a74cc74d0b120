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
	for _, f := range stored {
		if value := written.Get(f.Name); !bytes.Equal(value, f.Value) {
			overrides = append(overrides, override{name: f.Name, written: string(value), stored: string(f.Value)})
		}
	}
	for _, f := range written {
		if stored.Get(f.Name) == nil {
			overrides = append(overrides, override{name: f.Name, written: string(f.Value)})
		}
	}
	return overrides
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
