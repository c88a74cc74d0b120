// Package changelog reads a performance changelog, finds the entries that a
// change adds to it, edits it, and merges two of its histories.
//
// A changelog is a YAML list. Each entry asks for the configs that it names to
// be measured:
//
//	# perf-changelog.yaml
//	- config-keys: [heron-fp8-*]
//	  description: [Rerun evals after the tokenizer fix]
//	  pr-link: https://github.com/example/bench/pull/12
//	  evals-only: true
//
// Entries that a change leaves alone are history, and are not validated: they may
// name configs that no longer exist, or be broken YAML.
//
// [Append], [Amend], [Fix] and [Merge] return a new text for the caller to write.
// Each keeps every entry and comment that it is given, or else fails, and writes
// its own lines with the line ends that the file already has.
package changelog
