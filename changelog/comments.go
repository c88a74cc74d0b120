package changelog

import (
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// An addition is a new entry, and the new comments around it.
type addition struct {
	index        int // in the head
	above, below string
}

func (f *fixer) additions() (added []*addition, err error) {
	old := map[string]int{}
	for _, filler := range f.base.fillers() {
		for _, comment := range comments(filler) {
			old[comment]++
		}
	}
	byIndex := map[int]*addition{}
	for j, i := range f.newer {
		if i < 0 {
			byIndex[j] = &addition{index: j}
			added = append(added, byIndex[j])
		}
	}
	// The base's comments are looked for beside old entries first.
	fillers := f.head.fillers()
	for _, besideNew := range []bool{false, true} {
		for j, filler := range fillers {
			if (byIndex[j] != nil || byIndex[j-1] != nil) != besideNew {
				continue
			}
			var text string
			for _, comment := range comments(filler) {
				if old[comment]--; old[comment] < 0 {
					text += f.head.indent() + strings.ReplaceAll(comment, "\t", " ") + "\n"
				}
			}
			switch {
			case text == "":
			case byIndex[j] != nil:
				byIndex[j].above = text
			case byIndex[j-1] != nil:
				byIndex[j-1].below = text
			case j == 0:
				return nil, f.lostComment(1)
			default:
				return nil, f.lostComment(f.head.items[j-1].End().Line + 1)
			}
		}
	}
	return added, nil
}

func (f *fixer) lostComment(line int) error {
	return styleError(f.line(line), "a new comment here belongs to no new entry, and history must keep its bytes", "move it into a new entry, or remove it")
}

// comments returns those among the lines between entries, a document marker's too.
func comments(filler string) (all []string) {
	for _, line := range yamldoc.RawLines([]byte(filler)) {
		if at := strings.IndexByte(line, '#'); at >= 0 {
			all = append(all, yamldoc.TrimBreak(line[at:]))
		}
	}
	return all
}

// commentNotIn returns the index of the first line of body with what may be a
// comment that kept lacks, or -1.
func commentNotIn(kept, body string) int {
	known := words(kept)
	return slices.IndexFunc(yamldoc.RawLines([]byte(body)), func(line string) bool {
		line = " " + words(line)
		at := strings.Index(line, " #")
		return at >= 0 && !strings.Contains(known, strings.TrimRight(line[at+1:], `"',]`))
	})
}
