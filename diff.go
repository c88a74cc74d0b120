package sweepplan

import (
	"maps"
	"reflect"
	"slices"

	"github.com/sweepplan/sweepplan/changelog"
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/inorder"
	"github.com/sweepplan/sweepplan/internal/launcher"
	"github.com/sweepplan/sweepplan/internal/pointdiff"
	"github.com/sweepplan/sweepplan/jobsplit"
	"github.com/sweepplan/sweepplan/matrix"
)

// A Diff is how the points of two revisions differ, with their inputs and evals.
type Diff struct {
	// Configs are those whose points differ: the head's in order, then deleted ones.
	Configs []ConfigDiff `json:"configs"`

	// AppendOnly reports whether append-only entries that named those configs
	// would be accepted. If not, Obstacles says why, unless nothing differs.
	AppendOnly bool      `json:"append-only"`
	Obstacles  diag.List `json:"obstacles"`

	// Inputs are the changed scripts, CONFIG_FILE recipes and watched files of the
	// points that both revisions have, sorted by file.
	Inputs []InputDiff `json:"inputs,omitempty"`

	// Evals is nil if the change neither gains nor loses an eval.
	Evals *EvalDiff `json:"evals,omitempty"`
}

// UnmarshalJSON reads what marshalling a Diff gives, and refuses JSON of any
// other shape. Its rows are read by [matrix.Row.UnmarshalJSON].
func (d *Diff) UnmarshalJSON(data []byte) error {
	type fields Diff // without this method
	return readObject(data, (*fields)(d), "a diff", "configs", "append-only")
}

// A ConfigDiff is how the points of one config differ.
type ConfigDiff struct {
	Config  string      `json:"config"`
	InBase  bool        `json:"in-base"`
	InHead  bool        `json:"in-head"`
	Added   []SetupDiff `json:"added"`
	Removed []SetupDiff `json:"removed"`
	Changed []SetupDiff `json:"changed"`
}

// A SetupDiff is some points of one setup. A point counts as changed if one
// is removed and one added at the same concurrency, kind and sequence length;
// the most alike are paired first.
type SetupDiff struct {
	// Row is the setup's first row, and Pos its item: in the head, or for
	// removed points in the base.
	Row  matrix.Row `json:"row"`
	Pos  diag.Pos   `json:"pos"`
	Conc []int      `json:"conc"`

	Fields []FieldDiff `json:"fields,omitempty"` // of changed points

	// EditedFile is the recipe file of changed points, if its content changed too.
	EditedFile string `json:"edited-file,omitempty"`
}

// A FieldDiff is one field of a row's JSON that differs.
type FieldDiff struct {
	Name string `json:"name"` // such as "image" or "prefill.tp"
	Old  string `json:"old"`  // as JSON text; empty if the field is absent
	New  string `json:"new"`
}

// An InputDiff is a changed file that points of both revisions run with.
type InputDiff struct {
	File    string   `json:"file"`    // from the project's root
	Configs []string `json:"configs"` // those with such points, in the head's order
}

// An EvalDiff compares the evals that each revision plans for one entry that
// names the configs whose points differ. If the change alters how evals are
// selected, that entry names every config.
type EvalDiff struct {
	// Counts has an element for each scenario with an eval in either plan.
	Counts []EvalCount `json:"counts"`

	// Configs are those that gain or lose an eval: the head's in order, then
	// deleted ones. An eval that stays with a changed point is neither.
	Configs []ConfigEvalDiff `json:"configs"`
}

// An EvalCount is the number of eval jobs of one scenario in each revision.
type EvalCount struct {
	Scenario matrix.Scenario `json:"scenario"`
	Base     int             `json:"base"`
	Head     int             `json:"head"`
}

// A ConfigEvalDiff is the evals that one config gains and loses.
type ConfigEvalDiff struct {
	Config string       `json:"config"`
	Gained []SetupEvals `json:"gained"`
	Lost   []SetupEvals `json:"lost"`
}

// SetupEvals are eval jobs of one setup and suite, one for each element of Conc.
type SetupEvals struct {
	// Row is that of the first job, and Pos its item: in the head, or for lost
	// evals in the base.
	Row  matrix.Row `json:"row"`
	Pos  diag.Pos   `json:"pos"`
	Conc []int      `json:"conc"`

	Suite string `json:"suite,omitempty"` // empty for the standard eval
}

// Diff compares the configs of the two revisions. It reads no changelog.
func (c Change) Diff() (*Diff, error) {
	s, err := c.open()
	if err != nil {
		return nil, err
	}
	if err := s.head.errs.Err(); err != nil {
		return nil, err
	}
	base := s.readBase()
	if len(base.errs) > 0 {
		return nil, diag.List{inBase(base.errs)}
	}

	points := pointdiff.Compare(s.head.configs, base.configs)
	allKeys := inorder.Distinct(append(s.head.configs.Keys(), base.configs.Keys()...))
	configs, errs := points.Configs(allKeys)
	if err := errs.Err(); err != nil {
		return nil, err
	}
	diff := &Diff{Configs: []ConfigDiff{}, Obstacles: diag.List{}, Inputs: s.diffInputs(points)}
	var differing []string
	for _, config := range configs {
		differing = append(differing, config.Key)
		diff.Configs = append(diff.Configs, ConfigDiff{
			Config:  config.Key,
			InBase:  config.InBase,
			InHead:  config.InHead,
			Added:   setupDiffs(config.Added),
			Removed: setupDiffs(config.Removed),
			Changed: setupDiffs(config.Changed),
		})
	}
	if len(configs) > 0 {
		diff.Obstacles = s.obstaclesToAppending(points, differing).Sorted()
		diff.AppendOnly = len(diff.Obstacles) == 0
	}

	evaluated := differing
	if !s.head.selectsEvalsLike(base) {
		evaluated = allKeys
	}
	diff.Evals, err = s.diffEvals(evaluated, configs)
	if err != nil {
		return nil, err
	}
	return diff, nil
}

