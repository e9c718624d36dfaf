package matrix

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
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
	model.MatrixRow
	// The address is drawn as a name under a heading, which neighbouring rows share.
	heading, name string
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
	for _, found := range rows {
		t.rows = append(t.rows, newRow(found))
	}
	// Plain variables go first, and under one heading, since they explain most of the rest.
	isPlain := func(r *row) bool { return r.heading == variablesHeading }
	plain := slices.DeleteFunc(slices.Clone(t.rows), func(r *row) bool { return !isPlain(r) })
	t.rows = slices.Concat(plain, slices.DeleteFunc(t.rows, isPlain))
	return t, nil
}

const variablesHeading = "variables"

func newRow(found model.MatrixRow) *row {
	r := &row{MatrixRow: found, name: found.Address, text: found.Address}
	switch kind := found.Kind; {
	case kind == model.MatrixInstance:
		r.heading = "instances"
	case kind == model.MatrixDisk:
		r.heading, r.name = "disks", found.Parent
	case found.Address != found.Parent:
		r.heading, r.name = found.Parent, strings.TrimPrefix(found.Address[len(found.Parent):], ".")
	case kind == model.MatrixVariable:
		r.heading, r.name = variablesHeading, strings.TrimPrefix(found.Address, "var.")
	default:
		r.heading, r.name = string(kind)+"s", strings.TrimPrefix(found.Address, "output.")
	}
	for _, value := range found.Values {
		r.text += " " + value.Value.Brief(100)
	}
	r.text = strings.ToLower(r.heading + " " + r.text)
	return r
}

// valueIn gives the index of an environment's value, or -1 if it has none.
func (r *row) valueIn(environment string) int {
	return slices.IndexFunc(r.Values, func(v model.MatrixValue) bool { return slices.Contains(v.Environments, environment) })
}

// show fits one of the row's values into a width, or for -1 its absence. An instance is only there or not.
func (r *row) show(index, width int) draw.Line {
	line := r.whole(index)
	if line.Width() <= width || index < 0 {
		return line.Cut(width)
	}
	switch value := r.Values[index].Value; value.Kind() {
	case model.KindMap:
		return draw.Text(draw.Plain, "{ "+draw.Count(value.Len(), "key")+" }").Cut(width)
	case model.KindList:
		return draw.Text(draw.Plain, "[ "+draw.Count(value.Len(), "item")+" ]").Cut(width)
	}
	// What is cut first is the start that all the values share, as it tells them apart least.
	shared := line.String()
	for n := range r.Values {
		for other := r.whole(n).String(); !strings.HasPrefix(other, shared); {
			shared = shared[:len(shared)-1]
		}
	}
	if skip := draw.Text(draw.Plain, strings.ToValidUTF8(shared, "")).Width() - 2; skip > 2 && len(r.Values) > 1 {
		line = draw.Text(draw.Dim, draw.SignCut).Join(line.Slice(min(skip, line.Width()-width+1), line.Width()))
	}
	return line.Cut(width)
}

func (r *row) whole(index int) draw.Line {
	switch {
	case index < 0:
		return draw.Text(draw.Dim, "absent")
	case r.Kind == model.MatrixInstance && r.Values[index].Value.Kind() == model.KindUnknown:
		return draw.Text(draw.Unknown, draw.SignUnknown+" not known")
	case r.Kind == model.MatrixDisk && r.Values[index].Value.Kind() == model.KindString:
		return draw.Text(draw.Plain, r.Values[index].Value.Content())
	case r.Kind == model.MatrixInstance:
		return draw.Text(draw.Good, draw.SignDone+" exists")
	}
	return draw.Value(r.Values[index].Value)
}

// letter stands for one of a row's values where there is no room for it. The commonest is a.
func letter(index int) draw.Line {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ*"
	if index < 0 {
		return draw.Text(draw.Border, draw.SignSeparator)
	}
	at := min(index, len(letters)-1)
	return draw.Text(draw.Layer(index), letters[at:at+1])
}
