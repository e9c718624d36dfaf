package matrix

import (
	"context"
	"errors"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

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
	snapshots, errs := make([]*engine.Snapshot, len(environments)), make([]error, len(environments))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for n, environment := range environments {
		workers.Go(func() error {
			if errs[n] = ctx.Err(); errs[n] == nil {
				snapshots[n], errs[n] = environment.Evaluate(ctx)
			}
			if _, isBug := errors.AsType[*engine.InternalError](errs[n]); isBug {
				return errs[n]
			}
			return ctx.Err()
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	t := &table{}
	for n, environment := range environments {
		if errs[n] != nil {
			t.failures = append(t.failures, draw.Text(draw.Bold, environment.Name+": ").Add(draw.Plain, errs[n].Error()))
			continue
		}
		t.names, t.snapshots = append(t.names, environment.Name), append(t.snapshots, snapshots[n])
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
	return &row{found, strings.ToLower(text)}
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
