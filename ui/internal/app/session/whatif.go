package session

import (
	"context"
	"errors"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// maxUndo bounds the projects, and so the snapshots, that one session keeps alive.
const maxUndo = 30

// WhatIf asks for a change to the project, in memory.
type WhatIf struct {
	Description string
	Change      view.Change
	// Everywhere makes the change in the other environments too.
	Everywhere bool
	// Unmarked is for a change that only fills in what was unknown, and so is nothing that a plan would do.
	Unmarked bool
	// Refused, if set, gets the change's error in place of Session.Fail.
	Refused func(error)
}

// Applied is a what-if in force, with the project that undoing it returns to.
type Applied struct {
	Description string
	Before      *engine.Project
	saved       bool
	// isFromElsewhere is set if it was asked for in another environment.
	isFromElsewhere bool
	stale           bool // files have changed on disk since Before was loaded
}

// Try applies a what-if after those asked for earlier, since each builds on the last.
func (s *Session) Try(w WhatIf) {
	s.queue = append(s.queue, w)
	if len(s.queue) == 1 {
		s.applyNext()
	}
}

// Undo takes back the last what-if. It waits in the same queue, as one with no Change.
func (s *Session) Undo() { s.Try(WhatIf{}) }

func (s *Session) applyNext() {
	if len(s.queue) == 0 {
		return
	}
	w, before, isUndo := s.queue[0], s.Project, s.queue[0].Change == nil
	if isUndo {
		w.Description, w.Change = s.undoChange()
	}
	var others []changed
	environments, current := s.Environments(), s.Environment
	apply := func(ctx context.Context) (*engine.Project, error) {
		after, err := w.Change(before)
		if err == nil && w.Everywhere {
			others, err = changeOthers(ctx, environments, current, w.Change)
		}
		return after, err
	}
	s.applying.Replace(view.Run(s.Runner, apply, func(after *engine.Project, err error) {
		switch {
		case s.Project != before:
			s.applyNext() // A reload finished meanwhile, so the what-if is applied again, to the newer files.
			return
		case err != nil && w.Refused != nil:
			w.Refused(err)
		case err != nil:
			s.Fail(err)
		default:
			s.record(w.Description, isUndo)
			s.recordElsewhere(w.Description, others)
			s.Unedited = nil
			var baseline Baseline
			if !w.Unmarked {
				baseline = Against(w.Description, engine.Diff, Stack{before, allLayers}.snapshot)
			}
			// A what-if is about the outcome, so it shows the whole stack.
			s.replace(Stack{after, allLayers}, baseline, false)
		}
		s.queue = s.queue[1:]
		s.applyNext()
	}))
}

func (s *Session) undoChange() (description string, change view.Change) {
	if len(s.WhatIfs) == 0 {
		return "", func(*engine.Project) (*engine.Project, error) { return nil, errors.New("there is no what-if to undo") }
	}
	last := s.WhatIfs[len(s.WhatIfs)-1]
	return "undo of " + last.Description, func(*engine.Project) (*engine.Project, error) {
		if last.stale {
			return last.Before.Reload()
		}
		return last.Before, nil
	}
}

func (s *Session) record(description string, isUndo bool) {
	if isUndo {
		s.WhatIfs = s.WhatIfs[:len(s.WhatIfs)-1]
		return
	}
	if len(s.WhatIfs) == maxUndo {
		s.WhatIfs = slices.Delete(s.WhatIfs, 1, 2) // The first stays, so that undoing always ends at the real project.
	}
	s.WhatIfs = append(s.WhatIfs, Applied{Description: description, Before: s.Project})
}
