package page

import (
	"slices"

	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// Section is a titled part of the help.
type Section struct {
	Title    string
	Bindings []view.Binding
}

// Without drops the bindings that another section has, and those that repeat
// in a second pane.
func (s Section) Without(other Section) Section {
	var distinct []view.Binding
	for _, binding := range s.Bindings {
		same := func(b view.Binding) bool { return b.Help().Desc == binding.Help().Desc }
		if !slices.ContainsFunc(distinct, same) && !slices.ContainsFunc(other.Bindings, same) {
			distinct = append(distinct, binding)
		}
	}
	return Section{s.Title, distinct}
}

// Lists is the section of the keys that all lists share.
func Lists() Section {
	filter := new(widget.Filter).Bindings(nil, nil)
	for n := range filter {
		filter[n].SetEnabled(true)
	}
	return Section{"Lists", append(new(widget.List).Bindings(0, nil), filter...)}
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
		if len(section.Bindings) == 0 {
			continue
		}
		h.all = append(h.all, draw.Text(draw.Bold, section.Title))
		for _, binding := range section.Bindings {
			row(binding.Help().Key, binding.Help().Desc)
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
