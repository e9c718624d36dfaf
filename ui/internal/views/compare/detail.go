package compare

import (
	"context"
	"regexp"
	"slices"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/inspect"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// detail is the panes of one change: its leaves on both sides, and both why chains of the selected leaf.
type detail struct {
	widget.List
	sides  *comparison
	row    *row
	leaves []model.LeafChange

	traced view.Answer[leafKey, [2]model.Provenance]
	// chains are the own side's and the other's.
	chains [2]widget.Links
	drawn  leafKey
}

type leafKey struct {
	row         *row
	leaf, width int
}

func (d *detail) show(sides *comparison, r *row) {
	if r == d.row {
		return
	}
	d.sides, d.row, d.leaves, d.List = sides, r, nil, widget.List{}
	if r == nil || r.Change == nil {
		return
	}
	if d.leaves = r.Leaves; len(d.leaves) > 0 {
		return
	}
	// Where no leaf differs, all the values are shown, on each side that has the instance.
	hasBefore, hasAfter := r.Change.Before.Kind() != model.KindAbsent, r.Change.After.Kind() != model.KindAbsent
	whole := r.Change.After
	if !hasAfter {
		whole = r.Change.Before
	}
	for path, value := range whole.Leaves() {
		leaf := model.LeafChange{Path: path}
		if hasBefore {
			leaf.Before = value
		}
		if hasAfter {
			leaf.After = value
		}
		if value.Kind() != model.KindAbsent {
			d.leaves = append(d.leaves, leaf)
		}
	}
}

func (d *detail) leaf() model.LeafChange { return widget.At(d.leaves, d.Cursor) }

func (d *detail) lastPane() focus {
	switch {
	case len(d.leaves) == 0:
		return onList
	case d.sides.Before == nil:
		return onOwnChain
	}
	return onOtherChain
}

func (d *detail) leafPane(width int, focused bool) draw.Pane {
	var notes draw.Block
	if d.row.Effect != nil {
		notes = draw.Indent(draw.Indent(present.Consequence(d.row.Effect).Wrap(width - 3)))
	}
	body := func(size draw.Size) draw.Block {
		if len(d.leaves) == 0 {
			return notes
		}
		// The notes give way to the column heads and one row.
		notes := notes[:max(min(len(notes), size.Height-2), 0)]
		size.Height -= len(notes) + 1
		from, to := d.Window(len(d.leaves), size.Height)
		lines := d.table(d.leaves[from:to], size.Width)
		rows := d.Draw(size, len(d.leaves), focused, func(n int) draw.Line { return lines[1+n-from] })
		return slices.Concat(notes, draw.Block{draw.Space(widget.Gutter).Join(lines[0])}, rows)
	}
	return draw.Pane{
		Title: draw.Text(draw.Plain, d.row.Change.Address), Note: d.Position(len(d.leaves)),
		Focused: focused, Priority: true, Rows: len(notes) + len(d.leaves) + 1, Body: body,
	}
}

// table gives the column heads, and a line for each leaf. An instance that comes or goes has one column of values.
func (d *detail) table(leaves []model.LeafChange, width int) draw.Block {
	const gaps, leastValue = 9, 10
	from, to := 0, 2
	if kind := d.row.Change.Kind; len(d.row.Leaves) == 0 && kind == model.Added {
		from = 1
	} else if len(d.row.Leaves) == 0 && kind == model.Removed {
		to = 1
	}
	nameWidth := 0
	for _, leaf := range leaves {
		nameWidth = max(nameWidth, min(len(leaf.Path), width*2/5)+d.row.LeafRemark(leaf).Width())
	}
	heads := []draw.Line{draw.Text(draw.Keyword|draw.Bold, d.sides.BeforeName), draw.Text(draw.Accent|draw.Bold, d.sides.AfterName)}
	cells := [][]draw.Line{append([]draw.Line{nil}, heads[from:to]...)}
	for _, leaf := range leaves {
		values := present.Contrast(max((width-nameWidth-gaps)/(to-from), leastValue), leaf.Before, leaf.After)
		name := draw.Text(draw.Plain, present.LeafName(leaf))
		cells = append(cells, slices.Concat([]draw.Line{name}, values[from:to], []draw.Line{d.row.LeafRemark(leaf)}))
	}
	return draw.Table(cells, width-widget.Gutter-1, draw.Path, draw.Prose, draw.Prose, draw.Prose)
}

func (d *detail) chainPanes(shell view.Shell, width int, focused focus) (panes []draw.Pane) {
	if len(d.leaves) == 0 {
		return nil
	}
	sides, change, leaf := d.sides, d.row.Change, d.leaf()
	ready := d.traced.Get(shell, leafKey{row: d.row, leaf: d.Cursor}, func(ctx context.Context) ([2]model.Provenance, error) {
		before, after, err := sides.Why(ctx, change, leaf)
		return [2]model.Provenance{after, before}, err
	})
	if key := (leafKey{d.row, d.Cursor, width}); ready && key != d.drawn {
		d.drawn = key
		for n := range d.chains {
			rows := inspect.ChainRows(&d.traced.Value[n], width)
			d.chains[n] = widget.Links{Rows: rows}
			d.chains[n].Select(slices.IndexFunc(rows, func(l widget.Link) bool {
				return l.Target.Place == widget.At(d.traced.Value[n].Origins, 0).Place
			}), len(rows))
		}
		dropLayers(d.chains[1].Rows)
	}
	titles := []draw.Line{draw.Text(draw.Accent, sides.AfterName), draw.Text(draw.Keyword, sides.BeforeName)}
	for n, value := range []model.Value{leaf.After, leaf.Before}[:d.lastPane()-onLeaves] {
		if isFocused := focused == onOwnChain+focus(n); value.Kind() != model.KindAbsent || isFocused {
			title := titles[n].Add(draw.Plain, ": why "+present.LeafName(leaf)+" = ").Join(draw.Value(value).Cut(40))
			panes = append(panes, d.chains[n].Pane(title, isFocused))
		}
	}
	return panes
}

var layerTag = regexp.MustCompile(`^L\d+ `)

// dropLayers takes out the numbers of the other side's layers, which are not those of the strip on screen.
func dropLayers(rows []widget.Link) {
	for n := range rows {
		if place := rows[n].Right.String(); layerTag.MatchString(place) {
			rows[n].Right = draw.Text(draw.Keyword, layerTag.ReplaceAllString(place, ""))
		}
	}
}
