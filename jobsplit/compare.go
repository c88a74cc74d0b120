package jobsplit

// Compare returns the jobs that only after has, and those that only before has,
// each in their order. Benchmarks and evals both count, and so do repeats.
//
// Two jobs are the same if their lines are; see [Job.String]. A canary is the
// same as the benchmark that it was. If a job of either list has no config key,
// as one read from JSON may not, no keys are compared.
func Compare(before, after Jobs) (added, removed Jobs) {
	withKeys := before.haveKeys() && after.haveKeys()
	beforeLines := before.comparedLines(withKeys)
	afterLines := after.comparedLines(withKeys)
	return after.notIn(afterLines, beforeLines), before.notIn(beforeLines, afterLines)
}

func (jobs Jobs) haveKeys() bool {
	for i := range jobs {
		if jobs[i].Row.Config == "" {
			return false
		}
	}
	return true
}

// comparedLines returns the text by which each job is compared.
func (jobs Jobs) comparedLines(withKeys bool) []string {
	lines := make([]string, len(jobs))
	for i, hash := range jobs.setupHashes() {
		job := jobs[i]
		if job.Bucket == Canary {
			job.Bucket = Single
		}
		if !withKeys {
			job.Row.Config = ""
		}
		lines[i] = string(job.appendLine(nil, hash))
	}
	return lines
}

// notIn returns the jobs whose lines are left over once each of others has
// cancelled one.
func (jobs Jobs) notIn(lines, others []string) Jobs {
	unused := make(map[string]int, len(others))
	for _, line := range others {
		unused[line]++
	}
	var left Jobs
	for i, line := range lines {
		if unused[line] > 0 {
			unused[line]--
		} else {
			left = append(left, jobs[i])
		}
	}
	return left
}
