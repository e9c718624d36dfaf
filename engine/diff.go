package engine

import (
	"context"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/compare"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

// Compare lists the instances, variables, locals and outputs whose values differ, in the order of the tree.
// It is for snapshots that stand side by side, as two environments do. An unknown in an instance or a root
// output differs if it waits for something else, or has other text around it.
func Compare(ctx context.Context, before, after *Snapshot) ([]model.Change, error) {
	return snapshot.Compare(ctx, before.inner(), after.inner())
}

// Diff is Compare for a snapshot that follows the other, as a layer or a what-if does. Each change has the effect
// that Predict gives it, without causes. So an instance is listed too if it only reads one that is replaced.
func Diff(ctx context.Context, before, after *Snapshot) ([]model.Change, error) {
	_, changes, err := snapshot.Diff(ctx, before.inner(), after.inner(), false)
	return changes, err
}

// Predict gives the plan that Terraform would show for head, if base were applied and nothing had drifted, and what Diff gives.
func Predict(ctx context.Context, base, head *Snapshot) (model.Review, []model.Change, error) {
	return snapshot.Diff(ctx, base.inner(), head.inner(), true)
}

// Matrix lists what differs between the snapshots of environments, which have these names: variables, then instances
// and their attributes, then disks, then outputs. An address, if not empty, keeps only what is under it.
// Values differ as in Compare.
func Matrix(ctx context.Context, names []string, snapshots []*Snapshot, address string) (rows []model.MatrixRow, _ error) {
	matrix, run := compare.Matrix{Names: names}, expr.NewRun(&expr.Library{})
	for _, s := range snapshots {
		run.Library = s.inner().Project().Inputs.Library // which has a guest's budget
		if err := run.Budget.Admit(); err != nil {
			return nil, err
		}
		disks, err := s.Disks(ctx)
		if err != nil {
			return nil, err
		}
		if matrix, err = queryAll(ctx, s, func(q *query.Query) compare.Matrix { return matrix.With(q, disks.Machines) }); err != nil {
			return nil, err
		}
	}
	err := run.Do(ctx, func() { rows = matrix.Rows(run, address) })
	return rows, err
}
