package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// ReloadError says why the files could not be read again. Place is zero unless one has a syntax error.
type ReloadError struct {
	Message string
	Place   model.Place
}

func (e *ReloadError) Error() string { return e.Message }

// Reload reads the files again, and marks what the saves so far have changed. If that fails, or brings
// in a syntax error as a half-typed file does, the project stays and ReloadError is set.
func (s *Session) Reload() { s.reloadWith(s.Project.Reload) }

// ReloadFetched is Reload with no marks, since modules that arrive are no edit.
func (s *Session) ReloadFetched() {
	s.fetched = true
	s.Reload()
}

func (s *Session) reloadWith(open func() (*engine.Project, error)) {
	before := s.Project
	s.unread = true
	s.markStale()
	work := func(ctx context.Context) (*engine.Project, error) { return reload(ctx, before, open) }
	s.reloading.Replace(view.Run(s.Runner, work, func(after *engine.Project, err error) {
		s.ReloadError = nil
		switch {
		case s.Project != before:
			s.Reload() // A what-if finished meanwhile, and must not be lost.
		case errors.As(err, &s.ReloadError):
		case err != nil:
			s.ReloadError = &ReloadError{Message: err.Error()}
		default:
			s.showEdited(after)
		}
	}))
}

func (s *Session) showEdited(edited *engine.Project) {
	stack, unedited := Stack{edited, s.Layer}, cmp.Or(s.Unedited, s.Project)
	if s.Layer == s.LastLayer() {
		stack.Layer = allLayers
	}
	s.Unedited = unedited
	if s.fetched {
		s.Unedited, s.fetched = nil, false
		s.replace(stack, Baseline{}, true)
		return
	}
	s.replace(stack, Baseline{Cause: "edits so far", Changes: func(ctx context.Context, after *engine.Snapshot) (view.Changes, error) {
		return stack.predictFrom(ctx, unedited, after)
	}}, true)
}

// markStale notes that files have changed on disk since the projects that undoing returns to were loaded.
func (s *State) markStale() {
	for n := range s.WhatIfs {
		s.WhatIfs[n].stale = true
	}
}

func reload(ctx context.Context, before *engine.Project, open func() (*engine.Project, error)) (*engine.Project, error) {
	project, err := open()
	if err != nil {
		return nil, err
	}
	// Evaluating comes first, since it is what reads the child modules.
	snapshot, err := project.Last(ctx)
	if err != nil || !project.HasSyntaxErrors() || before.HasSyntaxErrors() {
		return project, err
	}
	for _, problem := range snapshot.Diagnostics {
		if problem.Severity == model.Error && problem.Address == "" {
			return nil, &ReloadError{fmt.Sprintf("%s: %s", problem.Place, problem.Summary), problem.Place}
		}
	}
	return project, nil
}
