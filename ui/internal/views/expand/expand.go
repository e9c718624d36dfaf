// Package expand is the stepper: a debugger for for_each, count, dynamic blocks,
// for expressions and the functions that build their collections.
package expand

import (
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
	shell view.Shell
	scene *view.Scene
	list  catalog

	// wanted is where the user last went. It outlasts a layer that lacks it.
	wanted *route
	// way is wanted as found in the snapshot on screen, the outermost loop first.
	way    []engine.Stepper
	found  view.Answer[routeKey, []engine.Stepper]
	placed routeKey

	steps      widget.List
	page       view.Answer[pageKey, page]
	inspection view.Answer[engine.Stepper, inspected]
	leads      view.Answer[engine.Stepper, leads]
	links      links
	source     widget.Source
	player     player
	// queued holds the keys' work until the step that they act on has arrived.
	queued []action
}

// route is an address to open, or else a way that was taken.
type route struct {
	address string
	way     []engine.Stepper
	// arrived is the depth that the user came in at. From there esc goes back.
	arrived int
	// listed is set if they came from the list.
	listed bool
}

type routeKey struct {
	snapshot *engine.Snapshot
	route    *route
}

// inspected is an inspection with the step that it is of.
type inspected struct {
	of engine.Stepper
	*engine.Inspection
}

// New returns the view.
func New(shell view.Shell) *View { return &View{shell: shell} }

// Show implements [view.View].
func (v *View) Show(scene *view.Scene) { v.scene = scene }

// Go implements [view.Tab].
func (v *View) Go(address string) {
	v.player.stop()
	v.wanted, v.way, v.queued, v.links.focused = &route{address: address}, nil, nil, false
}

func (v *View) showList() {
	v.player.stop()
	if len(v.way) > 0 {
		v.list.wanted = v.way[0].Address
	}
	v.wanted, v.way, v.queued = nil, nil, nil
	v.list.narrow()
}

// take makes a way the one on screen, and the one to find again in other layers.
func (v *View) take(way []engine.Stepper) {
	v.way = way
	v.wanted = &route{way: way, arrived: min(v.wanted.arrived, len(way)), listed: v.wanted.listed}
	v.placed.route = v.wanted
}

func (v *View) current() engine.Stepper {
	if len(v.way) == 0 {
		return engine.Stepper{Expansion: &model.Expansion{}}
	}
	return v.way[len(v.way)-1]
}

// find brings way up to date, and reports whether it is.
func (v *View) find() bool {
	key := routeKey{v.scene.Snapshot, v.wanted}
	if key == v.placed {
		return true
	}
	if !v.found.Get(v.shell, key, func(ctx context.Context) ([]engine.Stepper, error) {
		if key.route.way != nil {
			return key.snapshot.Retrace(ctx, key.route.way)
		}
		return nearest(ctx, key.snapshot, key.route.address)
	}) {
		return false
	}
	v.way, v.placed = v.found.Value, key
	switch {
	case v.found.Err == nil && v.wanted.way == nil:
		v.wanted = &route{arrived: len(v.way), listed: v.wanted.listed}
		v.take(v.way)
	case errors.Is(v.found.Err, engine.ErrNoLoop):
		v.list.notice = fmt.Sprintf("No loop makes %s. These can be stepped:", v.wanted.address)
		v.showList()
	}
	return true
}

// nearest opens an address, or the closest thing around it that this layer has.
func nearest(ctx context.Context, snapshot *engine.Snapshot, address string) (way []engine.Stepper, err error) {
	for _, whole := range slices.Backward(slices.Collect(view.Enclosing(address))) {
		way, err = snapshot.Expand(ctx, whole)
		if _, missing := errors.AsType[*engine.AddressError](err); !missing {
			return way, err
		}
	}
	return nil, engine.ErrNoLoop
}

// inspect asks about the current step, and reports whether the answer is here.
func (v *View) inspect() bool {
	stepper := v.current()
	return v.inspection.Get(v.shell, stepper, func(ctx context.Context) (inspected, error) {
		inspection, err := stepper.Inspect(ctx)
		return inspected{stepper, inspection}, err
	})
}

// trace brings the links up to date, and reports whether they are. It is asked
// after inspect, since the first answer in a long loop takes a while.
func (v *View) trace() bool {
	stepper := v.current()
	ready := v.leads.Get(v.shell, stepper, func(ctx context.Context) (leads, error) { return findLeads(ctx, stepper) })
	if step, ok := v.shown(); ok && ready {
		v.links.show(v.leads.Value, step.Iteration, v.problems(step), stepper)
		if err := v.leads.Err; err != nil {
			v.links.rows = append(v.links.rows, link{Link: widget.Link{Left: draw.Text(draw.Bad, err.Error())}})
		}
	}
	return ready
}

// settled reports whether a key can act: its step is here, with its links if it needs them.
func (v *View) settled(key action) bool {
	return v.wanted != nil && v.find() && len(v.way) > 0 && (!key.linked || v.inspect() && v.trace())
}

// shown gives the last inspection of the loop on screen, which bridges a step without a blink.
func (v *View) shown() (inspected, bool) {
	found := v.inspection.Value
	return found, found.Inspection != nil && len(v.way) > 0 && found.of.Place == v.current().Place
}

// Here implements [view.View].
func (v *View) Here() view.Spot {
	if v.wanted == nil {
		item := v.list.selected()
		return view.Spot{Address: item.Address, Place: item.Place, Value: item.Value, Return: v.showList}
	}
	wanted, stepper := v.wanted, v.current()
	spot := view.Spot{Address: stepper.Address, Place: stepper.Place, Value: stepper.Value, Return: func() { v.wanted = wanted }}
	if step, ok := v.shown(); ok {
		spot.Scope = step.Scope
		if step.Address != "" {
			spot.Address = step.Address
		}
		if step.Value.Kind() != model.KindAbsent {
			spot.Value = step.Value
		}
	}
	return spot
}

// Draw implements [view.View].
func (v *View) Draw(size draw.Size) draw.Block {
	for len(v.queued) > 0 && v.settled(v.queued[0]) {
		next := v.queued[0]
		v.queued = v.queued[1:]
		next.do()
	}
	if v.settled(action{}) && v.inspect() {
		v.trace()
		v.play()
	}
	if v.links.of != v.current().Place {
		v.links = links{first: -1, behind: -1}
	}
	switch {
	case v.wanted == nil:
		return v.list.draw(v.shell, v.scene, &v.source, size)
	case len(v.way) > 0:
		return v.drawStepper(size)
	case v.placed.route != v.wanted:
		return draw.Stack(size, draw.Message("Expand", draw.Dim, ""))
	}
	v.queued = nil
	if missing, ok := errors.AsType[*engine.AddressError](v.found.Err); ok {
		return draw.Stack(size, draw.Message("Expand", draw.Dim, missing.Address+" is not there at this layer. [ and ] step layers, and L lists the loops that are."))
	}
	return draw.Stack(size, draw.Message("Expand", draw.Bad, fmt.Sprint(v.found.Err)))
}
