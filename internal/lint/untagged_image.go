package lint

import (
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
)

// untaggedImage finds the images that have neither tag nor digest.
func untaggedImage(in *Input) diag.List {
	var findings diag.List
	for _, c := range in.Configs {
		// Only the last part counts, as an earlier colon is that of a registry's port.
		lastPart := c.Image[strings.LastIndexAny(c.Image, "/#")+1:]
		_, tag, _ := strings.Cut(lastPart, ":")
		if tag == "" {
			findings = append(findings, warning(c.FieldPos("image"),
				"the image "+english.Quote(c.Image)+" has neither tag nor digest",
				"name the exact image, such as name:v1.2 or name@sha256:…"))
		}
	}
	return findings
}
