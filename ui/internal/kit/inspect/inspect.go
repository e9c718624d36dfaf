// Package inspect shows one value in depth: its leaves with their origins, the
// why chain of the selected leaf, and the source of the selected step.
package inspect

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// Subject is what is inspected.
type Subject struct {
	Title string
	// Address is what the paths of the leaves continue. It is empty for a
	// value that has no address.
	Address string
	Place   model.Place
	Value   model.Value
	// Change is the scene's change to the value, if any. Unlike Value, its sides tell one unknown from another.
	Change model.Change
	// Trace explains the leaf at a path, off the UI goroutine. It is nil for a
	// value that is gone.
	Trace func(ctx context.Context, path string) ([]model.Provenance, error)
	// Notes are paragraphs that go above the leaves.
	Notes draw.Block
	// Listed are rows under the notes, such as addresses, which are cut and not wrapped.
	Listed draw.Block
	// Reasons stand in for the leaves where there is no Value.
	Reasons []model.Provenance
	// Effect is what a plan does to the instance, if anything.
	Effect model.Effect
}

func (s *Subject) forces(path string) bool {
	return path != "" && slices.ContainsFunc(s.Effect.ReplacePaths, func(forcing string) bool { return model.Overlap(path, forcing) })
}

// Focus is the pane that takes the keys.
type Focus int

// The panes, in the order that enter goes through them.
// Outside means a pane of the view that holds the inspector.
const (
	Outside Focus = iota
	OnLeaves
	OnChain
)

// Inspector draws a Subject in up to three panes.
type Inspector struct {
	Focus Focus

	base    view.Base
	subject *Subject
	leaves  leafList
	chain   chain
	source  widget.Source
	// The chain's height and the source's place are kept while a leaf is being
	// traced, so that the panes do not jump at each key.
	lastRows  int
	lastPlace model.Place
}

// New returns an inspector with nothing to show yet.
func New(shell view.Shell) *Inspector {
	return &Inspector{base: view.Base{Shell: shell}, subject: &Subject{}, leaves: newLeafList(shell)}
}

// Show changes the subject. The cursor stays on the same path if it can.
func (i *Inspector) Show(scene *view.Scene, subject Subject) {
	// Marks that arrive late must not move a cursor that the user is steering.
	isHeld := i.Focus != Outside && i.base.Scene != nil && scene.Snapshot == i.base.Scene.Snapshot && subject.Title == i.subject.Title
	path := i.leaves.selected().path
	i.base.Scene, i.subject = scene, &subject
	i.leaves.show(i.subject)
	if at := slices.IndexFunc(i.leaves.rows, func(r row) bool { return r.path == path }); isHeld && at >= 0 {
		i.leaves.Cursor = at
	}
	if i.IsEmpty() && i.Focus == OnLeaves && !i.leaves.filter.On() {
		i.Focus = Outside
	}
}

// IsEmpty reports whether there is no leaf to select.
func (i *Inspector) IsEmpty() bool { return len(i.leaves.rows) == 0 }

// Select goes to the first leaf at or under a path, now and in later subjects.
func (i *Inspector) Select(path string) {
	i.leaves.filter.Set("")
	i.leaves.wanted = path
	i.leaves.rebuild()
}

// Enter moves the focus one pane deeper, and reports whether there is one.
// A lone leaf needs no choosing, so its pane is passed over.
func (i *Inspector) Enter() bool {
	switch {
	case i.IsEmpty() && len(i.chain.Rows) == 0, i.Focus == OnChain:
		return false
	case i.Focus == Outside && len(i.leaves.rows) > 1:
		i.Focus = OnLeaves
	case len(i.chain.Rows) > 0 || i.subject.Trace != nil:
		i.Focus = OnChain
		i.leaves.remember() // so that the trace stays on this value as the layer changes
	default:
		return false
	}
	return true
}

// Cycle is Enter, but goes from the last pane back Outside.
func (i *Inspector) Cycle() {
	if !i.Enter() {
		i.Focus = Outside
	}
}

// Leave undoes Enter.
func (i *Inspector) Leave() {
	if i.Focus == OnChain && len(i.leaves.rows) > 1 {
		i.Focus = OnLeaves
	} else {
		i.Focus = Outside
	}
}

// Bindings gives the keys of the focused pane. All are disabled while it is Outside.
func (i *Inspector) Bindings() []view.Binding {
	r := i.leaves.selected()
	enter := view.Key("open a collection, or go from an attribute to its trace", func() { i.Enter() }, "enter", "l", "right").Hinted("why")
	switch {
	case r.open:
		enter.Do, enter.Hint = i.leaves.toggle, "fold"
	case r.folds || r.unlisted > 0:
		enter.Do, enter.Hint = i.leaves.toggle, "open"
	}
	follow := view.Key("follow a step to its value or its source", func() { i.base.Shell.Follow(i.chain.Target()) }, "enter", "l", "right")
	back := func() {
		if i.Focus != OnLeaves || !i.leaves.fold() {
			i.Leave()
		}
	}
	return slices.Concat(
		[]view.Binding{enter.When(i.Focus == OnLeaves), follow.Hinted("follow").When(i.Focus == OnChain)},
		widget.While(i.Focus == OnLeaves, i.leaves.bindings()),
		widget.While(i.Focus == OnChain, i.chain.Bindings(len(i.chain.Rows), nil)),
		widget.While(i.Focus != Outside, []view.Binding{
			view.Key("fold a collection, or go to what holds it", back, "h", "left"),
			view.Key("go to the pane before", i.Leave, "shift+tab"),
		}))
}

