// Package templates is the view of each template beside its output.
package templates

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// View is the Templates tab.
type View struct {
	view.Base
	list    widget.FilterList[model.TemplateUse]
	preview view.Answer[renderKey, *engine.Rendering]

	// address is that of the open template, and empty while the list is shown.
	address string
	// fromList is set if it was opened from the list, which esc then goes back to.
	fromList bool
	answer   view.Answer[renderKey, *rendered]
	shown    *rendered
	lines    widget.List
	// wanted is the line that the user last chose, or -1. It is kept through layers with a shorter output.
	wanted int
	// shift is the number of columns that the output is scrolled by.
	shift      int
	whitespace bool

	why       view.Answer[lineKey, []widget.Link]
	origins   widget.Links
	inOrigins bool
}

type renderKey struct {
	snapshot *engine.Snapshot
	address  string
}

type lineKey struct {
	of   *rendered
	line int
}

// rendered is a template that is ready to draw.
type rendered struct {
	*engine.Rendering
	code  *widget.Code
	holes int
}

// New returns the view.
func New(shell view.Shell) *View { return &View{Base: view.Base{Shell: shell}, list: newList()} }

// Go implements [view.Tab].
func (v *View) Go(address string) {
	v.address, v.fromList, v.shown, v.inOrigins = address, false, nil, false
	v.lines, v.wanted, v.shift = widget.List{}, -1, 0
}

func (v *View) showList() {
	v.list.Go(v.Here().Address)
	v.Go("")
}

// render shows the first template used inside an address, if there is one, rather than the final string.
func render(ctx context.Context, key renderKey) (*rendered, error) {
	uses, err := key.snapshot.Templates(ctx)
	if err != nil {
		return nil, err
	}
	address := key.address
	isInside := func(use model.TemplateUse) bool { return model.Within(valueAddress(use.Address), address) }
	if at := widget.Prefer(uses, func(use model.TemplateUse) bool { return use.Address == address }, isInside); at >= 0 {
		address = uses[at].Address
	}
	rendering, err := key.snapshot.Render(ctx, address)
	if err != nil {
		return nil, err
	}
	name := rendering.Source.Name
	if strings.HasPrefix(name, "<") {
		name += ".tftpl" // a templatestring's template is coloured as one
	}
	r := &rendered{Rendering: rendering, code: widget.Highlight(name, rendering.Source.Lines)}
	for _, line := range r.Lines {
		for _, piece := range line.Pieces {
			if piece.Kind == model.PieceHole {
				r.holes++
			}
		}
	}
	return r, nil
}

// valueAddress drops the #N that tells apart the templates used inside one value.
func valueAddress(address string) string {
	if at := strings.LastIndex(address, "#"); at > strings.LastIndex(address, "]") {
		return address[:at]
	}
	return address
}

func (v *View) line() model.OutputLine {
	if v.shown == nil {
		return model.OutputLine{}
	}
	return widget.At(v.shown.Lines, v.lines.Cursor)
}

// Here implements [view.View].
func (v *View) Here() view.Spot {
	if v.address == "" {
		use := v.list.Current()
		return view.Spot{Address: valueAddress(use.Address), Place: use.Place, Return: func() { v.Go("") }}
	}
	address, fromList, line, inOrigins := v.address, v.fromList, v.lines.Cursor, v.inOrigins
	selection := view.Spot{Address: valueAddress(address), Return: func() {
		if v.address != address {
			v.Go(address)
		}
		v.fromList, v.wanted, v.lines.Cursor, v.inOrigins = fromList, line, line, inOrigins
	}}
	if v.shown != nil {
		selection.Address, selection.Value, selection.Place = valueAddress(v.shown.Address), v.shown.Value, v.shown.Place
		if place := v.emphasised(); !place.IsZero() && place.File[0] != '<' {
			selection.Place = place
		}
	}
	return selection
}

// scrollColumns is how far the output moves sideways for one key.
const scrollColumns = 20

