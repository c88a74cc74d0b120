package changelog

import (
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/entryschema"
	"github.com/sweepplan/sweepplan/internal/yamldoc"
	"github.com/sweepplan/sweepplan/matrix"
)

// Parse reads every entry of a changelog, history too. Skipped are the scenarios
// that the project skips, which an entry may name as well.
//
// The error lists every problem. The entries that come with an error are
// incomplete, and serve only to find further problems.
func Parse(name string, data []byte, skipped ...matrix.Scenario) ([]Entry, error) {
	file := yamldoc.Open(name, data)
	var entries []Entry
	for _, item := range file.Items() {
		entries = append(entries, decode(item, skipped))
	}
	return entries, file.Errors().Err()
}

// The names of an entry's fields are the same in every project.
var (
	fieldNames     = entryschema.Fields(nil).Names()
	requiredFields = entryschema.Fields(nil).Required()
)

// decode reads an entry, and reports its problems to the item's file.
func decode(item *yamldoc.Item, skipped []matrix.Scenario) Entry {
	value := item.Value("the entry")
	value.AllowUnderscores(fieldNames...)
	fields := value.Fields(fieldNames...)
	fields.Require(requiredFields...)

	keys := fields.Get("config-keys").NonEmptyList()
	e := Entry{
		ConfigKeys:       yamldoc.Each(keys, yamldoc.Value.Name),
		Description:      yamldoc.Each(fields.Get("description").NonEmptyList(), yamldoc.Value.Text),
		PRLink:           fields.Get("pr-link").Text(),
		EvalMinPrefillEP: fields.Get("eval-min-prefill-ep").Int(1),
		Pos:              item.Pos,
		KeyPos:           yamldoc.Each(keys, yamldoc.Value.Pos),
		LinkPos:          fields.Get("pr-link").Pos(),
	}
	for _, f := range flags {
		*f.field(&e) = fields.Get(f.name).Bool()
	}
	for _, scenario := range fields.Get("scenario-type").NonEmptyList() {
		name := scenario.Name()
		if message, hint := scenarioFault(name, skipped); message != "" {
			scenario.Invalid(message, hint)
		}
		e.Scenarios = append(e.Scenarios, matrix.Scenario(name))
	}
	if name, message := e.contradiction(); name != "" {
		field := fields.Get(name)
		field.Report(field.KeyPos(), diag.InvalidValue, message, contradictionHint)
	}
	return e
}
