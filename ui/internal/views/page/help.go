package page

import (
	"slices"
	"strings"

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

var legend = []struct {
	signs   []string
	meaning string
}{
	{[]string{draw.SignAdded, draw.SignChanged, draw.SignRemoved, draw.SignTo}, "added, changed, removed, moved: the header says by what"},
	{[]string{draw.SignError, draw.SignWarning, draw.SignNote}, "an error, a warning or a note concerns this"},
	{[]string{draw.SignDone, draw.SignError, draw.SignSkipped, draw.SignUnknown}, "in a why chain: origin, overridden, skipped, unknown"},
	{[]string{draw.LayerTag(2)}, "a layer, always in its own colour"},
}

// Help lists keys and signs. It needs no scene.
type Help struct {
	view.Base
	list widget.FilterList[draw.Line]
}

// NewHelp returns the help for some sections.
func NewHelp(shell view.Shell, sections ...Section) *Help {
	var lines draw.Block
	row := func(keys, help string) {
		lines = append(lines, draw.Text(draw.Accent, "  "+keys).Fit(20).Add(draw.Plain, help))
	}
	for _, section := range sections {
		if len(section.Bindings) == 0 {
			continue
		}
		lines = append(lines, draw.Text(draw.Bold, section.Title))
		for _, binding := range section.Bindings {
			row(binding.Help().Key, binding.Help().Desc)
		}
		lines = append(lines, nil)
	}
	lines = append(lines, draw.Text(draw.Bold, "Signs"))
	for _, entry := range legend {
		row(strings.Join(entry.signs, " "), entry.meaning)
	}
	return &Help{view.Base{Shell: shell}, widget.FilterList[draw.Line]{Key: draw.Line.String, All: lines, Rows: lines}}
}

// Bindings implements [view.View].
func (h *Help) Bindings() []view.Binding {
	return append(h.list.Bindings(h.Shell), view.Key("close the help", func() { h.Shell.Back() }, "?"))
}

// Draw implements [view.View].
func (h *Help) Draw(size draw.Size) draw.Block {
	return draw.Stack(size, h.list.Pane("Keys", "", true, func(line draw.Line) []draw.Line { return []draw.Line{line} }, draw.Prose))
}
