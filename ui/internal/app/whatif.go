package app

import (
	"context"
	"errors"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/views/compare"
	"github.com/tfpeel/tfpeel/ui/internal/views/page"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

// deepestUndo bounds the projects, and so the snapshots, that one explorer keeps alive.
const deepestUndo = 30

type whatIf struct {
	description string
	// change is nil for an undo.
	change view.Change
	// refused, if set, hears of a failure in place of the footer.
	refused func(error)
}

// undoable is the project as it was before a what-if.
type undoable struct {
	description string
	project     *engine.Project
	// stale is set once files have changed on disk since.
	stale bool
}

// try applies what-ifs one at a time, since each builds on the last.
func (m *Model) try(w whatIf) {
	if m.bench.waiting = append(m.bench.waiting, w); len(m.bench.waiting) == 1 {
		m.tryNext()
	}
}

func (m *Model) tryNext() {
	b := &m.bench
	if len(b.waiting) == 0 {
		return
	}
	w, before := b.waiting[0], b.project
	change := w.change
	if change == nil {
		w.description, change = b.undoing()
	}
	b.trying.replace(view.Run(m.shell(), func(context.Context) (*engine.Project, error) { return change(before) },
		func(project *engine.Project, err error) {
			switch {
			case err != nil && w.refused != nil:
				w.refused(err)
			case err != nil:
				m.fail(err)
			default:
				b.record(w, before)
				// A what-if is about the outcome, so it shows the whole stack.
				m.replaceProject(project, tour.LastLayer, w.description, baseline{before, lastLayer(before)})
			}
			b.waiting = b.waiting[1:]
			m.tryNext()
		}))
}

func (b *workbench) undoing() (string, view.Change) {
	if len(b.undo) == 0 {
		return "", func(*engine.Project) (*engine.Project, error) { return nil, errors.New("there is no what-if to undo") }
	}
	last := b.undo[len(b.undo)-1]
	return "undo of " + last.description, func(*engine.Project) (*engine.Project, error) {
		if last.stale {
			return last.project.Reload()
		}
		return last.project, nil
	}
}

func (b *workbench) record(w whatIf, before *engine.Project) {
	switch {
	case w.change == nil:
		b.undo = b.undo[:len(b.undo)-1]
	case len(b.undo) == deepestUndo:
		// The first is kept, so that undoing always ends at the real project.
		b.undo = append(append(b.undo[:1], b.undo[2:]...), undoable{description: w.description, project: before})
	default:
		b.undo = append(b.undo, undoable{description: w.description, project: before})
	}
}

// set overrides a variable, or assumes anything else. A refusal leaves the
// text in the prompt to be put right.
func (m *Model) set(text string) {
	m.footer.ask(view.Question{Label: "set", Text: text, Done: func(text string) {
		refused := func(err error) {
			m.set(text)
			m.fail(err)
		}
		address, expr := view.SplitAssignment(text)
		if address == "" || expr == "" {
			refused(errors.New(`write ADDRESS = EXPRESSION, as in var.zone = "b"`))
			return
		}
		// The description leaves the value out, as it may be a secret.
		m.try(whatIf{description: address + " set", refused: refused, change: func(p *engine.Project) (*engine.Project, error) {
			if strings.HasPrefix(address, "var.") {
				return p.WithOverride(address, expr)
			}
			return p.WithAssumption(address + "=" + expr)
		}})
	}})
}

func (m *Model) chooseWorkspace() {
	scene := m.nav.scene
	if !scene.Project.UsesWorkspace() {
		m.say("This configuration does not read terraform.workspace.")
		return
	}
	switchTo := func(name string) {
		m.try(whatIf{description: "workspace " + name, change: func(p *engine.Project) (*engine.Project, error) { return p.WithWorkspace(name) }})
	}
	m.menu("Switch the workspace", func(ctx context.Context) ([]page.Choice, error) {
		var choices []page.Choice
		for _, name := range scene.Snapshot.Workspaces(ctx) {
			choice := page.Choice{Name: name, Do: func() { switchTo(name) }}
			if name == scene.Project.Workspace() {
				choice.About = "current"
			}
			choices = append(choices, choice)
		}
		return append(choices, page.Choice{Name: "another…", About: "type its name", Do: func() {
			m.footer.ask(view.Question{Label: "workspace", Done: switchTo})
		}}), nil
	})
}

func (m *Model) chooseComparison() {
	scene, files := m.nav.scene, m.host().FS
	var earlier []compare.Side
	for n, step := range m.bench.undo {
		name := "the stack before " + step.description
		if n == 0 {
			name = "the stack without what-ifs"
		}
		earlier = append(earlier, compare.Whole(name, step.project))
	}
	m.menu("Compare this stack with", func(ctx context.Context) ([]page.Choice, error) {
		sides, err := compare.Sides(ctx, scene, files)
		var choices []page.Choice
		for _, side := range append(earlier, sides...) {
			choices = append(choices, page.Choice{Name: side.Name, Do: func() { m.nav.open(compare.New(m.shell(), side)) }})
		}
		return choices, err
	})
}

// menu opens a menu once its choices have been found, off the UI goroutine.
func (m *Model) menu(title string, find func(context.Context) ([]page.Choice, error)) {
	view.Run(m.shell(), find, func(choices []page.Choice, err error) {
		if err != nil {
			m.fail(err)
			return
		}
		m.nav.open(page.NewMenu(m.shell(), title, choices))
	})
}
