package session

import (
	"context"
	"errors"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// changed is another environment's project, before and after a what-if.
type changed struct {
	name          string
	before, after *engine.Project
}

// changeOthers passes over an environment that cannot be opened or changed, which stays as it is.
func changeOthers(ctx context.Context, all []view.Environment, current string, change view.Change) (others []changed, _ error) {
	for _, environment := range all {
		if environment.Name == current || ctx.Err() != nil {
			continue
		}
		other := changed{name: environment.Name}
		var err error
		if other.before, err = environment.Open(); err == nil {
			other.after, err = change(other.before)
		}
		if _, isBug := errors.AsType[*engine.InternalError](err); isBug {
			return nil, err
		}
		if err == nil {
			others = append(others, other)
		}
	}
	return others, ctx.Err()
}

// recordElsewhere gives each of the other environments the what-if as its own, to undo there.
func (s *Session) recordElsewhere(description string, others []changed) {
	if len(others) == 0 {
		return
	}
	renewed := view.Environments(slices.Clone(s.Environments()))
	for _, other := range others {
		at := s.indexOf(other.name)
		if at < 0 { // tfpeel.hcl has changed meanwhile
			continue
		}
		state := &State{Stack: Stack{other.after, allLayers}.clamped()}
		if visited := s.left[other.name]; visited != nil {
			state.WhatIfs = slices.Clip(visited.WhatIfs)
		}
		state.WhatIfs = append(state.WhatIfs, Applied{Description: description, Before: other.before, isFromElsewhere: true})
		s.left[other.name], renewed[at].Open = state, func() (*engine.Project, error) { return other.after, nil }
	}
	s.environments = &renewed
}

// AlsoToSave lists the other environments whose unsaved what-ifs were all made for every environment.
func (s *Session) AlsoToSave() (others []view.Environment) {
	isUnsaved := func(w Applied) bool { return !w.saved }
	isOwn := func(w Applied) bool { return !w.saved && !w.isFromElsewhere }
	for _, environment := range s.Environments() {
		if state := s.left[environment.Name]; state != nil && slices.ContainsFunc(state.WhatIfs, isUnsaved) && !slices.ContainsFunc(state.WhatIfs, isOwn) {
			others = append(others, environment)
		}
	}
	return others
}

// MarkSavedIn is MarkSaved for another environment.
func (s *Session) MarkSavedIn(name string) {
	if state := s.left[name]; state != nil {
		for n := range state.WhatIfs {
			state.WhatIfs[n].saved = true
		}
	}
}
