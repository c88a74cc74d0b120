// Package inorder removes repeats and forms groups while keeping the order in
// which values first appear. The order of jobs and findings is part of the
// output, so neither sorting nor ranging over a map will do.
package inorder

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

// Groups puts values with equal keys together. The groups come in the order of
// their first values.
func Groups[T any, K comparable](values []T, key func(T) K) [][]T {
	var groups [][]T
	indexOf := map[K]int{}
	for _, v := range values {
		k := key(v)
		i, seen := indexOf[k]
		if !seen {
			i = len(groups)
			indexOf[k] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], v)
	}
	return groups
}
