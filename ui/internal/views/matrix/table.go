package matrix

import (
	"context"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// table is what differs between the environments that could be evaluated.
type table struct {
	names     []string
	snapshots []*engine.Snapshot
	rows      []*row
	// failures say why each of the others could not be.
	failures draw.Block
}

type row struct {
	*present.MatrixRow
	// text is what the filter searches.
	text string
}

func newTable(ctx context.Context, environments []view.Environment) (*table, error) {
	outcomes, err := engine.EachOpened(ctx, len(environments), func(n int) (*engine.Project, error) { return environments[n].Open() })
	if err != nil {
		return nil, err
	}
	t := &table{}
	for n, outcome := range outcomes {
		if name := environments[n].Name; outcome.Failure != nil {
			t.failures = append(t.failures, draw.Text(draw.Bold, name+": ").Add(draw.Plain, outcome.Failure.Detail))
		} else {
			t.names, t.snapshots = append(t.names, name), append(t.snapshots, outcome.Value)
		}
	}
	rows, err := engine.Matrix(ctx, t.names, t.snapshots, "")
	if err != nil {
		return nil, err
	}
	for _, found := range present.Matrix(rows) {
		t.rows = append(t.rows, newRow(found))
	}
	return t, nil
}

func newRow(found *present.MatrixRow) *row {
	text := found.Heading + " " + found.Address
	for _, value := range found.Values {
		text += " " + value.Value.Brief(100)
	}
	return &row{found, text}
}

// letter stands for one of the row's cells where there is no room for it. The commonest value is a.
func (r *row) letter(cell int) draw.Line {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ*"
	if cell == len(r.Values) {
		return draw.Text(draw.Border, draw.SignSeparator)
	}
	at := min(cell, len(letters)-1)
	return draw.Text(draw.Layer(cell), letters[at:at+1])
}
