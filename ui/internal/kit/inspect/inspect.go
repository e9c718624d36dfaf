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
	// Reasons stand in for the leaves where there is no Value.
	Reasons []model.Provenance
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
	i.base.Scene, i.subject = scene, &subject
	i.leaves.show(i.subject)
	if i.IsEmpty() && i.Focus == OnLeaves && !i.leaves.Filter.On() {
		i.Focus = Outside
	}
}

// IsEmpty reports whether there is no leaf to select.
func (i *Inspector) IsEmpty() bool { return len(i.leaves.Rows) == 0 }

// Select goes to the first leaf at or under a path, now and in later subjects.
func (i *Inspector) Select(path string) {
	i.leaves.Filter.Set("")
	i.leaves.Wanted = path
	i.leaves.set(i.leaves.All)
}

// Enter moves the focus one pane deeper, and reports whether there is one.
// A lone leaf needs no choosing, so its pane is passed over.
func (i *Inspector) Enter() bool {
	switch {
	case i.IsEmpty() && len(i.chain.Rows) == 0, i.Focus == OnChain:
		return false
	case i.Focus == Outside && len(i.leaves.Rows) > 1:
		i.Focus = OnLeaves
	case len(i.chain.Rows) > 0 || i.subject.Trace != nil:
		i.Focus = OnChain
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
	if i.Focus == OnChain && len(i.leaves.Rows) > 1 {
		i.Focus = OnLeaves
	} else {
		i.Focus = Outside
	}
}

// Bindings gives the keys of the focused pane. All are disabled while it is Outside.
func (i *Inspector) Bindings() []view.Binding {
	descend := view.Key("go from an attribute to its why chain", func() { i.Enter() }, "enter", "l", "right")
	follow := view.Key("follow a step to its value or its source", func() { i.base.Shell.Follow(i.chain.Target()) }, "enter", "l", "right")
	return slices.Concat(
		[]view.Binding{descend.Hinted("why").When(i.Focus == OnLeaves), follow.Hinted("follow").When(i.Focus == OnChain)},
		widget.While(i.Focus == OnLeaves, i.leaves.Bindings(i.base.Shell)),
		widget.While(i.Focus == OnChain, i.chain.Bindings(len(i.chain.Rows), nil)),
		[]view.Binding{view.Key("go to the pane before", i.Leave, "h", "left", "shift+tab").When(i.Focus != Outside)})
}

// Panes gives the panes for an inner width.
func (i *Inspector) Panes(width int) []draw.Pane {
	i.leaves.loadRest()
	var notes draw.Block
	for _, note := range i.subject.Notes {
		notes = append(notes, draw.Indent(note.Wrap(width-2))...)
	}
	panes := []draw.Pane{i.leaves.pane(i.base.Scene, notes, i.Focus == OnLeaves)}

	leaf := i.leaves.selected()
	i.chain.show(chainKey{i.subject, leaf.path, i.leaves.provenance(leaf), width}, i.base.Scene.Problems.Around(i.address(leaf)))
	traceable := i.subject.Trace != nil && !i.IsEmpty()
	if !traceable || i.leaves.provenance(leaf) != nil || leaf.change == model.Removed {
		i.lastRows, i.lastPlace = len(i.chain.Rows), cmp.Or(i.chain.Target().Place, i.subject.Place)
	}
	if len(i.chain.Rows) > 0 || traceable {
		chain := i.chain.Pane(i.chainTitle(leaf), i.Focus == OnChain)
		chain.Rows, chain.Priority = i.lastRows, i.Focus == OnLeaves
		panes = append(panes, chain)
	}
	return i.source.After(panes, i.base, i.lastPlace, i.Focus != OnChain)
}

func (i *Inspector) chainTitle(leaf leaf) draw.Line {
	if i.IsEmpty() {
		return draw.Text(draw.Plain, "Problems")
	}
	title := draw.Text(draw.Plain, "Why ")
	if name := strings.TrimPrefix(leaf.path, "."); name != "" {
		title = title.Add(draw.Plain, name+" = ")
	}
	return title.Join(draw.Value(leaf.value).Cut(40))
}

func (i *Inspector) address(leaf leaf) string {
	if i.subject.Address == "" || leaf.reason != nil {
		return i.subject.Address
	}
	return i.subject.Address + leaf.path
}

// Here describes the whole subject while the focus is Outside, and else the leaf.
func (i *Inspector) Here() view.Spot {
	leaf := i.leaves.selected()
	selection := view.Spot{Address: i.address(leaf), Value: leaf.value, Place: cmp.Or(i.chain.Target().Place, i.subject.Place)}
	selection.Input = input(i.leaves.provenance(leaf), selection.Address, leaf.value)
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
// for, or else the nearest root variable.
func input(provenance *model.Provenance, address string, value model.Value) string {
	if strings.HasPrefix(address, "var.") {
		return Assignment(address, value)
	}
	if provenance == nil {
		return ""
	}
	for _, origin := range provenance.Origins {
		if origin.Kind == model.FromUnknown || origin.Kind == model.FromAssumed || origin.Kind == model.FromMock && origin.Name != "" {
			return Assignment(origin.Name, origin.Value)
		}
	}
	for _, step := range provenance.Steps {
		if strings.HasPrefix(step.Address, "var.") {
			return Assignment(step.Address, model.Value{})
		}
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
