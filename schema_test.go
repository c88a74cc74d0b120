package sweepplan_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/sweepplan/sweepplan"
	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/testutil"
)

var kindsOfFiles = map[string]sweepplan.FileKind{
	testutil.AMD:       sweepplan.MasterFile,
	testutil.NVIDIA:    sweepplan.MasterFile,
	testutil.Runners:   sweepplan.RunnersFile,
	testutil.Changelog: sweepplan.ChangelogFile,
	testutil.Settings:  sweepplan.SettingsFile,
}

// validateFile holds one file of a project against the project's schema for it.
func validateFile(t *testing.T, files testutil.Files, name, text string) error {
	t.Helper()
	schemaText, err := sweepplan.JSONSchema(files.FS(), kindsOfFiles[name], sweepplan.Settings{})
	testutil.NoError(t, err)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(schemaText))
	testutil.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	testutil.NoError(t, compiler.AddResource("schema.json", document))
	schema, err := compiler.Compile("schema.json")
	testutil.NoError(t, err)

	asJSON, err := yaml.YAMLToJSON([]byte(text))
	testutil.NoError(t, err)
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(asJSON))
	testutil.NoError(t, err)
	return schema.Validate(value)
}

func TestSchemasAcceptTheSamples(t *testing.T) {
	samples := map[string]testutil.Files{
		"scripts": testutil.Sample(t),
		"recipes": testutil.Recipes(t),
		"sized":   testutil.Sized(t),
	}
	for sample, files := range samples {
		for name := range kindsOfFiles {
			if text, exists := files[name]; exists {
				t.Run(sample+"/"+name, func(t *testing.T) { testutil.NoError(t, validateFile(t, files, name, text)) })
			}
		}
	}
	testutil.NoError(t, validateFile(t, testutil.Files{}, testutil.Settings, everySetting))
}

func TestASchemaAgreesWithTheDecoder(t *testing.T) {
	const settings = "extra-fields: [ratio]\nskip-scenarios: [video]\nspec-decoding: [dspark]\nminutes: [{eval: 1}]\n"
	const item = "{ tp: 1, conc-start: 64"
	const link = "  pr-link: https://github.com/example/bench/pull/1\n"
	tests := []struct {
		name      string
		file      string
		old, with string
		valid     bool
	}{
		{name: "a misspelt field of a config", file: testutil.AMD, old: "precision:", with: "precison:"},
		{name: "a misspelt field of an item", file: testutil.AMD, old: item, with: item + ", dp-atn: true"},
		{name: "a misspelt field of a worker", file: testutil.NVIDIA, old: "num-worker:", with: "num-workers:"},
		{name: "a field of another layout", file: testutil.AMD, old: item, with: item + ", srt-recipe: a.yaml"},
		{name: "a missing field", file: testutil.AMD, old: "  precision: fp8\n", with: ""},
		{name: "a count of 0", file: testutil.AMD, old: item, with: item + ", ep: 0"},
		{name: "an isl of 1", file: testutil.AMD, old: "isl: 1024", with: "isl: 1", valid: true},
		{name: "an osl of 1", file: testutil.AMD, old: "osl: 1024", with: "osl: 1", valid: true},
		{name: "text for a count", file: testutil.AMD, old: item, with: item + ", ep: many"},
		{name: "text for a bool", file: testutil.AMD, old: item, with: item + ", dp-attn: maybe"},
		{name: "an unknown value", file: testutil.AMD, old: item, with: item + ", spec-decoding: eagle"},
		{
			name:  "a value of the settings",
			file:  testutil.AMD,
			old:   item,
			with:  item + ", spec-decoding: dspark",
			valid: true,
		},
		{name: "an extra field", file: testutil.AMD, old: item, with: item + ", ratio: [2.5]", valid: true},
		{
			name:  "a quoted count and a yes",
			file:  testutil.AMD,
			old:   item,
			with:  item + `, ep: "1", dp-attn: yes`,
			valid: true,
		},
		{
			name:  "null for an optional field",
			file:  testutil.AMD,
			old:   item,
			with:  item + ", spec-decoding: ~",
			valid: true,
		},
		{
			name:  "a skipped scenario",
			file:  testutil.AMD,
			old:   "scenarios:\n",
			with:  "scenarios:\n    video: [1]\n",
			valid: true,
		},
		{name: "a misspelt field of a record", file: testutil.Runners, old: "gpus-per-node", with: "gpu-per-node"},
		{name: "a misspelt field of an entry", file: testutil.Changelog, old: link, with: link + "  eval-only: true\n"},
		{
			name:  "a skipped scenario of an entry",
			file:  testutil.Changelog,
			old:   link,
			with:  link + "  scenario-type: [video]\n",
			valid: true,
		},
		{
			name: "a misspelt field of a rule",
			file: testutil.Settings,
			old:  "eval: 1",
			with: "eval: 1, where: {hardwear: a}",
		},
		{
			name:  "a list of patterns",
			file:  testutil.Settings,
			old:   "eval: 1",
			with:  "eval: 1, where: {image: [a]}",
			valid: true,
		},
	}
	sample := testutil.Sample(t).With(testutil.Settings, settings)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			edited := sample.Replace(test.file, test.old, test.with)
			if err := validateFile(t, sample, test.file, edited[test.file]); (err == nil) != test.valid {
				t.Errorf("the schema says %v, want valid = %t", err, test.valid)
			}
			_, openErr := sweepplan.Open(edited.FS())
			_, parseErr := changelog.Parse(testutil.Changelog, []byte(edited[testutil.Changelog]), "video")
			if err := errors.Join(openErr, parseErr); (err == nil) != test.valid {
				t.Errorf("the decoder says %v, want valid = %t", err, test.valid)
			}
		})
	}
}

