package engine

import (
	"context"

	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/findings"
	"github.com/tfpeel/tfpeel/engine/internal/query/plan"
	"github.com/tfpeel/tfpeel/engine/internal/query/uses"
	"github.com/tfpeel/tfpeel/engine/internal/query/why"
	"github.com/tfpeel/tfpeel/engine/internal/query/workspaces"
	"github.com/tfpeel/tfpeel/model"
)

// Why gives the provenance of each leaf under an address.
func (s *Snapshot) Why(ctx context.Context, address string) ([]model.Provenance, error) {
	s, err := s.forText(ctx, address)
	if err != nil {
		return nil, err
	}
	target, err := s.locateOrSayWhy(ctx, address)
	if err != nil {
		return nil, err
	}
	return queryPoint(ctx, s, func(q *query.Query) []model.Provenance { return why.Of(q, target) })
}

// WhyNot says why a resource or a module call, or one on the way to an address,
// has no instance. It gives nil for any other address.
func (s *Snapshot) WhyNot(ctx context.Context, address string) (*model.Absence, error) {
	target, missing := s.inner().Locate(address)
	empty := target.Cell
	if missing != nil {
		empty = missing.Empty
	}
	if empty == nil || len(empty.Instances) > 0 || !empty.IsResource() && empty.Kind != model.BlockModule {
		return nil, nil
	}
	return queryPoint(ctx, s, func(q *query.Query) *model.Absence { return why.Absence(q, empty) })
}

func (s *Snapshot) ownUses(ctx context.Context, input string) ([]model.Use, error) {
	if written, line, ok := cutLine(input); ok {
		file := s.inner().Project().Files.Name(written)
		if _, read := s.inner().Project().Files.Cached(file); !read {
			return nil, &AddressError{Address: input, reason: "the configuration does not read " + file}
		}
		return queryAll(ctx, s, func(q *query.Query) []model.Use { return uses.OfLine(q, file, line) })
	}
	target, err := s.locate(input)
	if err != nil {
		return nil, err
	}
	return queryAll(ctx, s, func(q *query.Query) []model.Use { return uses.Of(q, target) })
}

// WorkspaceNames lists the names that the configuration is seen to know.
func (s *Snapshot) WorkspaceNames(ctx context.Context) ([]string, error) {
	return queryPoint(ctx, s, workspaces.List)
}

// Unknowns lists what cannot be known offline, first the unknowns that keep most blocks from being expanded.
func (s *Snapshot) Unknowns(ctx context.Context) ([]model.Unknown, error) {
	return s.inner().Unknowns(ctx)
}

// Disks gives the machines and the disks that hang on them. The answer is shared, and must not be changed.
func (s *Snapshot) Disks(ctx context.Context) (*model.Disks, error) { return s.inner().Disks(ctx) }

// Rules lists every kind of finding, in the order of the manual.
func Rules() []model.Rule { return findings.Catalogue() }

// Findings gives the mistakes that Terraform would let through, warnings first.
// It may evaluate earlier layers. The answer is shared, and must not be changed.
func (s *Snapshot) Findings(ctx context.Context) ([]model.Diagnostic, error) {
	return s.inner().Findings(ctx)
}

// Plan lists what the real plan does to each instance, in its order. It is empty without Options.Plan.
func (s *Snapshot) Plan(ctx context.Context) ([]model.Planned, error) {
	return queryAll(ctx, s, plan.List)
}