// Panes gives the panes for an inner width.
func (i *Inspector) Panes(width int) []draw.Pane {
	i.leaves.update()
	notes := draw.Indent(i.subject.Notes.Wrap(width - 2))
	for _, line := range i.subject.Listed {
		notes = append(notes, draw.Space(1).Join(line.CutMiddle(width-2)))
	}
	panes := []draw.Pane{i.leaves.pane(i.base.Scene, notes, i.Focus == OnLeaves)}

	leaf := i.leaves.selected()
	if i.Focus == OnChain && !i.IsEmpty() {
		i.leaves.trace([]row{leaf}) // Zoomed, the pane of attributes is not drawn, and so asks nothing.
	}
	provenance := i.provenance(leaf)
	diagnostics := diagnosticsOf(i.base.Scene.Problems, i.subject.Address, i.address(leaf), provenance)
	i.chain.show(chainKey{i.subject, leaf.path, provenance, width}, diagnostics, i.Focus == OnChain)
	traceable := i.subject.Trace != nil && !i.IsEmpty()
	if !traceable || provenance != nil || !leaf.isTraceable() {
		i.lastRows, i.lastPlace = len(i.chain.Rows), cmp.Or(i.chain.Target().Place, i.subject.Place)
	}
	if len(i.chain.Rows) > 0 || traceable {
		chain := i.chain.Pane(i.chainTitle(leaf), i.Focus == OnChain)
		chain.Rows, chain.Priority, chain.Note = i.lastRows, i.Focus == OnLeaves, draw.Text(draw.Dim, editWarning(provenance))
		panes = append(panes, chain)
	}
	return i.source.After(panes, i.base, i.lastPlace, i.Focus != OnChain)
}

func (i *Inspector) provenance(r row) *model.Provenance {
	if traced := i.leaves.tracedAt(r); traced != nil {
		return &traced.Provenance
	}
	return nil
}

// explained gives the leaf that the chain is about: the row itself, or the first in its collection.
func (i *Inspector) explained(r row) row {
	if traced := i.leaves.tracedAt(r); traced != nil && r.folds {
		return row{path: traced.path, value: traced.Value}
	}
	return r
}

func (i *Inspector) chainTitle(r row) draw.Line {
	if i.IsEmpty() {
		return draw.Text(draw.Plain, "Problems")
	}
	title, leaf := draw.Text(draw.Plain, "Why "), i.explained(r)
	if name := strings.TrimPrefix(leaf.path, "."); name != "" {
		title = title.Add(draw.Plain, name+" = ")
	}
	return title.Join(draw.Value(leaf.value).Cut(40))
}

func (i *Inspector) address(leaf row) string {
	if i.subject.Address == "" || leaf.reason != nil {
		return i.subject.Address
	}
	return i.subject.Address + leaf.path
}

// Here describes the whole subject while the focus is Outside, and else the leaf.
func (i *Inspector) Here() view.Spot {
	leaf := i.leaves.selected()
	selection := view.Spot{Address: i.address(leaf), Value: leaf.value, Place: cmp.Or(i.chain.Target().Place, i.subject.Place)}
	selection.Input = input(i.provenance(leaf), selection.Address, leaf.value)
	if provenance := i.provenance(leaf); i.Focus == OnChain && provenance != nil {
		explained := i.explained(leaf)
		name := cmp.Or(i.subject.Address, i.subject.Title) + explained.path
		if leaf.reason != nil {
			name = leaf.path
		}
		selection.Answer = func() string {
			return name + " = " + explained.value.String() + "\n" + widget.LinksText(ChainRows(provenance, chatWidth))
		}
		if i.subject.Address != "" {
			selection.Command = []string{"why", i.address(explained)}
		}
	}
	if i.Focus == Outside {
		selection.Address, selection.Value = i.subject.Address, i.subject.Value
	}
	focus, path, step := i.Focus, leaf.path, i.chain.Cursor
	selection.Return = func() {
		i.Select(path)
		i.Focus, i.chain.resume = focus, step+1
	}
	return selection
}

// input finds what to set in order to change a leaf: the unknown that it waits
// for, or else the nearest root variable, or else itself if it is written in one place.
func input(provenance *model.Provenance, address string, value model.Value) string {
	if strings.HasPrefix(address, "var.") {
		return Assignment(address, value)
	}
	if provenance == nil {
		return ""
	}
	for _, origin := range provenance.Origins {
		if origin.Via != "" {
			return Assignment(origin.Via, model.Value{})
		}
		if origin.Kind == model.FromUnknown || origin.Kind == model.FromAssumed || origin.Kind == model.FromMock && origin.Name != "" {
			return Assignment(origin.Name, origin.Value)
		}
	}
	for _, step := range provenance.Steps {
		if strings.HasPrefix(step.Address, "var.") {
			return Assignment(step.Address, model.Value{})
		}
	}
	if len(provenance.Origins) == 1 && provenance.Address == address {
		return Assignment(address, value)
	}
	return ""
}

// Assignment gives ADDRESS = EXPR for the user to finish. The expression is
// left out unless it is a plain value that can be typed back in.
func Assignment(address string, value model.Value) string {
	switch value.Kind() {
	case model.KindString, model.KindNumber, model.KindBool:
		return address + " = " + value.String()
	}
	return address + " = "
}