func TestTheSchemaOfTheSettingsHasTheDecodersBounds(t *testing.T) {
	tests := []struct {
		name  string
		text  string
		valid bool
	}{
		{name: "a length of 1", text: "seq-lens: {tiny: [1, 1]}", valid: true},
		{name: "a length of 0", text: "seq-lens: {tiny: [0, 1]}"},
		{name: "a floor of 1", text: "evals: {min-conc: 1}", valid: true},
		{name: "a floor of 0", text: "evals: {min-conc: 0}"},
		{name: "no evaluated length", text: "evals: {seq-lens: []}"},
		{name: "a suite with no name", text: "evals: {suites: {wren: {framework: a}}}"},
		{name: "a suite with no framework", text: "evals: {suites: {wren: {suite: a}}}"},
		{name: "jobs of 1 minute", text: "minutes: [{benchmark: 1, eval: 1}]", valid: true},
		{name: "a benchmark of no time", text: "minutes: [{benchmark: 0}]"},
		{name: "an eval of no time", text: "minutes: [{eval: 0}]"},
		{name: "a budget of 1", text: "budget: [{gpu-hours: 1}]", valid: true},
		{name: "a budget of 0", text: "budget: [{gpu-hours: 0}]"},
		{name: "a budget with no hours", text: "budget: [{where: {image: a}}]"},
		{name: "a ban with no reason", text: "forbid: [{where: {image: a}}]"},
		{name: "a watch with no files", text: "watch: [{where: {image: a}}]"},
		{name: "a watch with an empty list", text: "watch: [{files: []}]"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			schemaErr := validateFile(t, testutil.Files{}, testutil.Settings, test.text)
			testutil.Same(t, "valid for the schema", schemaErr == nil, test.valid)
			_, decoderErr := readSettings(test.text)
			testutil.Same(t, "valid for the decoder", decoderErr == nil, test.valid)
		})
	}
}

func TestEveryFieldOfASchemaIsDescribed(t *testing.T) {
	var check func(path string, value any)
	check = func(path string, value any) {
		switch value := value.(type) {
		case []any:
			for _, item := range value {
				check(path, item)
			}
		case map[string]any:
			properties, _ := value["properties"].(map[string]any)
			for name, property := range properties {
				if property.(map[string]any)["description"] == nil {
					t.Errorf("%s.%s has no description", path, name)
				}
			}
			for key, inner := range value {
				check(path+"."+key, inner)
			}
		}
	}
	for _, kind := range kindsOfFiles {
		text, err := sweepplan.JSONSchema(testutil.Recipes(t).FS(), kind, sweepplan.Settings{})
		testutil.NoError(t, err)
		var document any
		testutil.NoError(t, json.Unmarshal(text, &document))
		check(string(kind), document)
	}
}

func TestJSONSchemaRefusesMisuse(t *testing.T) {
	if _, err := sweepplan.JSONSchema(nil, sweepplan.SettingsFile, sweepplan.Settings{}); err == nil {
		t.Error("a nil file system gives no error")
	}
	if _, err := sweepplan.JSONSchema(testutil.Sample(t).FS(), "policy", sweepplan.Settings{}); err == nil {
		t.Error("an unknown kind gives no error")
	}
}

func TestTheSchemaOfAMasterNeedsOnlyTheRunners(t *testing.T) {
	sample := testutil.Sample(t)
	tests := []struct {
		name  string
		files testutil.Files
		want  []diag.Code
	}{
		{name: "a master may be broken", files: sample.With(testutil.AMD, "a: [")},
		{name: "there may be no label yet", files: sample.With(testutil.Runners, "labels: {}")},
		{name: "the runners may not", files: sample.With(testutil.Runners, "a: ["), want: []diag.Code{diag.Syntax}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			schema, err := sweepplan.JSONSchema(test.files.FS(), sweepplan.MasterFile, sweepplan.Settings{})
			testutil.Same(t, "errors", testutil.Codes(diag.From(err)), test.want)
			if err == nil {
				testutil.Contains(t, string(schema), `"search-space"`)
			}
		})
	}
}

func ExampleJSONSchema() {
	text, err := sweepplan.JSONSchema(os.DirFS("examples/project"), sweepplan.SettingsFile, sweepplan.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	var schema struct {
		Properties map[string]struct{ Description string }
	}
	if err := json.Unmarshal(text, &schema); err != nil {
		log.Fatal(err)
	}
	fmt.Println(schema.Properties["budget"].Description)
	// Output: How many GPU-hours one plan may take before check warns.
}
