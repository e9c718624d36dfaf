package app

import (
	"context"

	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// shell implements [view.Shell], which keeps those methods out of Model's own.
type shell struct{ m *Model }

func (m *Model) shell() view.Shell { return shell{m} }

func (s shell) Start(work func(context.Context) error, done func(error)) func() {
	return s.m.jobs.start(work, done)
}

func (s shell) Follow(target view.Target)  { s.m.follow(target) }
func (s shell) Open(page view.View)        { s.m.nav.open(page) }
func (s shell) Back() bool                 { return s.m.nav.back() }
func (s shell) Say(text string)            { s.m.say(text) }
func (s shell) Fail(err error)             { s.m.fail(err) }
func (s shell) Ask(question view.Question) { s.m.footer.ask(question) }
func (s shell) SetLayer(index int)         { s.m.setLayer(index) }
func (s shell) Try(description string, change view.Change) {
	s.m.try(whatIf{description: description, change: change})
}
func (s shell) Set(text string) { s.m.set(text) }

func (m *Model) say(text string) { m.footer.message = &message{draw.Accent, text} }
func (m *Model) fail(err error)  { m.footer.message = &message{draw.Bad, err.Error()} }
