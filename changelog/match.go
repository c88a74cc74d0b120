package changelog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sweepplan/sweepplan/internal/yamldoc"
)

// A likeness is how closely two entries agree, the closest first.
type likeness int

const (
	sameText  likeness = iota
	sameValue          // reformatted
	relinked           // only pr-link differs
	// An edit leaves two of keys, description and link as they were.
	sameKeysAndDescription
	sameKeysAndLink
	sameDescriptionAndLink
	unmatched
)

// A matching pairs the entries of an older version with those of a newer one.
type matching struct {
	older, newer []int      // for each entry, the index of its partner, or -1
	likeness     []likeness // for each newer entry
}

// match pairs entries in file order, closest likeness first and down to
// loosest. It parses only the entries that text alone leaves unpaired.
func match(older, newer []*yamldoc.Item, loosest likeness) matching {
	m := matching{
		older:    slices.Repeat([]int{-1}, len(older)),
		newer:    slices.Repeat([]int{-1}, len(newer)),
		likeness: slices.Repeat([]likeness{unmatched}, len(newer)),
	}
	for l := sameText; l <= loosest && slices.Contains(m.older, -1) && slices.Contains(m.newer, -1); l++ {
		waiting := map[string][]int{}
		for i, item := range older {
			if m.older[i] < 0 {
				key := identity(item, l)
				waiting[key] = append(waiting[key], i)
			}
		}
		delete(waiting, "")
		for j, item := range newer {
			if m.newer[j] >= 0 {
				continue
			}
			if key := identity(item, l); len(waiting[key]) > 0 {
				i := waiting[key][0]
				waiting[key] = waiting[key][1:]
				m.older[i], m.newer[j], m.likeness[j] = j, i, l
			}
		}
	}
	return m
}

var linkLine = regexp.MustCompile(`(?m)^ *pr[-_]link: *(\S*)$`)

// identity returns a text that is equal for entries of that likeness, or ""
// if the entry cannot be compared so.
func identity(item *yamldoc.Item, l likeness) string {
	if l == sameText {
		return item.Text
	}
	v, ok := item.Peek()
	if !ok || !v.IsMapping() {
		if l == relinked && item.Text != "" { // a link can be corrected in broken history too
			return "broken:" + linkLine.ReplaceAllString(item.Text, "pr-link:")
		}
		return ""
	}
	var fields []string
	for _, p := range v.Pairs() {
		name := strings.ReplaceAll(p.Key, "_", "-")
		if !l.compares(name) || !p.IsSet() {
			continue
		}
		if value := p.Digest(); !isFlag(name) || p.IsList() || p.IsMapping() {
			fields = append(fields, fmt.Sprintf("%q:%s", name, value))
		} else if on, ok := yamldoc.ParseBool(p.Text()); !ok {
			fields = append(fields, name+":"+value)
		} else if on {
			fields = append(fields, name)
		}
	}
	slices.Sort(fields)
	return strings.Join(fields, ",")
}

func (l likeness) compares(field string) bool {
	keys, description, link := field == "config-keys", field == "description", field == "pr-link"
	switch l {
	case relinked:
		return !link
	case sameKeysAndDescription:
		return keys || description
	case sameKeysAndLink:
		return keys || link
	case sameDescriptionAndLink:
		return description || link
	}
	return true
}

func flagNames() []string {
	return []string{"evals-only", "all-evals", "append-only", "no-evals", "retired"}
}

func isFlag(field string) bool { return slices.Contains(flagNames(), field) }

// unpaired returns the items that have no partner.
func unpaired(items []*yamldoc.Item, partners []int) (alone []*yamldoc.Item) {
	for i, item := range items {
		if partners[i] < 0 {
			alone = append(alone, item)
		}
	}
	return alone
}
