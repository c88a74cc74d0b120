package cli

import (
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/internal/spell"
)

var fileKinds = []string{
	string(sweepplan.MasterFile),
	string(sweepplan.RunnersFile),
	string(sweepplan.ChangelogFile),
	string(sweepplan.SettingsFile),
}

func schemaCommand() command {
	return command{
		name:     "schema",
		operands: strings.Join(fileKinds, "|"),
		summary:  "Print a JSON Schema of a project's file, for editors",
		examples: "sweepplan schema master > master.schema.json",
		flags:    func(o *options) []flag { return append(o.fileFlags(), o.chdirFlag()) },
		run:      (*invocation).runSchema,
	}
}

func (inv *invocation) runSchema() ([]byte, error) {
	if len(inv.operands) != 1 {
		return nil, usagef("schema needs one of: %s", strings.Join(fileKinds, ", "))
	}
	kind := inv.operands[0]
	if !slices.Contains(fileKinds, kind) {
		return nil, usagef("unknown schema %q; %s", kind, spell.Hint(kind, fileKinds))
	}
	w, err := inv.open()
	if err != nil {
		return nil, err
	}
	inv.format = "json"
	return sweepplan.JSONSchema(w.files, sweepplan.FileKind(kind), w.overrides)
}
