package sweepplan

import (
	"github.com/sweepplan/sweepplan/diag"
	"github.com/sweepplan/sweepplan/internal/launcher"
)

type alterations struct {
	altered map[string]bool
	errs    diag.List
}

func (s *changeState) alterations(*launcher.Files) alterations {
	change := s.compare()
	a := alterations{altered: map[string]bool{}, errs: change.Errors}
	for _, key := range change.Altered() {
		a.altered[key] = true
	}
	return a
}
