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

var legend = [][2]string{
	{draw.SignAdded + " " + draw.SignChanged + " " + draw.SignRemoved, "added, changed, removed: the header says compared with what"},
	{draw.SignReplace + " " + draw.SignTo, "replaced or re-keyed; kept by a moved block"},
	{"name " + draw.SignReplace, "an edit to this argument can replace the resource"},
	{draw.SignError + " " + draw.SignWarning + " " + draw.SignNote, "an error, a warning or a note concerns this"},
	{
		strings.Join([]string{draw.SignDone, draw.SignError, draw.SignSkipped, draw.SignUnknown}, " "),
		"in a trace: set here, overridden, skipped, unknown",
	},
	{draw.SignTo + " a.b.id", "unknown until apply; = supplies one that needs a value"},
	{draw.LayerTag(2), "a layer: one source of variables. Later ones win"},
}

// mostPointedOut is how many keys go with the signs on the first screen.
const mostPointedOut = 10

// Help lists keys and signs. It needs no scene.
type Help struct {
	view.Base
	list widget.FilterList[draw.Line]
}

// NewHelp opens on the signs and the first of the hinted keys. Under them are all the other keys that work.
func NewHelp(shell view.Shell, hinted []view.Binding, sections []Section) *Help {
	var lines draw.Block
	row := func(keys, help string) {
		lines = append(lines, draw.Text(draw.Accent, keys).Fit(15).Add(draw.Plain, help))
	}
	for _, entry := range legend {
		row(entry[0], entry[1])
	}
	listed := map[string]bool{}
	for n, section := range slices.Insert(sections, 0, Section{"Keys that matter here", hinted[:min(len(hinted), mostPointedOut)]}) {
		heading := draw.Block{nil, draw.Text(draw.Bold, section.Title)}
		if n == 0 {
			heading = heading[1:]
		}
		for _, binding := range section.Bindings {
			if key := binding.Keys()[0]; binding.Enabled() && !listed[key] {
				keys := binding.Help().Key
				if n == 0 {
					keys = key
				}
				lines, heading, listed[key] = append(lines, heading...), nil, true
				row(keys, binding.Help().Desc)
			}
		}
	}
	return &Help{view.Base{Shell: shell}, widget.FilterList[draw.Line]{Key: draw.Line.String, All: lines, Rows: lines}}
}

// Bindings implements [view.View].
func (h *Help) Bindings() []view.Binding {
	return append(h.list.Bindings(h.Shell), view.Key("close the help", func() { h.Shell.Back() }, "?"))
}

// Draw implements [view.View].
func (h *Help) Draw(size draw.Size) draw.Block {
	return draw.Stack(size, h.list.Pane("Signs and keys", "", true, func(line draw.Line) []draw.Line { return []draw.Line{line} }, draw.Prose))
}
