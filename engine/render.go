package engine

import (
	"context"
	"fmt"

	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/render"
	"github.com/tfpeel/tfpeel/model"
)

// Rendering is a template with its output.
type Rendering struct {
	model.Template
	snapshot *Snapshot
	output   *render.Output
}

// Templates lists every templatefile, templatestring and heredoc.
func (s *Snapshot) Templates(ctx context.Context) ([]model.TemplateUse, error) {
	return queryPoint(ctx, s, render.List)
}

// nearestTemplates bounds those that an AddressError offers.
const nearestTemplates = 10

// Render gives any string as a file, one of Templates by its address, or the
// only template in an instance or a collection.
func (s *Snapshot) Render(ctx context.Context, address string) (*Rendering, error) {
	plain, _ := render.CutNumber(address)
	target, err := s.locate(plain)
	if err != nil {
		return nil, err
	}
	var inside []string
	output, err := queryPoint(ctx, s, func(q *query.Query) (output *render.Output) {
		output, inside = render.At(q, target, address)
		return output
	})
	switch {
	case err != nil:
		return nil, err
	case output == nil:
		nearest := inside[:min(len(inside), nearestTemplates)]
		return nil, &AddressError{Address: address, Nearest: nearest, reason: "it is not one string or one template"}
	}
	return &Rendering{output.Template, s, output}, nil
}

// Why traces what is interpolated in a line, counted from 0. Each Address is
// the expression as written.
func (r *Rendering) Why(ctx context.Context, line int) ([]model.Provenance, error) {
	if line < 0 || line >= len(r.Lines) {
		return nil, fmt.Errorf("%s has no line %d", r.Address, line+1)
	}
	return queryPoint(ctx, r.snapshot, func(*query.Query) []model.Provenance { return r.output.Why(line) })
}
