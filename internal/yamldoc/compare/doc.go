// Package compare holds the YAML reader against go.yaml.in/yaml/v3 and the
// public YAML test suite. It has only tests, and is a module of its own to keep
// that parser out of importers' module graphs.
package compare
