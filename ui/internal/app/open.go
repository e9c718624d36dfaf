package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/views/page"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

// destination is everything needed to put the explorer somewhere.
type destination struct {
	entry *Entry
	// step is an index into the tour's steps, their count for the exercise, or room.NoStep.
	step int
	// layer may be tour.LastLayer.
	layer  int
	target view.Target
	// then, if set, runs on arrival.
	then func()
}

// opening tracks which entry is open, and which is on its way.
type opening struct {
	// at is where the explorer last arrived, and wanted where it was last sent.
	at, wanted destination
	job        slot
	failure    error
}

// pane fills the screen until the first entry has opened.
func (o *opening) pane() draw.Pane {
	if o.failure != nil {
		return draw.Message("Cannot open this module", draw.Bad, o.failure.Error())
	}
	return draw.Message("Opening", draw.Dim, "Reading and evaluating the module…")
}

func (m *Model) host() Host {
	if m.opening.at.entry == nil {
		return Host{}
	}
	return m.opening.at.entry.Host
}

func (m *Model) entry(name string) *Entry {
	if at := slices.IndexFunc(m.config.Entries, func(e Entry) bool { return e.Name == name }); at >= 0 {
		return &m.config.Entries[at]
	}
	return nil
}

func (m *Model) start() {
	entries := m.config.Entries
	switch {
	case len(entries) == 0:
		m.opening.failure = errors.New("there is no module to explore")
	case len(entries) == 1:
		m.openFirst(&entries[0])
	case m.config.Start != "" && m.entry(m.config.Start) != nil:
		m.openFirst(m.entry(m.config.Start))
	default:
		m.pick()
		if m.config.Start != "" {
			m.fail(fmt.Errorf("there is no module called %q", m.config.Start))
		}
	}
}

func (m *Model) openFirst(entry *Entry) {
	to := beginning(entry)
	if m.config.Layer != nil && m.opening.at.entry == nil {
		to.layer = *m.config.Layer
	}
	m.open(to)
}

func beginning(entry *Entry) destination {
	if entry.Tour != nil {
		return tourStep(entry, 0)
	}
	return destination{entry: entry, step: room.NoStep, layer: tour.LastLayer}
}

func (m *Model) pick() {
	choices := make([]page.Choice, len(m.config.Entries))
	for n := range choices {
		entry := &m.config.Entries[n]
		choices[n] = page.Choice{Name: entry.Name, About: entry.Description, Do: func() { m.openFirst(entry) }}
	}
	m.nav.open(page.NewMenu(m.shell(), cmp.Or(m.config.Title, "Choose a module to explore"), choices))
}

// open loads a destination's project. What is on screen stays until it is ready.
func (m *Model) open(to destination) {
	m.opening.wanted = to
	m.opening.job.replace(view.Run(m.shell(), func(ctx context.Context) (*view.Scene, error) {
		project, err := load(to)
		if err != nil {
			return nil, err
		}
		return newScene(ctx, project, clampLayer(project, to.layer), "")
	}, func(scene *view.Scene, err error) {
		if err != nil {
			// A step that fails still counts as taken, so that the tour can go on past it.
			m.opening.failure = err
			m.fail(fmt.Errorf("cannot open %s: %w", to.entry.Name, err))
			return
		}
		m.arrive(to, scene)
	}))
}

func load(to destination) (*engine.Project, error) {
	if t := to.entry.Tour; t != nil && to.step >= 0 && to.step < len(t.Steps) {
		return to.entry.OpenStep(t.Steps[to.step])
	}
	return to.entry.Open()
}

func (m *Model) arrive(to destination, scene *view.Scene) {
	m.opening.at, m.guide.hinting, m.live.trouble = to, false, ""
	m.footer.question = nil
	m.live.job.replace(nil)
	m.bench.reset(scene.Project, scene.Snapshot.Layer)
	m.nav.reset(m.shell(), to.entry.Host, scene)
	m.nav.jump(to.target.View, to.target.Address)
	m.annotate(scene, nil)
	if to.then != nil {
		to.then()
	}
}
