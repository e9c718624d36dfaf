package snapshot

import (
	"context"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/disks"
	"github.com/tfpeel/tfpeel/engine/internal/query/findings"
	"github.com/tfpeel/tfpeel/model"
)

// Disks finds the machines and their disks, once.
func (s *Snapshot) Disks(ctx context.Context) (*model.Disks, error) {
	return AskAll(ctx, s, func(q *query.Query) *model.Disks {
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

// Findings runs the rules, once. It may evaluate earlier layers.
func (s *Snapshot) Findings(ctx context.Context) ([]model.Diagnostic, error) {
	known, err := AskAll(ctx, s, func(*query.Query) *[]model.Diagnostic { return s.findings })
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
	return AskAll(ctx, s, func(q *query.Query) []model.Diagnostic {
		if s.findings == nil {
			pass := findings.Pass{Query: q, Disks: s.diskLayout(q), DeclaredElsewhere: s.Project().DeclaredByPeer}
			all := slices.Clip(append(findings.Find(pass, s.Project().Options.Ignore), shifts...))
			findings.Sort(all)
			s.findings = &all
		}
		return *s.findings
	})
}

func (s *Snapshot) indexShifts(ctx context.Context) (all []model.Diagnostic, err error) {
	for _, layer := range findings.ShiftingLayers(s.result, s.Project().Options.Ignore) {
		before, err := s.set.At(ctx, layer-1)
		if err != nil {
			return nil, err
		}
		after, err := s.set.At(ctx, layer)
		if err != nil {
			return nil, err
		}
		next, err := AskAll(ctx, after, after.diskLayout)
		if err != nil {
			return nil, err
		}
		awaited, err := AskAll(ctx, after, findings.FindAwaited)
		if err != nil {
			return nil, err
		}
		all, err = AskAll(ctx, before, func(q *query.Query) []model.Diagnostic {
			return findings.Shifts(all, findings.Pass{
				Query: q, Disks: before.diskLayout(q), Awaited: findings.FindAwaited(q),
				NextLayer: after.result, NextDisks: next, NextAwaited: awaited,
			})
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}
