package page

import (
	"context"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// Unknowns lists what cannot be known offline, and lets the user assume it.
type Unknowns struct {
	view.Base
	save   func(name string, content []byte) error
	list   widget.FilterList[model.Unknown]
	source widget.Source
}

// NewUnknowns returns the page. Save writes an assumption file, and may be nil.
func NewUnknowns(shell view.Shell, save func(name string, content []byte) error) *Unknowns {
	address := func(unknown model.Unknown) string { return unknown.Address }
	return &Unknowns{Base: view.Base{Shell: shell}, save: save, list: widget.FilterList[model.Unknown]{Key: address}}
}

// Here implements [view.View].
func (u *Unknowns) Here() view.Spot {
	unknown := u.list.Current()
	spot := view.Spot{Address: unknown.Address, Place: unknown.Place, Input: unknown.Assume, Fetchable: unknown.Fetchable}
	if strings.HasPrefix(unknown.Address, "var.") {
		spot.Lacking = unknown.Address
	}
	return spot
}

// Bindings implements [view.View].
func (u *Unknowns) Bindings() []view.Binding {
	return slices.Concat([]view.Binding{
		view.Key("fetch a module that is not loaded", func() { u.Shell.Fetch() }, "enter").Hinted("fetch").When(u.list.Current().Fetchable),
		view.Key("assume a value", u.assume, "enter").Hinted("assume").When(len(u.list.Rows) > 0),
		view.Key("save the assumptions for --assume-file", u.askToSave, "s").Hinted("save"),
	}, u.list.Bindings(u.Shell))
}

func (u *Unknowns) assume() {
	switch unknown := u.list.Current(); {
	case u.Here().Lacking != "":
		u.Shell.Supply(unknown.Address)
	case unknown.Assume != "":
		u.Shell.Set(unknown.Assume)
	case unknown.Get != "":
		u.Shell.Say("To load this module: " + unknown.Get)
	default:
		u.Shell.Say("No assumption would supply this: " + unknown.Reason)
	}
}

func (u *Unknowns) askToSave() {
	save := u.save
	if save == nil {
		u.Shell.Say("Files cannot be saved here.")
		return
	}
	content, err := u.Scene.Project.AssumptionFile()
	if err != nil {
		u.Shell.Fail(err)
		return
	}
	if len(content) == 0 {
		u.Shell.Say("There is nothing to save yet. enter assumes a value.")
		return
	}
	u.Shell.Ask(view.Question{Label: "save as", Text: "assumptions.hcl", Done: func(name string) {
		u.Shell.Start(func(context.Context) error { return save(name, content) }, func(err error) {
			if err != nil {
				u.Shell.Fail(err)
				return
			}
			u.Shell.Say("Saved. Next time, pass --assume-file " + name)
		})
	}})
}

// Draw implements [view.View].
func (u *Unknowns) Draw(size draw.Size) draw.Block {
	snapshot := u.Scene.Snapshot
	u.list.Load(u.Shell, snapshot, func(ctx context.Context) ([]model.Unknown, error) {
		all, err := snapshot.Unknowns(ctx)
		return present.Unknowns(all), err
	})
	empty := present.NoUnknowns(u.Scene.Waiting, u.Scene.Problems.Errors).String()
	list := u.list.Pane("Unknown offline", empty, true, unknownCells, draw.Path, draw.Prose, draw.Figure)
	if len(u.list.Rows) == 0 {
		return draw.Stack(size, list)
	}
	source := u.source.Pane(u.Shell, snapshot, u.list.Current().Place)
	source.Optional = true
	current := u.list.Current()
	if likely := u.Scene.Likely(current.Address); likely != "" {
		current.Assume = current.Address + "=" + model.Quote(likely) + ", going by the environment's name"
	}
	return draw.ListAbove(size, list, describeUnknown(current, size), source)
}

func unknownCells(unknown model.Unknown) []draw.Line {
	style, remark := draw.Unknown, draw.Text(draw.Warning, "needs a value")
	switch {
	case unknown.Get != "":
		remark = draw.Text(draw.Warning, "not loaded")
	case len(unknown.Blocks) > 0:
		remark = draw.Text(draw.Warning, "needed by "+draw.Count(len(unknown.Blocks), "block"))
	case unknown.AfterApply:
		style, remark = draw.Plain, draw.Text(draw.Dim, "after apply")
	}
	return []draw.Line{draw.Text(style, unknown.Address), remark, draw.Text(draw.Dim, draw.Count(unknown.Values, "value"))}
}

func describeUnknown(unknown model.Unknown, size draw.Size) draw.Pane {
	lines := draw.Wrap(draw.Plain, present.UnknownReason(unknown), size.Width-4)
	if unknown.Get != "" {
		lines = append(lines, draw.Text(draw.Dim, "to load it: ").Add(draw.Plain, unknown.Get).Wrap(size.Width-4)...)
	}
	if unknown.Assume != "" {
		lines = append(lines, draw.Text(draw.Dim, "enter assumes ").Add(draw.Plain, unknown.Assume).Wrap(size.Width-4)...)
	}
	for _, block := range unknown.Blocks[:min(len(unknown.Blocks), max(size.Height, 0))] {
		lines = append(lines, draw.Text(draw.Dim, "needed by ").Add(draw.Plain, block))
	}
	return draw.TextPane(draw.Text(draw.Plain, unknown.Address), len(lines), lines)
}
