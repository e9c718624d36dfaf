package snapshot

import (
	"context"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/review"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Predict gives the plan that Terraform would show for head, if base were applied and nothing had
// drifted. One of the two may be nil, for a configuration that is new or gone.
func Predict(ctx context.Context, base, head *Snapshot) (model.Review, error) {
	predicted, err := review.Predict(ctx, base.reviewSide(), head.reviewSide())
	predicted.BaseErrors = base.errors()
	predicted.Errors = slices.DeleteFunc(head.errors(), func(d model.Diagnostic) bool {
		return slices.ContainsFunc(predicted.BaseErrors, func(old model.Diagnostic) bool {
			return old.Summary == d.Summary && old.Address == d.Address && old.Count >= d.Count &&
				(d.Address != "" || old.Place.File == d.Place.File && old.Detail == d.Detail)
		})
	})
	return predicted, err
}

// reviewSide gives queries of their own, so that a prediction holds no lock on either snapshot.
func (s *Snapshot) reviewSide() review.Side {
	if s == nil {
		return review.Side{}
	}
	return review.Side{Result: s.result, Query: func(result *eval.Result) *query.Query {
		return query.New(trace.New(result, expr.NewRun(result.Library)), s.policy, s.secrets)
	}}
}

func (s *Snapshot) errors() []model.Diagnostic {
	if s == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.Diagnostics), func(d model.Diagnostic) bool { return d.Severity != model.Error })
}
