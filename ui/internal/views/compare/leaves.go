package compare

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// leafTable is the pane of one change's leaves: both values, and both origins.
type leafTable struct {
	widget.List
	change  *model.Change
	rows    []model.LeafChange
	origins view.Answer[visibleRange, [][2]draw.Line]
}

type visibleRange struct {
	change   *model.Change
	from, to int
}

func leftAddress(change *model.Change) string { return cmp.Or(change.From, change.Address) }

// leafAddress names an input of a loaded module by its variable, since its bare
// name could be taken for an output's.
func leafAddress(snapshot *engine.Snapshot, whole, path string) string {
	if block, _, _, err := snapshot.Locate(whole + ".var" + path); err == nil && strings.HasPrefix(block, whole+".var.") {
		return whole + ".var" + path
	}
	return whole + path
}

// leavesOf gives the leaves that differ, or all of them where nothing pairs up.
func leavesOf(change *model.Change) []model.LeafChange {
	if leaves := change.Leaves(); len(leaves) > 0 {
		return leaves
	}
	var leaves []model.LeafChange
	for path, value := range change.Before.Leaves() {
		leaf := model.LeafChange{Path: path, Before: value}
		if change.Kind == model.Moved {
			leaf.After = value
		}
		leaves = append(leaves, leaf)
	}
	if change.Kind == model.Added {
		for path, value := range change.After.Leaves() {
			leaves = append(leaves, model.LeafChange{Path: path, After: value})
		}
	}
	return leaves
}

// roomForOrigins is the least width of a side that holds a value and its origin.
const roomForOrigins = 56

func (t *leafTable) pane(shell view.Shell, sides *comparison, change *model.Change, focused bool) draw.Pane {
	if change != t.change {
		t.change, t.rows, t.List = change, leavesOf(change), widget.List{}
	}
	body := func(size draw.Size) draw.Block {
		width := size.Width - widget.Gutter - 1
		half := min(width*3/8, 70)
		// On a narrow screen only the selected row's origins show, on a line of their own.
		inline := half >= roomForOrigins
		size.Height--
		if !inline {
			size.Height, half = size.Height-1, width*3/10
		}
		from, to := t.Window(len(t.rows), size.Height)
		origins := t.trace(shell, sides, from, to)
		left, right := draw.Text(draw.Accent, sides.leftName).CutMiddle(half), draw.Text(draw.Keyword, sides.rightName).CutMiddle(half)
		table := [][]draw.Line{{nil, left.Fit(half), right.Fit(half)}}
		var footer draw.Line
		for n, leaf := range t.rows[from:to] {
			here, there := origins[n][0], origins[n][1]
			if !inline {
				if from+n == t.Cursor {
					footer = labelled(left, here, width/2).Join(labelled(right, there, width/2))
				}
				here, there = nil, nil
			}
			name := draw.Text(draw.Plain, cmp.Or(strings.TrimPrefix(leaf.Path, "."), "value")).CutMiddle(width - 2*half - 4)
			table = append(table, []draw.Line{name, sideCell(leaf.Before, here, half), sideCell(leaf.After, there, half)})
		}
		lines := draw.Table(table, width, draw.Path, draw.Prose, draw.Prose)
		rows := t.Draw(size, len(t.rows), focused, func(n int) draw.Line { return lines[1+n-from] })
		return slices.Concat(draw.Block{draw.Space(widget.Gutter).Join(lines[0])}, rows, draw.Block{footer})
	}
	title := draw.Text(draw.Plain, change.Address)
	return draw.Pane{Title: title, Note: t.Position(len(t.rows)), Focused: focused, Rows: len(t.rows) + 2, Body: body}
}

// trace gives both origins of each visible row. They are blank until they are known.
func (t *leafTable) trace(shell view.Shell, sides *comparison, from, to int) [][2]draw.Line {
	change, visible := t.change, t.rows[from:to]
	traced := t.origins.Get(shell, visibleRange{change, from, to}, func(ctx context.Context) ([][2]draw.Line, error) {
		origins := make([][2]draw.Line, len(visible))
		for n, leaf := range visible {
			origins[n][0] = origin(ctx, sides.left, leafAddress(sides.left, leftAddress(change), leaf.Path), leaf.Before)
			origins[n][1] = origin(ctx, sides.right, leafAddress(sides.right, change.Address, leaf.Path), leaf.After)
		}
		return origins, nil
	})
	if !traced || t.origins.Err != nil {
		return make([][2]draw.Line, len(visible))
	}
	return t.origins.Value
}

// labelled gives an origin after the name of its side, or alone if there is no room for both.
func labelled(name, origin draw.Line, width int) draw.Line {
	if line := draw.Space(2).Join(name, draw.Space(1), origin); len(origin) > 0 && line.Width() <= width {
		return line
	}
	return draw.Space(2).Join(origin).CutMiddle(width)
}

func sideCell(value model.Value, origin draw.Line, width int) draw.Line {
	if value.Kind() == model.KindAbsent {
		return draw.Text(draw.Dim, "absent")
	}
	return draw.Spread(draw.Value(value), origin, width)
}

// origin is blank where it cannot be traced: the value still says enough.
func origin(ctx context.Context, snapshot *engine.Snapshot, address string, value model.Value) draw.Line {
	if value.Kind() == model.KindAbsent {
		return nil
	}
	found, err := snapshot.Why(ctx, address)
	if err != nil || len(found) == 0 {
		return nil
	}
	return draw.Origins(found[0].Origins)
}
