// Package list holds the helpers for slices that package slices lacks.
package list

// Distinct returns the first occurrence of each value.
func Distinct[T comparable](values []T) []T {
	seen := make(map[T]bool, len(values))
	distinct := make([]T, 0, len(values))
	for _, v := range values {
		if !seen[v] {
			seen[v] = true
			distinct = append(distinct, v)
		}
	}
	return distinct
}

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

// Groups sorts values by key. Groups come in the order of their first value.
func Groups[T any, K comparable](values []T, key func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, v := range values {
		k := key(v)
		if _, ok := index[k]; !ok {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], v)
	}
	return groups
}
