package jobsplit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/evalselect"
	"github.com/sweepplan/sweepplan/matrix"
)

// String returns the job as one line, for people to read and for tests to store.
// Its form will not change between releases:
//
//	single-node-config heron-fp8-mi355x-sglang mi355x 8k1k tp4+ep4 spec=mtp conc=64 setup=3f2a9c0d41be
//	eval-config heron-fp8-mi355x-sglang mi355x 8k1k tp4+ep4 spec=mtp conc=64 suite=standard setup=3f2a9c0d41be
//
// The words are the bucket, the config key (- if it is not known), the runner,
// the sequence length or "agentic", and the parallelism, which for a multi-node
// row reads like "prefill=2xtp4 decode=1xtp8+ep8+dpa". Then come spec and
// offload if the row has them, and the concurrencies. An eval adds eval-conc if it
// runs at just one of several, its suite, and in "by" the framework that runs the
// suite, if one is named. Text that is not a plain word is quoted.
//
// The last word is a hash of everything else in the row, such as its image, so
// jobs that run differently never share a line. What does not alter the run is
// left out: a job's priority, and whether a benchmark's row is also evaluated.
func (j Job) String() string {
	return string(j.appendLine(nil, j.setupHash()))
}

// String returns the line of each job, as [Job.String] gives it, and a line break
// after each.
func (jobs Jobs) String() string {
	const usualLength = 128
	text := make([]byte, 0, usualLength*len(jobs))
	for i, hash := range jobs.setupHashes() {
		text = jobs[i].appendLine(text, hash)
		text = append(text, '\n')
	}
	return string(text)
}

func (j *Job) appendLine(line []byte, setupHash string) []byte {
	row := &j.Row
	line = appendWord(line, "", string(j.Bucket))
	line = appendWord(line, " ", row.Config)
	line = appendWord(line, " ", row.Runner)
	if row.Kind.Scenario() == matrix.AgenticCoding {
		line = append(line, " agentic"...)
	} else {
		line = appendWord(line, " ", row.SeqLen.String())
	}
	if !row.Kind.IsMultiNode() {
		line = appendParallelism(line, " ", row.Parallelism)
	}
	for _, worker := range row.Workers() {
		line = appendNumber(line, " "+worker.Name+"=", worker.NumWorker)
		line = appendParallelism(line, "x", worker.Parallelism)
		line = appendSize(line, "+dwdp", worker.DWDPSize)
	}
	if row.SpecDecoding != "" && row.SpecDecoding != "none" {
		line = appendWord(line, " spec=", row.SpecDecoding)
	}
	if row.KVOffloadBackend.Name != "" {
		line = appendWord(line, " offload=", row.KVOffloadBackend.Name)
	}
	separator := " conc="
	for _, conc := range row.Conc {
		line = appendNumber(line, separator, conc)
		separator = ","
	}
	if j.Bucket.IsEval() {
		if j.EvalConc > 0 && !slices.Equal(row.Conc, []int{j.EvalConc}) {
			line = appendNumber(line, " eval-conc=", j.EvalConc)
		}
		line = appendSuite(line, j.Suite)
	}
	return appendWord(line, " setup=", setupHash)
}

func appendParallelism(line []byte, prefix string, p matrix.Parallelism) []byte {
	line = append(line, prefix...)
	line = appendNumber(line, "tp", p.TP)
	line = appendSize(line, "+pp", p.PP)
	line = appendSize(line, "+dcp", p.DCPSize)
	line = appendSize(line, "+pcp", p.PCPSize)
	line = appendSize(line, "+ep", p.EP)
	if p.DPAttn {
		line = append(line, "+dpa"...)
	}
	return line
}

func appendSuite(line []byte, suite evalselect.Suite) []byte {
	if suite.Name == "" {
		line = append(line, " suite=standard"...)
	} else {
		line = appendWord(line, " suite=", suite.Name)
	}
	if suite.Framework != "" {
		line = appendWord(line, " by=", suite.Framework)
	}
	return line
}

// appendSize appends a size of parallelism, unless it has its default of 1.
func appendSize(line []byte, prefix string, size int) []byte {
	if size <= 1 {
		return line
	}
	return appendNumber(line, prefix, size)
}

func appendNumber(line []byte, prefix string, n int) []byte {
	return strconv.AppendInt(append(line, prefix...), int64(n), 10)
}

// appendWord appends text such that it is one word, and holds no command for a
// terminal or a workflow's log.
func appendWord(line []byte, prefix, text string) []byte {
	line = append(line, prefix...)
	switch {
	case text == "":
		return append(line, '-')
	case text == "-" || text == "standard" || strings.ContainsFunc(text, needsQuotes):
		return append(line, strings.ReplaceAll(strconv.QuoteToASCII(text), "#", `\x23`)...)
	}
	return append(line, text...)
}

func needsQuotes(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '#' }
