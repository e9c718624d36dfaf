package engine

import (
	"context"

	"github.com/tfpeel/tfpeel/engine/internal/disks"
	"github.com/tfpeel/tfpeel/engine/internal/explain"
	"github.com/tfpeel/tfpeel/model"
)

// Disks gives the machines and the disks that hang on them. The answer is
// shared between callers, and must not be changed.
func (s *Snapshot) Disks(ctx context.Context) (*model.Disks, error) {
	return ask(ctx, s, func(x *explain.Explainer) *model.Disks {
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

// Findings is filled in by the findings package.
func (s *Snapshot) Findings(context.Context) ([]model.Diagnostic, error) { return nil, nil }