func setupDiffs(setups []pointdiff.Setup) []SetupDiff {
	diffs := make([]SetupDiff, len(setups))
	for i, setup := range setups {
		diffs[i] = SetupDiff{Row: setup.Row, Pos: setup.Row.Pos, Conc: setup.Conc, EditedFile: setup.EditedFile}
		for _, field := range setup.Fields {
			diffs[i].Fields = append(diffs[i].Fields, FieldDiff(field))
		}
	}
	return diffs
}

// obstaclesToAppending returns the errors of one append-only entry that names
// every config of the head that is rewritten or among differing.
func (s *changeState) obstaclesToAppending(points *pointdiff.Comparison, differing []string) diag.List {
	isDiffering := map[string]bool{}
	for _, key := range differing {
		isDiffering[key] = true
	}
	keys := slices.DeleteFunc(s.head.configs.Keys(), func(key string) bool {
		return !isDiffering[key] && !points.Rewritten(key)
	})
	if len(keys) == 0 { // the change only deletes configs, and an entry needs a key
		return points.CheckScope(diag.Pos{}, nil)
	}
	_, err := s.head.Plan([]changelog.Entry{{ConfigKeys: keys, AppendOnly: true}}, Options{Base: s.base})
	return diag.From(err)
}

func (s *changeState) diffInputs(points *pointdiff.Comparison) []InputDiff {
	headFiles := launcher.Open(s.at.Whole, s.at.Path)
	baseFiles := launcher.Open(s.baseAt.Whole, s.baseAt.Path)
	inputs := launcher.Compare(headFiles, baseFiles, s.head.settings.Watch)

	configsOf := map[string][]string{}
	for _, key := range s.head.configs.Keys() {
		if len(inputs.Changed(s.head.catalog.ItemRows(key))) == 0 {
			continue // most configs end here, before the cost of finding their old points
		}
		for _, file := range inputs.Changed(points.OldRows(key)) {
			configsOf[file] = append(configsOf[file], key)
		}
	}
	var diffs []InputDiff
	for _, file := range slices.Sorted(maps.Keys(configsOf)) {
		diffs = append(diffs, InputDiff{File: file, Configs: configsOf[file]})
	}
	return diffs
}

// selectsEvalsLike reports whether two projects select the same evals among the
// same rows. The policy goes by the names of sequence lengths, so those count too.
func (p *Project) selectsEvalsLike(other *Project) bool {
	return reflect.DeepEqual(p.policy, other.policy) &&
		slices.Equal(p.settings.Schema.SeqLens, other.settings.Schema.SeqLens)
}

// diffEvals compares the evals that one entry naming the keys starts in each revision.
func (s *changeState) diffEvals(keys []string, configs []pointdiff.Config) (*EvalDiff, error) {
	headJobs, err := s.head.evalsAmong(keys)
	if err != nil {
		return nil, err
	}
	baseJobs, err := s.base.evalsAmong(keys)
	if err != nil {
		return nil, err
	}
	gained, lost := pointdiff.Evals(headJobs, baseJobs, configs)
	if len(gained)+len(lost) == 0 {
		return nil, nil
	}

	diff := &EvalDiff{}
	for _, scenario := range matrix.Scenarios() {
		count := EvalCount{Scenario: scenario, Base: countIn(baseJobs, scenario), Head: countIn(headJobs, scenario)}
		if count.Base+count.Head > 0 {
			diff.Counts = append(diff.Counts, count)
		}
	}
	for _, key := range keys {
		if len(gained[key])+len(lost[key]) > 0 {
			config := ConfigEvalDiff{Config: key, Gained: setupEvals(gained[key]), Lost: setupEvals(lost[key])}
			diff.Configs = append(diff.Configs, config)
		}
	}
	return diff, nil
}

// evalsAmong selects evals among the project's configs that have one of the keys.
// It takes them as one batch, in the project's own order, and passes over those
// that cannot be expanded, as they have no points.
func (p *Project) evalsAmong(keys []string) (jobsplit.Jobs, error) {
	isWanted := map[string]bool{}
	for _, key := range keys {
		isWanted[key] = true
	}
	var batch []matrix.Row
	for _, key := range p.configs.Keys() {
		if isWanted[key] {
			rows, _ := pointdiff.Rows(p.configs, key)
			batch = append(batch, rows...)
		}
	}
	return jobsplit.Split(batch, jobsplit.EvalsOnly, p.policy)
}

func countIn(jobs jobsplit.Jobs, scenario matrix.Scenario) int {
	n := 0
	for i := range jobs {
		if jobs[i].Row.Kind.Scenario() == scenario {
			n++
		}
	}
	return n
}

func setupEvals(setups []pointdiff.SetupEvals) []SetupEvals {
	evals := make([]SetupEvals, len(setups))
	for i, setup := range setups {
		evals[i] = SetupEvals{Row: setup.Row, Pos: setup.Row.Pos, Conc: setup.Conc, Suite: setup.Suite}
	}
	return evals
}
