// Package findings is the view of errors and findings, each with its source,
// its cause and its fix.
package findings

import (
	"cmp"
	"slices"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// chatWidth is the width of a finding that is copied.
const chatWidth = 100

// detailRows is the height that the list leaves for the selection's details and source.
const detailRows = 17

// View is the Findings tab.
type View struct {
	view.Base
	// list has the ID of each diagnostic as its key.
	list widget.FilterList[*model.Diagnostic]

	details   widget.Links
	described described
	inDetails bool
	source    widget.Source
}

type described struct {
	diag  *model.Diagnostic
	width int
}

// New returns the view.
func New(shell view.Shell) *View {
	v := &View{Base: view.Base{Shell: shell}}
	v.list = widget.FilterList[*model.Diagnostic]{
		Key: view.DiagnosticID,
		Text: func(d *model.Diagnostic) string {
			return d.Summary + " " + d.Code + " " + d.Place.File + " " + d.Address
		},
		Near: func(d *model.Diagnostic, address string) bool {
			around := v.Scene.Problems.Around(address)
			return len(around) > 0 && around[len(around)-1] == d
		},
	}
	return v
}

// Show implements [view.View].
func (v *View) Show(scene *view.Scene) {
	all := make([]*model.Diagnostic, len(scene.Problems.All))
	for n := range all {
		all[n] = &scene.Problems.All[n]
	}
	v.Scene, v.list.Cursor = scene, 0
	v.list.Set(all)
	v.inDetails = v.inDetails && len(v.list.Rows) > 0
}

// Go implements [view.Tab]. It takes a [view.DiagnosticID], or an address that a diagnostic affects.
func (v *View) Go(address string) {
	v.list.Cursor, v.inDetails = 0, false
	v.list.Filter.Set("")
	v.list.Go(address)
}

// Here implements [view.View].
func (v *View) Here() view.Spot {
	diag := v.list.Current()
	if diag == nil {
		return view.Spot{}
	}
	inDetails, line := v.inDetails, v.details.Cursor
	answer := func() string {
		return draw.Summary(diag).Add(draw.Plain, "  "+diag.Place.String()).String() + "\n" + widget.LinksText(describe(diag, chatWidth))
	}
	input := ""
	if diag.Assume != "" {
		input = diag.Assume + " = "
	}
	return view.Spot{Address: diag.Address, Place: v.place(diag), Input: input, Answer: answer, Command: []string{"check"}, Return: func() {
		v.Go(view.DiagnosticID(diag))
		v.inDetails, v.details.Cursor = inDetails && len(v.list.Rows) > 0, line
	}}
}

func (v *View) place(diag *model.Diagnostic) model.Place {
	if place := v.details.Target().Place; v.inDetails && !place.IsZero() {
		return place
	}
	return diag.Place
}

// Bindings implements [view.View].
func (v *View) Bindings() []view.Binding {
	switchPane := func() { v.inDetails = !v.inDetails }
	return slices.Concat(
		widget.While(!v.inDetails,
			[]view.Binding{view.Key("go to the cause", v.goToCause, "enter").Hinted("cause").When(len(v.list.Rows) > 0)},
			v.list.Bindings(v.Shell)),
		widget.While(v.inDetails,
			[]view.Binding{
				view.Key("follow a place or an address in the details", v.follow, "enter").Hinted("follow"),
				view.Key("go back to the list", switchPane, "esc").Hinted("back"),
			},
			v.details.Bindings(len(v.details.Rows), nil)),
		[]view.Binding{view.Key("go to the other pane", switchPane, "tab", "shift+tab").Hinted("pane").When(len(v.list.Rows) > 0)},
	)
}

// goToCause puts the cursor on the cause, so that the source pane shows it.
func (v *View) goToCause() {
	v.inDetails = true
	hasPlace := func(link widget.Link) bool { return !link.Target.Place.IsZero() }
	at := widget.Prefer(v.details.Rows, hasPlace, func(link widget.Link) bool { return !link.Target.IsZero() })
	v.details.Select(at, len(v.details.Rows))
}

func (v *View) follow() {
	v.Shell.Follow(cmp.Or(v.details.Target(), view.Target{Place: v.list.Current().Place}))
}

// Draw implements [view.View].
func (v *View) Draw(size draw.Size) draw.Block {
	empty := "No errors and no findings at this layer."
	if !v.Scene.Problems.Complete {
		empty = "Checking…"
	}
	list := v.list.Pane("Findings", empty, !v.inDetails, cells, draw.Prose, draw.Prose, draw.Path)
	diag := v.list.Current()
	if diag == nil {
		return draw.Stack(size, list)
	}
	if now := (described{diag, size.Width - 2}); now != v.described {
		v.described, v.details.Rows = now, describe(diag, min(now.width-widget.Gutter-1, 110))
	}
	if !v.inDetails {
		v.details.List = widget.List{}
	}
	style, _ := draw.Severity(diag.Severity)
	title := draw.Text(style, string(diag.Severity))
	if diag.Code != "" {
		title = title.Add(draw.Plain, " "+diag.Code)
	}
	panes := []draw.Pane{v.details.Pane(title, v.inDetails)}
	// On a small screen the cause and the fix come before the other rows and the source.
	list.Rows, panes[0].Priority = min(list.Rows, max(size.Height-detailRows, 2)), true
	return draw.ListAbove(size, list, v.source.After(panes, v.Base, v.place(diag), false)...)
}

func cells(diag *model.Diagnostic) []draw.Line {
	style, sign := draw.Severity(diag.Severity)
	var cure draw.Line
	if diag.CuredBy > 0 {
		cure = draw.Text(draw.Layer(diag.CuredBy), "until "+draw.LayerTag(diag.CuredBy))
	}
	return []draw.Line{draw.Text(style, sign+" ").Add(draw.Plain, diag.Summary), cure, draw.Place(diag.Place, model.NoLayer)}
}

// mostAffected bounds the addresses that the details list.
const mostAffected = 200

// describe fits a diagnostic's details to a width. Prose wraps, and a row that leads somewhere is cut.
func describe(diag *model.Diagnostic, width int) (rows []widget.Link) {
	mayBeCutInList := draw.Text(draw.Plain, diag.Summary).Width() > width*2/3
	if mayBeCutInList || diag.Detail == "" {
		rows = widget.Prose(draw.Wrap(draw.Bold, diag.Summary, width), view.Target{})
	}
	for _, fact := range present.Short.Diagnostic(diag, mostAffected) {
		room, target := width-fact.Label.Width(), view.Target{Address: fact.Address, Place: fact.Place}
		if target.IsZero() {
			rows = append(rows, widget.Prose(fact.Line.Wrap(room).Labelled(fact.Label), target)...)
			continue
		}
		if fact.Address != "" {
			fact.Line = fact.Line.CutMiddle(room)
		}
		rows = append(rows, widget.Link{Left: fact.Label.Join(fact.Line), Right: fact.Where, Target: target})
	}
	return rows
}
