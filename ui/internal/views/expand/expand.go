// Package expand is the stepper: a debugger for for_each, count, dynamic blocks,
// for expressions and the functions that build their collections.
package expand

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// View is the Expand tab.
type View struct {
	view.Base
	list widget.FilterList[model.Expansion]

	// wanted is where the user last went. It is kept through layers that lack it.
	wanted *destination
	// loops holds the open loops, the outermost first: wanted, as found in the snapshot on screen.
	loops    []engine.Stepper
	found    view.Answer[destinationKey, []engine.Stepper]
	resolved destinationKey

	steps       widget.List
	page        view.Answer[pageKey, page]
	inspection  view.Answer[engine.Stepper, inspected]
	linkTargets view.Answer[engine.Stepper, linkTargets]
	links       links
	source      widget.Source
	player      player
	// queued holds key presses until the step that they act on has been evaluated.
	queued []action
}

// destination is an address to open, or else the loops that were open.
type destination struct {
	address string
	loops   []engine.Stepper
	// entryDepth is how many loops were open when the user came to this view. From there, esc leaves it.
	entryDepth int
	// fromList is set if they came from the list.
	fromList bool
}

type destinationKey struct {
	snapshot    *engine.Snapshot
	destination *destination
}

// inspected is an inspection with the step that it is of.
type inspected struct {
	of engine.Stepper
	*engine.Inspection
}

// New returns the view.
func New(shell view.Shell) *View { return &View{Base: view.Base{Shell: shell}, list: newList()} }

// Go implements [view.Tab].
func (v *View) Go(address string) {
	v.player.stop()
	v.wanted, v.loops, v.queued, v.links.focused = &destination{address: address}, nil, nil, false
}

func (v *View) showList() {
	v.player.stop()
	if len(v.loops) > 0 {
		v.list.Go(v.loops[0].Address)
	}
	v.wanted, v.loops, v.queued = nil, nil, nil
}

// setLoops puts some loops on screen, and makes them the ones to find again in other layers.
func (v *View) setLoops(loops []engine.Stepper) {
	v.loops = loops
	v.wanted = &destination{loops: loops, entryDepth: min(v.wanted.entryDepth, len(loops)), fromList: v.wanted.fromList}
	v.resolved.destination = v.wanted
}

func (v *View) current() engine.Stepper {
	if len(v.loops) == 0 {
		return engine.Stepper{Expansion: &model.Expansion{}}
	}
	return v.loops[len(v.loops)-1]
}

// find looks up the wanted loops in the snapshot on screen, and reports whether that is done.
func (v *View) find() bool {
	key := destinationKey{v.Scene.Snapshot, v.wanted}
	if key == v.resolved {
		return true
	}
	if !v.found.Get(v.Shell, key, func(ctx context.Context) ([]engine.Stepper, error) {
		if key.destination.loops != nil {
			return key.snapshot.Retrace(ctx, key.destination.loops)
		}
		return nearest(ctx, key.snapshot, key.destination.address)
	}) {
		return false
	}
	v.loops, v.resolved = v.found.Value, key
	switch {
	case v.found.Err == nil && v.wanted.loops == nil:
		v.wanted = &destination{entryDepth: len(v.loops), fromList: v.wanted.fromList}
		v.setLoops(v.loops)
	case errors.Is(v.found.Err, engine.ErrNoLoop):
		v.list.Notice = fmt.Sprintf("No loop makes %s. These can be stepped:", v.wanted.address)
		v.showList()
	}
	return true
}

// nearest opens an address, or the closest thing around it that this layer has.
func nearest(ctx context.Context, snapshot *engine.Snapshot, address string) (loops []engine.Stepper, err error) {
	for _, whole := range slices.Backward(slices.Collect(view.Enclosing(address))) {
		loops, err = snapshot.Expand(ctx, whole)
		if _, missing := errors.AsType[*engine.AddressError](err); !missing {
			return loops, err
		}
	}
	return nil, engine.ErrNoLoop
}

// inspect asks about the current step, and reports whether the answer is here.
func (v *View) inspect() bool {
	stepper := v.current()
	return v.inspection.Get(v.Shell, stepper, func(ctx context.Context) (inspected, error) {
		inspection, err := stepper.Inspect(ctx)
		return inspected{stepper, inspection}, err
	})
}

// trace brings the links up to date, and reports whether they are. It is asked
// after inspect, since the first answer in a long loop takes a while.
func (v *View) trace() bool {
	stepper := v.current()
	ready := v.linkTargets.Get(v.Shell, stepper, func(ctx context.Context) (linkTargets, error) { return findLinkTargets(ctx, stepper) })
	if step, ok := v.shown(); ok && ready {
		v.links.show(v.linkTargets.Value, step.Iteration, v.diagnostics(step), stepper)
		if err := v.linkTargets.Err; err != nil {
			v.links.Rows = append(v.links.Rows, widget.Link{Left: draw.Text(draw.Bad, err.Error())})
		}
	}
	return ready
}

// isReady reports whether a key can act: its step is here, with its links if it needs them.
func (v *View) isReady(key action) bool {
	return v.wanted != nil && v.find() && len(v.loops) > 0 && (!key.needsLinks || v.inspect() && v.trace())
}

// shown gives the last inspection of the loop on screen, to draw until the next arrives.
func (v *View) shown() (inspected, bool) {
	found := v.inspection.Value
	return found, found.Inspection != nil && len(v.loops) > 0 && found.of.Place == v.current().Place
}

// Here implements [view.View].
func (v *View) Here() view.Spot {
	if v.wanted == nil {
		item := v.list.Current()
		return view.Spot{Address: item.Address, Place: item.Place, Value: item.Value, Return: v.showList}
	}
	wanted, stepper := v.wanted, v.current()
	selection := view.Spot{Address: stepper.Address, Place: stepper.Place, Value: stepper.Value, Return: func() { v.wanted = wanted }}
	if step, ok := v.shown(); ok {
		selection.Scope, selection.Address = step.Scope, cmp.Or(step.Address, selection.Address)
		if step.Value.Kind() != model.KindAbsent {
			selection.Value = step.Value
		}
	}
	return selection
}

// Draw implements [view.View].
func (v *View) Draw(size draw.Size) draw.Block {
	for len(v.queued) > 0 && v.isReady(v.queued[0]) {
		next := v.queued[0]
		v.queued = v.queued[1:]
		next.do()
	}
	if v.isReady(action{}) && v.inspect() {
		v.trace()
		v.play()
	}
	if v.links.of != v.current().Place {
		v.links = links{behind: -1}
	}
	switch {
	case v.wanted == nil:
		return v.drawList(size)
	case len(v.loops) > 0:
		return v.drawStepper(size)
	case v.resolved.destination != v.wanted:
		return draw.Stack(size, draw.Message("Expand", draw.Dim, ""))
	}
	v.queued = nil
	if missing, ok := errors.AsType[*engine.AddressError](v.found.Err); ok {
		text := missing.Address + " is not there at this layer. [ and ] step layers, and L lists the loops that are."
		return draw.Stack(size, draw.Message("Expand", draw.Dim, text))
	}
	return draw.Stack(size, draw.Message("Expand", draw.Bad, fmt.Sprint(v.found.Err)))
}
