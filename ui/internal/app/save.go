package app

import (
	"context"
	"strings"

	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// askToSave declares the inputs on screen as an environment, under a name that the user confirms.
func (s *shell) askToSave() {
	save, project := s.access.SaveEnvironment, s.session.Project
	if save == nil {
		s.Say("Files cannot be saved here.")
		return
	}
	s.Ask(view.Question{Label: "save in tfpeel.hcl as the environment", Text: s.session.Environment, Done: func(name string) {
		name = strings.TrimSpace(name)
		runThen(s, func(context.Context) (string, error) { return save(name, project) }, func(file string) {
			if s.session.Project == project {
				s.session.MarkSaved()
			}
			s.onSaved()
			s.Say("Saved in " + file + ". Next time, choose " + name + " or pass --env " + name)
		})
	}})
}

// unlessUnsaved does something that ends the session, after asking if that would lose what could be saved.
func (s *shell) unlessUnsaved(verb string, do func()) {
	count := s.session.Unsaved()
	if count == 0 || s.access.SaveEnvironment == nil {
		do()
		return
	}
	s.confirm(draw.Count(count, "what-if")+" would be lost.",
		view.Key("", do, "y", "q").Hinted(verb+" anyway"),
		view.Key("", s.askToSave, "s", "ctrl+s").Hinted("save").When(len(s.session.WhatIfs) > 0),
		view.Key("", func() {}, "esc").Hinted("stay"))
}
