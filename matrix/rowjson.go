package matrix

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"

	"github.com/sweepplan/sweepplan/internal/canonjson"
)

// MarshalJSON writes the row as workflows read it, less the eval fields that a
// job adds. It fails if [Row.Validate] does.
func (r Row) MarshalJSON() ([]byte, error) {
	if err := r.Validate(); err != nil {
		return nil, err
	}
	return r.object().Append(make([]byte, 0, r.size())), nil
}

// Explicit returns r such that its JSON spells out the defaults that a plan's
// rows do: additional-settings, and beside node-count also dwdp-size, power and
// require-power. Its fingerprint stays as it is.
func (r Row) Explicit() Row {
	r.explicit = true
	return r
}

// Fingerprint identifies the row's recipe: two rows have the same one exactly
// when their JSON differs at most in conc and exp-name. It will not
// change between releases. Unless the row has an SRTRecipe, whose content it does
// not cover, it is the row's key in the results database.
//
// It is the hex SHA-256 of the canonical JSON of the row without those two
// fields, and with "run-eval": false if the row is not agentic.
//
// A row that was read with a recipe-fingerprint has that, while its recipe is unchanged.
func (r Row) Fingerprint() string {
	if strings.Contains(r.stored, "recipe-fingerprint") {
		if stored := r.storedFingerprint(); stored != "" {
			return stored
		}
	}
	o := r.recipe()
	if r.Kind.Scenario() == FixedSeqLen {
		o.Add("run-eval", canonjson.Bool(false))
	}
	sum := sha256.Sum256(o.Append(make([]byte, 0, r.size())))
	return hex.EncodeToString(sum[:])
}

// Fields returns the fields of the row's recipe as JSON text, by name. One
// inside another is named like "prefill.tp".
func (r Row) Fields() map[string]string {
	fields := map[string]string{}
	var flatten func(prefix string, o canonjson.Object)
	flatten = func(prefix string, o canonjson.Object) {
		for _, m := range o {
			if inner, ok := m.Value.(canonjson.Object); ok && len(inner) > 0 {
				flatten(prefix+m.Key+".", inner)
			} else {
				fields[prefix+m.Key] = string(m.Value.Append(nil))
			}
		}
	}
	flatten("", r.recipe())
	return fields
}

func (r Row) recipe() canonjson.Object {
	r.Conc, r.explicit = nil, false
	return r.object()
}

func (r *Row) object() canonjson.Object {
	if r.stored == "" {
		return r.described()
	}
	original, stored, _ := r.asRead()
	return canonjson.Carry(stored, original.described(), r.described())
}

func (r *Row) described() canonjson.Object {
	return withExtra(rowFields()[r.Kind.index()].Write(r), r.Extra)
}

func withExtra(o canonjson.Object, extra map[string]json.RawMessage) canonjson.Object {
	for name, raw := range extra {
		value, err := canonjson.Parse(raw)
		if err != nil {
			value = canonjson.Raw(raw) // only in a row that Validate refuses
		}
		o.Add(name, value)
	}
	return o
}

// size estimates the bytes of a row's JSON.
func (r Row) size() int {
	const keysAndNumbers, perSetting = 600, 16
	size := keysAndNumbers
	for _, s := range [...]string{
		r.Image, r.Model, r.ModelPrefix, r.Precision, r.Framework, r.KVP2PTransfer, r.Router.Name, r.Router.Version,
		r.KVOffloadBackend.Name, r.KVOffloadBackend.Version, r.SRTRecipe, r.EvalSRTRecipe,
	} {
		size += len(s)
	}
	for _, w := range r.Workers() {
		size += len(w.Hardware) + extraSize(w.Extra)
		for _, s := range w.AdditionalSettings {
			size += perSetting + len(s)
		}
	}
	return size + extraSize(r.Extra)
}

func extraSize(extra map[string]json.RawMessage) (size int) {
	for name, value := range extra {
		size += len(name) + len(value)
	}
	return size
}
