package app

import (
	"context"
	"io"

	"github.com/tfpeel/tfpeel/ui/internal/app/jobs"
	"github.com/tfpeel/tfpeel/ui/internal/app/session"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/views/page"
)

// shell is what all parts of the explorer share. Views see it as a [view.Shell].
type shell struct {
	footer
	jobs        jobs.Runner
	nav         navigator
	session     session.Session
	access      host.Access // that of the open entry
	clipboard   io.Writer
	onSaved     func() // follows a change to tfpeel.hcl
	fetching    bool
	copyNumber  int // from 1 while the screen is being drawn again for followers
	findingBase jobs.Latest
	patching    jobs.Latest
	// leftRoots is the way back from other roots, which toRoot goes to and fromRoot comes back from.
	leftRoots []leftRoot
	toRoot    func(view.Target)
	fromRoot  func() bool
	hadBug    bool // a job has panicked, which the header says from then on
}

func (s *shell) Start(work func(context.Context) error, done func(error)) func() {
	return s.jobs.Start(work, done)
}

// CopyNumber lets a [view.Answer] keep one question for each size that the screen is drawn at.
func (s *shell) CopyNumber() int { return s.copyNumber }

func (s *shell) Open(page view.View) { s.nav.open(page) }
func (s *shell) Back() bool          { return s.fromRoot() || s.nav.back() }
func (s *shell) SetLayer(index int)  { s.session.SetLayer(index) }

func (s *shell) Follow(target view.Target) {
	switch {
	case target.IsZero():
		s.Say("This leads no further.")
	case !target.In.IsZero():
		s.toRoot(target)
	case target.Environment != "":
		name := target.Environment
		target.Environment = ""
		s.session.SetEnvironment(name, func() { s.Follow(target) })
	case target.View == "" && target.Address == "":
		s.Open(page.NewFile(s, target.Place))
	default:
		s.nav.remember()
		s.nav.jump(target.View, target.Address)
	}
}

func (s *shell) Try(description string, change view.Change) {
	s.session.Try(session.WhatIf{Description: description, Change: change})
}

// typing reports whether letters go to a text field, and so are not keys.
func (s *shell) typing() bool {
	if s.question == nil && s.nav.current != nil {
		input, ok := s.nav.current.View.(view.TextInput)
		return ok && input.Typing()
	}
	return s.question != nil
}

// runThen is [view.Run] for work whose error goes to the footer.
func runThen[V any](s *shell, work func(context.Context) (V, error), then func(V)) (cancel func()) {
	return view.Run(s, work, func(value V, err error) {
		if err != nil {
			s.Fail(err)
			return
		}
		then(value)
	})
}
