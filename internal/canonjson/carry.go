package canonjson

import "bytes"

// Carry returns stored with the edit from before to after made to it. So an
// object that was read keeps all that its reader neither knows nor changed.
func Carry(stored, before, after Object) Object {
	was, now := before.index(), after.index()
	unchanged := func(key string) bool {
		a, b := was[key], now[key]
		return a == nil && b == nil || a != nil && b != nil && bytes.Equal(a.Append(nil), b.Append(nil))
	}
	carried := make(Object, 0, len(stored))
	for _, m := range stored {
		if unchanged(m.Key) {
			carried.Add(m.Key, m.Value)
		} else if v := now[m.Key]; v != nil {
			carried.Add(m.Key, v)
		}
	}
	had := stored.index()
	for _, m := range after {
		if had[m.Key] == nil && !unchanged(m.Key) {
			carried.Add(m.Key, m.Value)
		}
	}
	return carried
}

func (o Object) index() map[string]Value {
	values := make(map[string]Value, len(o))
	for _, m := range o {
		values[m.Key] = m.Value
	}
	return values
}
