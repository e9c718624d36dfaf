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
	predicted, err := predict(ctx, base, head, true)
	return withErrors(predicted.Review, base, head), err
}

func predict(ctx context.Context, base, head *Snapshot, citesEdits bool) (_ review.Prediction, err error) {
	sides := []review.Side{base.sideAgainst(head), head.sideAgainst(base)}
	for i, s := range []*Snapshot{base, head} {
		if s == nil || !citesEdits || s.Project().Unit == nil {
			continue
		}
		sides[i].Unit.NotLoaded = s.Project().Unit.LacksModule()
		if sides[i].Unit.Settings, err = s.Project().Unit.Settings(); err != nil {
			return review.Prediction{}, err
		}
	}
	if sides[1].Upstream, err = changesUpstream(ctx, base, head); err != nil {
		return review.Prediction{}, err
	}
	predicted, err := review.Predict(ctx, sides[0], sides[1], citesEdits)
	for i := 0; len(sides[1].Upstream) > 0 && i < len(head.result.Reads); i++ {
		if root := head.result.Reads[i].OtherRoot; len(sides[1].Upstream[root]) > 0 && !slices.Contains(predicted.Review.After, root) {
			predicted.Review.After = append(predicted.Review.After, root)
		}
	}
	return predicted, err
}

// Diff is Predict with the changes of values. It finds the edited lines only if citesEdits is set.
func Diff(ctx context.Context, base, head *Snapshot, citesEdits bool) (model.Review, []model.Change, error) {
	predicted, err := predict(ctx, base, head, citesEdits)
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
	now := head.errors()
	for _, d := range predicted.Errors { // those that only a plan has
		if !slices.ContainsFunc(now, func(other model.Diagnostic) bool { return other.Place == d.Place }) {
			now = append(now, d)
		}
	}
	predicted.Errors = slices.DeleteFunc(slices.Clone(now), func(d model.Diagnostic) bool {
		return slices.ContainsFunc(predicted.BaseErrors, func(old model.Diagnostic) bool { return isSameError(old, d) && old.Count >= d.Count })
	})
	changed := map[string]bool{}
	for _, effect := range predicted.Effects {
		changed[effect.Address] = !effect.EveryPlan
	}
	for _, gap := range predicted.Gaps {
		changed[gap.Address] = gap.Edited
	}
	for _, old := range predicted.BaseErrors {
		stays := slices.ContainsFunc(now, func(d model.Diagnostic) bool { return isSameError(old, d) })
		if !stays || changed[old.Address] || slices.ContainsFunc(old.Affected, func(at string) bool { return changed[at] }) {
			predicted.ReachedErrors = append(predicted.ReachedErrors, old)
		}
	}
	return predicted
}

// isSameError lets an error's block be renamed, or its words change, but not both.
func isSameError(old, now model.Diagnostic) bool {
	return old.Summary == now.Summary && (old.Address != "" && old.Address == now.Address || old.Place.File == now.Place.File && old.Detail == now.Detail)
}

func (s *Snapshot) errors() []model.Diagnostic {
	if s == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.Diagnostics), func(d model.Diagnostic) bool { return d.Severity != model.Error })
}
