package engine

import (
	"context"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/disks"
	"github.com/tfpeel/tfpeel/engine/internal/query/findings"
	"github.com/tfpeel/tfpeel/model"
)

// Disks gives the machines and the disks that hang on them. The answer is
// shared between callers, and must not be changed.
func (s *Snapshot) Disks(ctx context.Context) (*model.Disks, error) {
	return queryAll(ctx, s, func(q *query.Query) *model.Disks {
		if s.disks == nil {
			s.disks = s.diskLayout(q).Model()
		}
		return s.disks
	})
}

func (a *answers) diskLayout(q *query.Query) *disks.Layout {
	if a.layout == nil {
		a.layout = disks.Find(q)
	}
	return a.layout
}

// Rules lists every kind of finding, in the order of the manual.
func Rules() []model.Rule { return findings.Catalogue() }

// Findings gives the mistakes that Terraform would let through, warnings first.
// It may evaluate earlier layers. The answer is shared between callers, and must
// not be changed.
func (s *Snapshot) Findings(ctx context.Context) ([]model.Diagnostic, error) {
	known, err := queryAll(ctx, s, func(*query.Query) *[]model.Diagnostic { return s.findings })
	if err != nil {
		return nil, err
	}
	if known != nil {
		return *known, nil
	}
	// Other snapshots are asked first, so that no lock is held while waiting for another.
	shifts, err := s.indexShifts(ctx)
	if err != nil {
		return nil, err
	}
	return queryAll(ctx, s, func(q *query.Query) []model.Diagnostic {
		if s.findings == nil {
			pass := findings.Pass{Query: q, Disks: s.diskLayout(q), DeclaredElsewhere: s.project.declaredByPeer}
			all := slices.Clip(append(findings.Find(pass, s.project.options.Ignore), shifts...))
			findings.Sort(all)
			s.findings = &all
		}
		return *s.findings
	})
}

func (s *Snapshot) indexShifts(ctx context.Context) (all []model.Diagnostic, err error) {
	for _, layer := range findings.ShiftingLayers(s.result, s.project.options.Ignore) {
		before, err := s.project.At(ctx, layer-1)
		if err != nil {
			return nil, err
		}
		after, err := s.project.At(ctx, layer)
		if err != nil {
			return nil, err
		}
		next, err := queryAll(ctx, after, after.diskLayout)
		if err != nil {
			return nil, err
		}
		all, err = queryAll(ctx, before, func(q *query.Query) []model.Diagnostic {
			return findings.Shifts(all, findings.Pass{Query: q, Disks: before.diskLayout(q), NextLayer: after.result, NextDisks: next})
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}
