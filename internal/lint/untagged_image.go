package lint

import (
	"strings"

	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/english"
)

func untaggedImage(in Input) (findings diag.List) {
	for _, c := range in.Configs {
		// A colon before the last part is that of a registry's port.
		name := c.Image[strings.LastIndexAny(c.Image, "/#")+1:]
		if _, tag, _ := strings.Cut(name, ":"); tag == "" {
			findings = append(findings, warning(c.FieldPos("image"), "the image "+english.Quote(c.Image)+" has neither tag nor digest",
				"name the exact image, such as name:v1.2 or name@sha256:…"))
		}
	}
	return findings
}
