package engine

import (
	"context"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/export"
	"github.com/tfpeel/tfpeel/model"
)

// Export encodes as Terraform's JSON for a first plan.
type Export = export.Plan

// Export gives the snapshot as a plan that creates everything.
func (s *Snapshot) Export(ctx context.Context) (*Export, error) {
	hasErrors := slices.ContainsFunc(s.Diagnostics, func(d model.Diagnostic) bool { return d.Severity == model.Error })
	return queryAll(ctx, s, func(q *query.Query) *Export { return export.Of(q, hasErrors) })
}

// FailedExport stands for an environment that could not be evaluated.
func FailedExport(tofu bool) *Export { return export.Failed(tofu) }
