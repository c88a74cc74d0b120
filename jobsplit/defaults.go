package jobsplit

import (
	"slices"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/matrix"
)

// The rows of a plan spell out defaults that those of a sweep leave out. This file
// adds them when a job is written, and takes them off again when one is read.

// spellOutWorkers gives each worker its additional-settings, and in the recipe
// layout its dwdp-size. Settings that were written as null are left out instead.
func spellOutWorkers(row *matrix.Row) {
	for _, w := range row.Workers() {
		if w.AdditionalSettings == nil && !w.NullSettings {
			w.AdditionalSettings = []string{}
		}
		w.NullSettings = false
		if row.NodeCount > 0 {
			w.DWDPSize = max(1, w.DWDPSize)
		}
	}
}

// dropStatedDefaults unsets the fields of workers that only state their default,
// and reports whether there were any. A plan's JSON does not show whether a
// config wrote those.
func dropStatedDefaults(row *matrix.Row) bool {
	dropped := false
	for _, w := range row.Workers() {
		hasEmptySettings := w.AdditionalSettings != nil && len(w.AdditionalSettings) == 0
		if w.NullSettings || hasEmptySettings {
			w.NullSettings = false
			w.AdditionalSettings = nil
			dropped = true
		}
		if w.DWDPSize == 1 {
			w.DWDPSize = 0
			dropped = true
		}
	}
	return dropped
}

// spellOutPower adds the power flags that are false. Only the recipe layout has
// them, and there every multi-node row has a node count.
func spellOutPower(fields canonjson.Fields, row *matrix.Row) canonjson.Fields {
	agentic := row.Kind.Scenario() == matrix.AgenticCoding
	hasNodeCount := row.Kind.IsMultiNode() && row.NodeCount > 0
	if hasNodeCount {
		fields = orFalse(fields, "power")
	}
	if hasNodeCount && !agentic || row.Sized() && agentic {
		fields = orFalse(fields, "require-power")
	}
	if row.Sized() && row.Kind != matrix.SingleNodeAgentic {
		fields = orFalse(fields, "cpu-power")
	}
	return fields
}

// orFalse adds a flag that is false, unless the field is there.
func orFalse(fields canonjson.Fields, name string) canonjson.Fields {
	if fields.Get(name) != nil {
		return fields
	}
	return fields.With(name, jsonFalse)
}

// restoreWorkers gives the multi-node rows that were read from a plan the workers
// that their configs had, so that each has its old [matrix.Row.Fingerprint].
//
// A plan does not show whether a config stated a default or left it out. The
// recipe-fingerprint of a benchmark does, for every job of the same setup. Without
// one, the default is taken to have been left out.
func restoreWorkers(jobs Jobs, planned bool) {
	proven := map[string]workers{} // by storedSetup
	var unproven []*Job
	for i := range jobs {
		job := &jobs[i]
		if !job.Row.Kind.IsMultiNode() {
			continue
		}
		original, ok := fingerprintedWorkers(job.Row)
		if !ok {
			unproven = append(unproven, job)
			continue
		}
		proven[storedSetup(job.Row)] = original
		job.setWorkers(original)
	}
	for _, job := range unproven {
		if len(proven) > 0 {
			if original, ok := proven[storedSetup(job.Row)]; ok {
				job.setWorkers(original)
				continue
			}
		}
		if planned {
			job.setWorkers(originalWorkers(job.Row)[0])
		}
	}
}

type workers struct{ prefill, decode matrix.Worker }

// storedSetup identifies a setup as it was stored. An eval loses require-power, so
// that is left out.
func storedSetup(row matrix.Row) string {
	row.RequirePower = false
	return row.Fingerprint()
}

// fingerprintedWorkers returns the workers with which the row has the fingerprint
// that was stored with it, and reports whether there are any.
func fingerprintedWorkers(row matrix.Row) (workers, bool) {
	if row.Binding.Fingerprint == "" {
		return workers{}, false
	}
	for _, candidate := range originalWorkers(row) {
		row.Prefill = candidate.prefill
		row.Decode = candidate.decode
		if row.Fingerprint() == row.Binding.Fingerprint {
			return candidate, true
		}
	}
	return workers{}, false
}

// originalWorkers returns every pair of workers that a plan could have written as
// those of the row. The most usual comes first.
func originalWorkers(row matrix.Row) []workers {
	var all []workers
	for _, prefill := range originalsOf(row.Prefill) {
		for _, decode := range originalsOf(row.Decode) {
			all = append(all, workers{prefill: prefill, decode: decode})
		}
	}
	return all
}

func originalsOf(stored matrix.Worker) []matrix.Worker {
	all := []matrix.Worker{stored}
	switch {
	case stored.AdditionalSettings == nil:
		null := stored
		null.NullSettings = true
		all = []matrix.Worker{null, stored}
	case len(stored.AdditionalSettings) == 0:
		absent := stored
		absent.AdditionalSettings = nil
		all = []matrix.Worker{absent, stored}
	}
	if stored.DWDPSize != 1 {
		return all
	}
	withoutSize := slices.Clone(all)
	for i := range withoutSize {
		withoutSize[i].DWDPSize = 0
	}
	return append(withoutSize, all...)
}

// seemPlanned reports whether jobs that were not read as a plan come from one all the
// same. Some evals have no flag that shows it. They differ from a sweep's only in their
// workers' empty settings, which a config seldom states, so outside the array of a
// sweep they are taken to be a plan's.
func seemPlanned(jobs Jobs, isSweep bool) bool {
	allCouldBe := !isSweep
	for i := range jobs {
		if jobs[i].spellsOutDefaults() {
			return true
		}
		allCouldBe = allCouldBe && jobs[i].couldBePlannedEval()
	}
	return allCouldBe
}

// couldBePlannedEval reports whether a job is an eval to which a plan would add nothing.
func (j *Job) couldBePlannedEval() bool {
	if !j.EvalOnly || j.Row.Kind == matrix.MultiNode && j.EvalReason != evalselect.All {
		return false
	}
	return !slices.ContainsFunc(j.Row.Workers(), func(w matrix.Role) bool {
		return w.AdditionalSettings == nil || j.Row.NodeCount > 0 && w.DWDPSize == 0
	})
}

// spellsOutDefaults reports whether a job was read with a flag that only a plan
// writes when it is false.
func (j *Job) spellsOutDefaults() bool {
	flags := []string{evalOnlyField, allConcsField, "power", "require-power", "cpu-power"}
	return slices.ContainsFunc(j.overrides, func(o override) bool {
		return o.stored == "false" && slices.Contains(flags, o.name)
	})
}

// setWorkers changes the workers of a job that was read, but not its JSON.
func (j *Job) setWorkers(w workers) {
	stored := applyOverrides(j.fields(nil), j.overrides)
	j.Row.Prefill = w.prefill
	j.Row.Decode = w.decode
	j.Row = j.Row.WithConc(j.Row.Conc...) // Other jobs get the same workers.
	j.overrides = findOverrides(j.fields(nil), stored)
}
