package engine

import (
	"context"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/query/disks"
	"github.com/tfpeel/tfpeel/engine/internal/query/explain"
	"github.com/tfpeel/tfpeel/engine/internal/query/findings"
	"github.com/tfpeel/tfpeel/model"
)

// Disks gives the machines and the disks that hang on them. The answer is
// shared between callers, and must not be changed.
func (s *Snapshot) Disks(ctx context.Context) (*model.Disks, error) {
	return survey(ctx, s, func(x *explain.Explainer) *model.Disks {
		if s.disks == nil {
			s.disks = s.diskLayout(x).Model()
		}
		return s.disks
	})
}

func (a *answers) diskLayout(x *explain.Explainer) *disks.Layout {
	if a.layout == nil {
		a.layout = disks.Find(x)
	}
	return a.layout
}

// Findings gives the mistakes that Terraform would let through, warnings first.
// It may evaluate earlier layers. The answer is shared between callers, and must
// not be changed.
func (s *Snapshot) Findings(ctx context.Context) ([]model.Diagnostic, error) {
	known, err := survey(ctx, s, func(*explain.Explainer) *[]model.Diagnostic { return s.findings })
	if err != nil {
		return nil, err
	}
	if known != nil {
		return *known, nil
	}
	// Other snapshots are asked first, so that no turn is held while waiting for another.
	shifts, err := s.indexShifts(ctx)
	if err != nil {
		return nil, err
	}
	return survey(ctx, s, func(x *explain.Explainer) []model.Diagnostic {
		if s.findings == nil {
			all := slices.Clip(append(findings.Find(x, s.diskLayout(x), s.project.options.Ignore), shifts...))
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
		shifts, err := survey(ctx, before, func(x *explain.Explainer) []model.Diagnostic { return findings.Shifts(x, after.result) })
		if err != nil {
			return nil, err
		}
		all = findings.Merge(all, shifts)
	}
	return all, nil
}
