package yamldoc

import (
	"strconv"
	"strings"

	"github.com/sweepplan/sweepplan/internal/canonjson"
	"github.com/sweepplan/sweepplan/internal/english"
)

// applyTag respells n so that it reads as the tag says without it.
func (p *parser) applyTag(tag *token, n *node) {
	name := tag.text
	if rest, ok := strings.CutPrefix(name, "!<tag:yaml.org,2002:"); ok && strings.HasSuffix(rest, ">") {
		name = "!!" + strings.TrimSuffix(rest, ">")
	}
	fits := n.kind == scalar
	switch name {
	case "!": // PyYAML types the text as if it had no quotes
		n.plain = fits
		fits = true
	case "!!seq", "!!omap", "!!pairs":
		fits = n.kind == list
	case "!!map", "!!set":
		fits = n.kind == mapping
	case "!!str", "!!timestamp":
		n.plain = false
	case "!!null":
		n.plain = true
		n.text = ""
	case "!!merge":
		n.plain = true
		n.text = "<<"
	case "!!bool":
		n.plain = true
		n.text = strings.ToLower(n.text)
		_, fits = resolveBool(n.text)
	case "!!int":
		n.plain = true
		n.text = strings.TrimSpace(n.text)
		fits = resolveNumber(n.text) != nil && !strings.Contains(n.text, ".")
	case "!!float":
		n.plain = true
		n.text, fits = spellAsFloat(strings.TrimSpace(n.text))
	case "!!binary":
		if p.file.foreign { // its text is kept, since no field is read from it
			n.plain = false
			break
		}
		fallthrough
	default:
		p.failAt(tag.offset, "tag "+english.Quote(tag.text)+" is not supported", quoteIt)
	}
	if !fits && !n.bad {
		p.failAt(tag.offset, "the value is not what its tag "+english.Quote(tag.text)+" says", "remove the tag")
	}
}

func spellAsFloat(text string) (spelt string, ok bool) {
	if strings.Contains(text, ":") && !strings.Contains(text, ".") {
		text += ".0"
	}
	if strings.Contains(text, ".") && resolveNumber(text) != nil {
		return text, true
	}
	x, err := strconv.ParseFloat(withoutUnderscores(text), 64)
	spelt = string(canonjson.Float(x).Append(nil))
	if !strings.Contains(spelt, ".") {
		spelt = strings.Replace(spelt, "e", ".0e", 1)
	}
	return spelt, err == nil && resolveNumber(spelt) != nil
}
