package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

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
	entry       *host.Entry
	environment string // one of the entry's, or "" for the entry itself
	step        int    // an index into the tour's steps, or room.NoStep
	layer       int    // may be tour.LastLayer
	target      view.Target
	isLinked    bool // reached from another root, which esc goes back to
	// layerByFile is set if the step names its layer, whose number is known only once the module is loaded.
	layerByFile bool
}

// tourStep gives the step that the destination is, or nil without a tour.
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
	case step != nil:
		to.environment, to.layer, to.target = step.Environment, step.Layer, view.Target{View: step.View, Address: step.Address}
		to.layerByFile = step.LayerFile != ""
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
	if d.environment != "" {
		if open := d.entry.Environments.Named(d.environment).Open; open != nil {
			return open()
		}
		return nil, fmt.Errorf("there is no environment called %q", d.environment)
	}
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
	picker     *page.Menu
	onArrival  func()
	// isCompleting is set while the picker lists entries that are not complete. A choice then waits in onComplete.
	isCompleting bool
	onComplete   func()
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

// start shows the picker at once if there is sure to be one, and else waits until the entries are complete.
func (o *opener) start() {
	switch {
	case !o.config.Incomplete:
		o.openOrPick()
	case o.hasPicker() && o.config.Environment == "":
		o.openOrPick()
		o.isCompleting, o.onComplete = true, func() {}
		o.findAgain(func() {
			o.isCompleting = false
			o.onComplete()
		})
	default:
		o.findAgain(o.openOrPick)
	}
}

func (o *opener) openOrPick() {
	entries, name := o.config.Entries, o.config.Start
	entry := o.find(name)
	if len(entries) == 1 {
		entry = &entries[0]
	}
	switch {
	case len(entries) == 0:
		o.err = errors.New("there is no module to explore")
	case entry == nil && name != "":
		o.showPicker()
		o.Fail(fmt.Errorf("there is no module called %q", name))
	case entry == nil || o.config.Warning != "" || o.config.Environment == "" && hasAlternatives(entry):
		o.showPicker()
		o.picker.Find(strings.TrimSpace(name + " " + o.config.Environment))
	default:
		o.openEntry(entry, o.config.Environment)
	}
}

// openEntry opens an entry on an environment, or for "" on its tour, its only environment or itself.
func (o *opener) openEntry(entry *host.Entry, environment string) {
	to := stepOf(entry, 0)
	if entry.Tour == nil && len(entry.Own) > 0 {
		to.environment = cmp.Or(environment, entry.Own[0])
	}
	if o.config.Layer != nil && o.at.entry == nil {
		to.layer = *o.config.Layer
	}
	o.goTo(to, o.rememberChoice)
}

// goTo loads a destination, and runs then on arrival if it is set. What is on screen stays until then.
func (o *opener) goTo(to destination, then func()) {
	o.wanted = to // A step that fails still counts as taken, so that the tour can go on past it.
	scene := &view.Scene{Environment: to.environment}
	if to.environment != "" {
		scene.Environments = &to.entry.Environments
	}
	o.loading.Replace(o.Start(func(ctx context.Context) error {
		project, err := to.load()
		if err != nil {
			return err
		}
		if to.layerByFile {
			if to.layer, err = to.tourStep().LayerAmong(project.Layers()); err != nil {
				return err
			}
		}
		return session.Stack{Project: project, Layer: to.layer}.Evaluate(ctx, scene)
	}, func(err error) {
		if err != nil {
			o.err = err
			o.Fail(fmt.Errorf("cannot open %s: %w", to.entry.Name, err))
			return
		}
		o.leaveFor(to)
		o.at, o.access, o.question = to, to.entry.Host, nil
		var baseline session.Baseline
		// Marks against the defaults would read as a plan, so there are none until the user or a tour steps.
		if to.entry.Tour != nil && to.environment == "" || to.layer != tour.LastLayer {
			baseline = session.Stack{Project: scene.Project, Layer: to.layer}.LayerBelow()
		}
		o.session.Reset(scene, baseline)
		o.nav.reset(o.shell, o.access, scene)
		target := to.target
		if target.IsZero() && to.entry.Tour == nil && !o.session.ShowsPlan() && o.session.Base == nil {
			target = firstError(scene)
		}
		o.nav.jump(target.View, target.Address)
		if o.session.ShowsPlan() && to.target.Address == "" {
			o.goToReplacement()
		}
		o.onArrival()
		if then != nil {
			then()
		}
	}))
}
