package verify

import (
	"hash/maphash"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sweepplan/sweepplan/internal/jsonread"
)

// A digest is equal for JSON of equal value: the order of keys does not count, 8.0
// is 8, and a null field is absent. It is meaningful only within one process.
type digest uint64

var digestSeed = maphash.MakeSeed()

func digestOf[T comparable](v T) digest {
	return digest(maphash.Comparable(digestSeed, v))
}

// A scalar is a JSON value without the values inside it.
type scalar struct {
	kind   jsontext.Kind
	text   string // Of anything but a number.
	number float64
}

func scalarOf(token jsontext.Token) scalar {
	if token.Kind() != jsontext.KindNumber {
		return scalar{kind: token.Kind(), text: token.String()}
	}
	number, err := token.Float()
	if err != nil {
		return scalar{kind: jsontext.KindString} // It is out of range, and counts as Infinity does.
	}
	return scalar{kind: jsontext.KindNumber, number: number}
}

// String returns the value as text, in which a whole number has no fraction.
func (s scalar) String() string {
	switch {
	case s.kind != jsontext.KindNumber:
		return s.text
	case math.Abs(s.number) < 1<<53:
		return strconv.FormatFloat(s.number, 'f', -1, 64)
	}
	return strconv.FormatFloat(s.number, 'g', -1, 64)
}

// An object holds those fields of a JSON object that results are known by, unless
// they are null. A field of a nested object is named as in "outer.inner".
type object map[string]scalar

func (o object) has(name string) bool {
	_, ok := o[name]
	return ok
}

// read replaces the content of o by the next value, which must be an object, and
// returns the digest of all of it. It keeps nothing else, however large that is.
func (o object) read(d *jsonread.Decoder) (digest, error) {
	clear(o)
	if _, err := d.ReadToken(); err != nil {
		return 0, err
	}
	return o.readMembers(d, "")
}

// readMembers reads the rest of an object whose fields are named with that prefix.
func (o object) readMembers(d *jsonread.Decoder, prefix string) (digest, error) {
	type member struct {
		key   string
		value digest
	}
	var sum digest // Adding makes the order of the members irrelevant.
	for {
		token, err := d.ReadToken()
		if err != nil || token.Kind() == jsontext.KindEndObject {
			return sum, err
		}
		key := token.String()
		isNull := d.PeekKind() == jsontext.KindNull
		name := wantedFields[prefix+key]
		value, err := o.readValue(d, name)
		if err != nil {
			return 0, err
		}
		if isNull {
			delete(o, name)
		} else {
			sum += digestOf(member{key: key, value: value})
		}
	}
}

// readValue reads any value, and keeps it under that name unless it is empty.
func (o object) readValue(d *jsonread.Decoder, name string) (digest, error) {
	token, err := d.ReadToken()
	if err != nil {
		return 0, err
	}
	value := scalarOf(token)
	if name != "" {
		o[name] = value
	}
	switch value.kind {
	case jsontext.KindBeginObject:
		return o.readMembers(d, name+".")
	case jsontext.KindBeginArray:
		return o.readElements(d)
	}
	return digestOf(value), nil
}

// readElements reads the rest of an array.
func (o object) readElements(d *jsonread.Decoder) (digest, error) {
	chain := digestOf("[")
	for d.PeekKind() != jsontext.KindEndArray {
		element, err := o.readValue(d, "")
		if err != nil {
			return 0, err
		}
		chain = digestOf([2]digest{chain, element})
	}
	_, err := d.ReadToken()
	return chain, err
}
