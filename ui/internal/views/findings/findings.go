// Package findings is the view of errors and findings, each with its source,
// its cause and its mend.
package findings

import (
	"slices"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// View is the Findings tab.
type View struct {
	shell  view.Shell
	scene  *view.Scene
	rows   []*model.Diagnostic
	list   widget.List
	filter widget.Filter
	// wanted is the ID of the problem that the user last chose, or an address.
	wanted string

	details   widget.Links
	described described
	inDetails bool
	source    widget.Source
}

type described struct {
	problem *model.Diagnostic
	width   int
}

// New returns the view.
func New(shell view.Shell) *View { return &View{shell: shell} }

// Show implements [view.View].
func (v *View) Show(scene *view.Scene) {
	v.scene = scene
	v.narrow()
}

// Go implements [view.Tab]. It takes a [view.ProblemID], or an address that a problem affects.
func (v *View) Go(address string) {
	v.wanted, v.inDetails = address, false
	v.filter.Set("")
	v.narrow()
}

func (v *View) narrow() {
	v.rows = v.rows[:0]
	for n := range v.scene.Problems.All {
		problem := &v.scene.Problems.All[n]
		if v.filter.Match(problem.Summary + " " + problem.Code + " " + problem.Place.File + " " + problem.Address) {
			v.rows = append(v.rows, problem)
		}
	}
	at := slices.IndexFunc(v.rows, func(p *model.Diagnostic) bool { return view.ProblemID(p) == v.wanted })
	if around := v.scene.Problems.Around(v.wanted); at < 0 && len(around) > 0 {
		at = slices.Index(v.rows, around[len(around)-1])
	}
	v.list.Select(at, len(v.rows))
	v.inDetails = v.inDetails && len(v.rows) > 0
}

func (v *View) selected() *model.Diagnostic {
	if v.list.Cursor >= len(v.rows) {
		return nil
	}
	return v.rows[v.list.Cursor]
}

// Here implements [view.View].
func (v *View) Here() view.Spot {
	problem := v.selected()
	if problem == nil {
		return view.Spot{}
	}
	inDetails, line := v.inDetails, v.details.Cursor
	return view.Spot{Address: problem.Address, Place: v.place(problem), Return: func() {
		v.Go(view.ProblemID(problem))
		v.inDetails, v.details.Cursor = inDetails && len(v.rows) > 0, line
	}}
}

func (v *View) place(problem *model.Diagnostic) model.Place {
	if place := v.details.Target().Place; v.inDetails && !place.IsZero() {
		return place
	}
	return problem.Place
}

// Bindings implements [view.View].
func (v *View) Bindings() []view.Binding {
	moved := func() {
		if problem := v.selected(); problem != nil {
			v.wanted = view.ProblemID(problem)
		}
	}
	switchPane := func() { v.inDetails = !v.inDetails }
	return slices.Concat(
		widget.While(!v.inDetails,
			[]view.Binding{view.Key("go to the cause", v.goToCause, "enter").Hinted("cause").When(len(v.rows) > 0)},
			v.list.Bindings(len(v.rows), moved), v.filter.Bindings(v.shell, func() { moved(); v.narrow() })),
		widget.While(v.inDetails,
			[]view.Binding{
				view.Key("follow a place or an address in the details", v.follow, "enter").Hinted("follow"),
				view.Key("go back to the list", switchPane, "esc").Hinted("back"),
			},
			v.details.Bindings(len(v.details.Rows), nil)),
		[]view.Binding{view.Key("go to the other pane", switchPane, "tab", "shift+tab").Hinted("pane").When(len(v.rows) > 0)},
	)
}

// goToCause puts the cursor on the cause, so that the source pane shows it.
func (v *View) goToCause() {
	v.inDetails = true
	at := slices.IndexFunc(v.details.Rows, func(link widget.Link) bool { return !link.Target.IsZero() })
	v.details.Select(at, len(v.details.Rows))
}

func (v *View) follow() {
	if target := v.details.Target(); !target.IsZero() {
		v.shell.Follow(target)
	} else {
		v.shell.Follow(view.Target{Place: v.selected().Place})
	}
}

// Draw implements [view.View].
func (v *View) Draw(size draw.Size) draw.Block {
	list := draw.Pane{
		Title: v.filter.Title("Findings"), Note: v.list.Position(len(v.rows)), Focused: !v.inDetails, Rows: len(v.rows), Body: v.drawList,
	}
	problem := v.selected()
	if problem == nil {
		return draw.Stack(size, list)
	}
	if now := (described{problem, size.Width - 2}); now != v.described {
		v.described, v.details.Rows = now, describe(problem, min(now.width-widget.Gutter-1, 110))
	}
	if !v.inDetails {
		v.details.List = widget.List{}
	}
	style, _ := draw.Severity(problem.Severity)
	title := draw.Text(style, string(problem.Severity))
	if problem.Code != "" {
		title = title.Add(draw.Plain, " "+problem.Code)
	}
	panes := []draw.Pane{v.details.Pane(title, v.inDetails)}
	if place := v.place(problem); !place.IsZero() {
		panes = append(panes, v.source.Pane(v.shell, v.scene.Snapshot, place))
	}
	return draw.Over(size, list, panes...)
}

func (v *View) drawList(size draw.Size) draw.Block {
	switch {
	case len(v.rows) > 0:
	case v.scene.Problems.Complete:
		return v.filter.Empty("No errors and no findings at this layer.", size)
	default:
		return widget.Empty("Checking…", size)
	}
	return v.list.DrawTable(size, len(v.rows), !v.inDetails, func(n int) []draw.Line {
		problem := v.rows[n]
		style, sign := draw.Severity(problem.Severity)
		var cure draw.Line
		if problem.CuredBy > 0 {
			cure = draw.Text(draw.Layer(problem.CuredBy), "until "+draw.LayerTag(problem.CuredBy))
		}
		return []draw.Line{draw.Text(style, sign+" ").Add(draw.Plain, problem.Summary), cure, draw.Place(problem.Place, model.NoLayer)}
	}, draw.Prose, draw.Prose, draw.Path)
}
