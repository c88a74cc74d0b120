// Package list holds the helpers for slices that package slices lacks.
package list

// Strings converts values of a string type.
func Strings[S ~string](values []S) []string {
	return Map(values, func(v S) string { return string(v) })
}

// Map converts each of values.
func Map[T, U any](values []T, convert func(T) U) []U {
	out := make([]U, len(values))
	for i, v := range values {
		out[i] = convert(v)
	}
	return out
}

// Set returns values as the keys of a map.
func Set[T comparable](values []T) map[T]bool {
	set := make(map[T]bool, len(values))
	for _, v := range values {
		set[v] = true
	}
	return set
}
