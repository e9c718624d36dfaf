package app

import (
	"errors"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/app/session"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// Supply implements [view.Shell].
func (s *shell) Supply(variable string) {
	if s.nav.scene.Likely(variable) == "" {
		s.Set(variable + " = ")
		return
	}
	s.assumeLikely(variable, false)
}

func (s *shell) assumeLikely(variable string, everywhere bool) {
	change := func(p *engine.Project) (*engine.Project, error) {
		if p.Likely(variable) == "" {
			return nil, errors.New("there is no likely value for " + variable)
		}
		return p.WithAssumption(variable + "=" + model.Quote(p.Likely(variable)))
	}
	s.session.Try(session.WhatIf{Description: variable + " assumed", Change: change, Everywhere: everywhere, Unmarked: true})
}

// assumeEverywhere gives each environment its own likely value, or else all of them the one that the user types.
func (s *shell) assumeEverywhere() {
	variable := s.nav.here().Lacking
	if s.nav.scene.Likely(variable) != "" {
		s.assumeLikely(variable, true)
		return
	}
	s.Ask(view.Question{Label: "in every environment, assume " + variable + " =", Done: func(text string) {
		change := func(p *engine.Project) (*engine.Project, error) { return p.WithAssumption(variable + "=" + text) }
		s.session.Try(session.WhatIf{Description: variable + " assumed", Change: change, Everywhere: true, Unmarked: true})
	}})
}
