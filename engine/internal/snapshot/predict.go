package snapshot

import (
	"context"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/compare"
	"github.com/tfpeel/tfpeel/engine/internal/query/review"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Predict gives the plan that Terraform would show for head, if base were applied and nothing had
// drifted. One of the two may be nil, for a configuration that is new or gone.
func Predict(ctx context.Context, base, head *Snapshot) (model.Review, error) {
	predicted, err := review.Predict(ctx, base.sideAgainst(head), head.sideAgainst(base), true)
	return withErrors(predicted.Review, base, head), err
}

// Diff is Predict with the changes of values. It finds the edited lines only if citesEdits is set.
func Diff(ctx context.Context, base, head *Snapshot, citesEdits bool) (model.Review, []model.Change, error) {
	predicted, err := review.Predict(ctx, base.sideAgainst(head), head.sideAgainst(base), citesEdits)
	if err != nil {
		return model.Review{}, nil, err
	}
	changes, err := predicted.Changes(ctx)
	return withErrors(predicted.Review, base, head), changes, err
}

// Compare gives the changes of values, and predicts nothing.
func Compare(ctx context.Context, before, after *Snapshot) (changes []model.Change, err error) {
	pairing := compare.Pair(before.sideAgainst(after).Query(), after.sideAgainst(before).Query(), false)
	err = pairing.Do(ctx, func() {
		pairing.FindRekeyed()
		changes = pairing.Changes(nil)
	})
	return changes, err
}

// sideAgainst gives queries of their own, so that a comparison holds no lock on either snapshot.
// If a guest had a hand in one side, the secrets of both are sealed.
func (s *Snapshot) sideAgainst(other *Snapshot) review.Side {
	if s == nil {
		return review.Side{}
	}
	policy := s.policy
	if other != nil && other.policy.Sealed() {
		policy = other.policy
	}
	return review.Side{Result: s.result, NewQuery: func(result *eval.Result) *query.Query {
		run := expr.NewRun(result.Library)
		run.NeverRefused = true
		return query.New(trace.New(result, run), policy, s.secrets)
	}}
}

// withErrors adds the base's errors, and those of the head that are new.
func withErrors(predicted model.Review, base, head *Snapshot) model.Review {
	predicted.BaseErrors = base.errors()
	predicted.Errors = slices.DeleteFunc(head.errors(), func(d model.Diagnostic) bool {
		return slices.ContainsFunc(predicted.BaseErrors, func(old model.Diagnostic) bool {
			isSamePlace := old.Address == d.Address && (d.Address != "" || old.Place.File == d.Place.File && old.Detail == d.Detail)
			return old.Summary == d.Summary && isSamePlace && old.Count >= d.Count
		})
	})
	return predicted
}

func (s *Snapshot) errors() []model.Diagnostic {
	if s == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.Diagnostics), func(d model.Diagnostic) bool { return d.Severity != model.Error })
}
