package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/app/jobs"
	"github.com/tfpeel/tfpeel/ui/internal/app/session"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/views/page"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

// destination is everything needed to put the explorer somewhere.
type destination struct {
	entry  *host.Entry
	step   int // an index into the tour's steps, their count for the exercise, or room.NoStep
	layer  int // may be tour.LastLayer
	target view.Target
}

// tourStep gives the step that the destination is, or nil for the exercise or no tour.
func (d destination) tourStep() *tour.Step {
	if d.entry == nil || d.entry.Tour == nil || d.step < 0 || d.step >= len(d.entry.Tour.Steps) {
		return nil
	}
	return &d.entry.Tour.Steps[d.step]
}

// stepOf gives where a step of an entry's tour leads. Without a tour, that is the entry with all its layers.
func stepOf(entry *host.Entry, index int) destination {
	to := destination{entry: entry, step: index, layer: tour.LastLayer}
	switch step := to.tourStep(); {
	case entry.Tour == nil:
		to.step = room.NoStep
	case step == nil:
		to.target.View = view.Findings
	default:
		to.layer, to.target = step.Layer, view.Target{View: step.View, Address: step.Address}
	}
	return to
}

// name is the entry's, with the folder of a step that shows another root module.
func (d destination) name() string {
	if step := d.tourStep(); step != nil && step.Dir != "." {
		return d.entry.Name + "/" + step.Dir
	}
	return d.entry.Name
}

func (d destination) load() (*engine.Project, error) {
	if step := d.tourStep(); step != nil {
		return d.entry.OpenStep(*step)
	}
	return d.entry.Open()
}

// opener offers the entries, and loads the chosen one into the session.
type opener struct {
	*shell
	config Config
	// at is where the explorer last arrived, and wanted where it was last sent.
	at, wanted destination
	loading    jobs.Latest
	err        error
	onArrival  func()
}

// pane fills the screen until the first entry has opened.
func (o *opener) pane() draw.Pane {
	if o.err != nil {
		return draw.Message("Cannot open this module", draw.Bad, o.err.Error())
	}
	return draw.Message("Opening", draw.Dim, "Reading and evaluating the module…")
}

func (o *opener) find(name string) *host.Entry {
	if at := slices.IndexFunc(o.config.Entries, func(e host.Entry) bool { return e.Name == name }); at >= 0 {
		return &o.config.Entries[at]
	}
	return nil
}

func (o *opener) start() {
	switch entries, name := o.config.Entries, o.config.Start; {
	case len(entries) == 0:
		o.err = errors.New("there is no module to explore")
	case len(entries) == 1:
		o.openEntry(&entries[0])
	case name == "":
		o.showPicker()
	case o.find(name) != nil:
		o.openEntry(o.find(name))
	default:
		o.showPicker()
		o.Fail(fmt.Errorf("there is no module called %q", name))
	}
}

func (o *opener) showPicker() {
	choices := make([]page.Choice, len(o.config.Entries))
	for n := range choices {
		entry := &o.config.Entries[n]
		choices[n] = page.Choice{Name: entry.Name, About: entry.Description, Do: func() { o.openEntry(entry) }}
	}
	o.Open(page.NewMenu(o.shell, cmp.Or(o.config.Title, "Choose a module to explore"), choices))
}

func (o *opener) openEntry(entry *host.Entry) {
	to := stepOf(entry, 0)
	if o.config.Layer != nil && o.at.entry == nil {
		to.layer = *o.config.Layer
	}
	o.goTo(to, nil)
}

// goTo loads a destination, and runs then on arrival if it is set. What is on screen stays until then.
func (o *opener) goTo(to destination, then func()) {
	o.wanted = to // A step that fails still counts as taken, so that the tour can go on past it.
	scene := &view.Scene{}
	o.loading.Replace(o.Start(func(ctx context.Context) error {
		project, err := to.load()
		if err != nil {
			return err
		}
		return session.Stack{Project: project, Layer: to.layer}.Evaluate(ctx, scene)
	}, func(err error) {
		if err != nil {
			o.err = err
			o.Fail(fmt.Errorf("cannot open %s: %w", to.entry.Name, err))
			return
		}
		o.at, o.access, o.question = to, to.entry.Host, nil
		o.session.Reset(scene)
		o.nav.reset(o.shell, o.access, scene)
		o.nav.jump(to.target.View, to.target.Address)
		o.onArrival()
		if then != nil {
			then()
		}
	}))
}