// Bindings implements [view.View].
func (v *View) Bindings() []view.Binding {
	open, count := v.address != "", 0
	if v.shown != nil {
		count = len(v.shown.Lines)
	}
	switchPane := func() { v.inOrigins = !v.inOrigins }
	stepLoop := func() {
		v.Shell.Follow(view.Target{View: view.Expand, Address: v.shown.Address + ":" + strconv.Itoa(v.lines.Cursor+1)})
	}
	return slices.Concat(
		widget.While(open && !v.inOrigins, []view.Binding{
			view.Key("go to the origins of the output line", v.enter, "enter").Hinted("origin"),
			view.Key("go back, or to the list", v.leave, "esc").Hinted("back"),
		}, v.lines.Bindings(count, func() { v.wanted = v.lines.Cursor })),
		widget.While(open && v.inOrigins, []view.Binding{
			view.Key("follow an origin", func() { v.Shell.Follow(v.origins.Target()) }, "enter").Hinted("follow"),
			view.Key("go back to the output", switchPane, "esc").Hinted("back"),
		}, v.origins.Bindings(len(v.origins.Rows), nil)),
		widget.While(open, []view.Binding{
			view.Key("step the for directive that made the line", stepLoop, "x").Hinted("step loop").When(v.line().Iteration != ""),
			view.Key("show or hide whitespace, and what ~ strips", func() { v.whitespace = !v.whitespace }, "~").Hinted("whitespace"),
			view.Key("go to the origins, or back to the output", switchPane, "tab", "shift+tab").When(len(v.origins.Rows) > 0),
			view.Key("scroll the output right", func() { v.shift += scrollColumns }, "l", "right"),
			view.Key("scroll the output left", func() { v.shift = max(v.shift-scrollColumns, 0) }, "h", "left"),
			view.Key("list all templates", v.showList, "L").Hinted("list"),
		}),
		widget.While(!open,
			[]view.Binding{view.Key("open the selected template", v.open, "enter").Hinted("open").When(len(v.list.Rows) > 0)},
			v.list.Bindings(v.Shell)),
	)
}

func (v *View) open() {
	v.Go(v.list.Current().Address)
	v.fromList, v.list.Notice = true, ""
}

func (v *View) leave() {
	if v.fromList || !v.Shell.Back() {
		v.showList()
	}
}

// enter follows a line's only origin, and otherwise offers them.
func (v *View) enter() {
	if v.shown == nil {
		return
	}
	switch {
	case !v.traceLine() || len(v.origins.Rows) > 1:
		v.inOrigins = true // there are several, or they are on their way
	case len(v.origins.Rows) == 0:
		v.Shell.Say("This line is the template's own text. o shows it in its file.")
	default:
		v.Shell.Follow(v.origins.Target())
	}
}

// Draw implements [view.View].
func (v *View) Draw(size draw.Size) draw.Block {
	if v.address == "" {
		return v.drawList(size)
	}
	key := renderKey{v.Scene.Snapshot, v.address}
	ready := v.answer.Get(v.Shell, key, func(ctx context.Context) (*rendered, error) { return render(ctx, key) })
	_, missing := errors.AsType[*engine.AddressError](v.answer.Err)
	switch {
	case ready && missing && v.shown == nil:
		v.list.Notice = key.address + " is not a string or a template. These are:"
		v.showList()
		return v.drawList(size)
	case ready && missing:
		text := key.address + " is not there at this layer. [ and ] step layers, and L lists the templates that are."
		return draw.Stack(size, draw.Message("Templates", draw.Dim, text))
	case ready && v.answer.Err != nil:
		return draw.Stack(size, draw.Message("Templates", draw.Bad, v.answer.Err.Error()))
	case ready && v.shown != v.answer.Value:
		v.shown = v.answer.Value
		if v.wanted < 0 {
			v.wanted = slices.IndexFunc(v.shown.Lines, fails)
		}
		v.lines.Select(v.wanted, len(v.shown.Lines))
	case v.shown == nil:
		return draw.Stack(size, draw.Message("Templates", draw.Dim, ""))
	}
	v.traceLine()
	return v.drawTemplate(size)
}

func fails(line model.OutputLine) bool {
	return slices.ContainsFunc(line.Pieces, func(p model.Piece) bool { return p.Kind == model.PieceFailed })
}
