package page

import (
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/ui/internal/draw"
	"github.com/tfpeel/tfpeel/ui/internal/view"
	"github.com/tfpeel/tfpeel/ui/internal/widget"
)

// Section is a titled part of the help.
type Section struct {
	Title    string
	Bindings []view.Binding
}

// Distinct gives the bindings without those that repeat in another pane.
func (s Section) Distinct() []view.Binding {
	var distinct []view.Binding
	for _, binding := range s.Bindings {
		if !slices.ContainsFunc(distinct, func(b view.Binding) bool { return b.Help == binding.Help }) {
			distinct = append(distinct, binding)
		}
	}
	return distinct
}

var signs = [][2]string{
	{"+ ~ - →", "added, changed, removed, or moved to another key, by this layer or what-if"},
	{"✘ ▲ •", "an error, a warning or a note concerns this"},
	{"✔ ✘ ○ ?", "in a why chain: the origin, a value that lost, one passed over, an unknown"},
	{"L2", "a layer, always in its own colour"},
}

// Help lists keys and signs. It needs no scene.
type Help struct {
	shell     view.Shell
	all, rows draw.Block
	list      widget.List
	filter    widget.Filter
}

// NewHelp returns the help for some sections.
func NewHelp(shell view.Shell, sections ...Section) *Help {
	h := &Help{shell: shell}
	row := func(keys, help string) {
		h.all = append(h.all, draw.Text(draw.Accent, "  "+keys).Fit(20).Add(draw.Plain, help))
	}
	for _, section := range sections {
		h.all = append(h.all, draw.Text(draw.Bold, section.Title))
		for _, binding := range section.Distinct() {
			row(strings.Join(binding.Keys, " "), binding.Help)
		}
		h.all = append(h.all, nil)
	}
	h.all = append(h.all, draw.Text(draw.Bold, "Signs"))
	for _, sign := range signs {
		row(sign[0], sign[1])
	}
	h.rows = h.all
	return h
}

// Show implements [view.View].
func (h *Help) Show(*view.Scene) {}

// Here implements [view.View].
func (h *Help) Here() view.Spot { return view.Spot{} }

// Bindings implements [view.View].
func (h *Help) Bindings() []view.Binding {
	narrow := func() { h.rows = widget.Keep(&h.filter, h.all, draw.Line.String) }
	return slices.Concat(h.list.Bindings(len(h.rows), nil), h.filter.Bindings(h.shell, narrow),
		[]view.Binding{view.Key("close the help", func() { h.shell.Back() }, "?")})
}

// Draw implements [view.View].
func (h *Help) Draw(size draw.Size) draw.Block {
	body := func(size draw.Size) draw.Block {
		return h.list.Draw(size, len(h.rows), true, func(n int) draw.Line { return h.rows[n] })
	}
	return draw.Stack(size, draw.Pane{Title: h.filter.Title("Keys"), Note: h.list.Position(len(h.rows)), Focused: true, Body: body})
}
