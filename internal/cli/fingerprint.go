package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os/exec"
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
	"github.com/sweepplan/sweepplan/jobsplit"
)

// A fingerprintCommand is the launcher's own program, which no shell reads.
type fingerprintCommand struct {
	words  []string
	dir    string
	stderr io.Writer
}

func commandLine(text string) ([]string, error) {
	words, err := splitWords(text)
	if err == nil && len(words) == 0 {
		err = errors.New("the value is empty")
	}
	return words, err
}

func (c fingerprintCommand) Fingerprints(benchmarks jobsplit.Jobs) ([]string, error) {
	rows, err := benchmarks.MarshalJSON()
	if err != nil {
		return nil, err
	}
	fail := func(message, hint string) error {
		return diag.List{diag.NewError(diag.Pos{}, diag.InvalidValue, "--fingerprint-command "+message, hint)}
	}
	// Far more than any right answer, so that a command gone wild ends.
	out := boundedBuffer{room: 1<<20 + 1024*len(benchmarks)}
	cmd := exec.Command(c.words[0], c.words[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.dir, bytes.NewReader(rows), &out, c.stderr
	if err := cmd.Run(); err != nil {
		return nil, fail("failed: "+err.Error(), "check that "+english.Quote(strings.Join(c.words, " "))+" runs in the project's folder, with no shell")
	}
	var fingerprints []string
	if json.Unmarshal(out.data, &fingerprints) != nil || fingerprints == nil {
		return nil, fail("printed "+english.Quote(string(out.data)), "it must print only a JSON array of fingerprints")
	}
	return fingerprints, nil
}

type boundedBuffer struct {
	data []byte
	room int
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if len(b.data)+len(p) > b.room {
		return 0, errors.New("it printed too much")
	}
	b.data = append(b.data, p...)
	return len(p), nil
}
