package snapshot

import (
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/compare"
	"github.com/tfpeel/tfpeel/engine/internal/query/why"
	"github.com/tfpeel/tfpeel/model"
)

// Followed is one address in one snapshot, on the way back through a history.
type Followed struct {
	// Snapshot is nil where the environment does not exist.
	Snapshot *Snapshot
	Address  string
	// secrets is the nearest later value, whose marks hold here too.
	secrets cty.Value
}

// Step is what differs at an address between two snapshots.
type Step struct {
	// Change has no Kind if nothing does.
	model.Change
	Origins []model.Origin
	// Snapshot can trace the value, or for a removal the one that went. It is nil if that would show what is a secret later on.
	Snapshot *Snapshot
	// IsUndecided is set if the earlier side may or may not have the address, and HasUnknown if a part of its value is unknown.
	IsUndecided, HasUnknown bool
}

// mostTraced bounds the changed leaves whose origins a step lists.
const mostTraced = 20

// Back compares the address with what it was in an earlier snapshot, which may be nil.
func (f Followed) Back(ctx context.Context, earlier *Snapshot) (then Followed, step Step, err error) {
	p := compare.Pair(earlier.sideAgainst(f.Snapshot).Query(), f.Snapshot.sideAgainst(earlier).Query(), false)
	err = p.Do(ctx, func() {
		then = Followed{earlier, p.AddressInBase(f.Address), f.secrets}
		now, _ := p.Head.At(f.Address)
		old, isDecided := p.Base.At(then.Address)
		if now.Cell != nil {
			then.secrets = compare.WithSecretsOf(f.secrets, now.Value)
		}
		step = Step{Change: model.Change{Address: f.Address}, IsUndecided: !isDecided}
		var isTraceable bool
		if old.Cell != nil {
			step.Before = p.Base.Show.Value(compare.WithSecretsOf(then.secrets, old.Value))
			step.Snapshot, isTraceable = earlier, step.Before.String() == p.Base.Show.Value(old.Value).String()
			for _, leaf := range model.Reveal(old.Value).Leaves() {
				step.HasUnknown = step.HasUnknown || leaf.Kind() == model.KindUnknown
			}
		}
		if now.Cell != nil {
			step.After = p.Head.Show.Value(then.secrets)
			step.Snapshot, isTraceable = f.Snapshot, step.After.String() == p.Head.Show.Value(now.Value).String()
		}
		if then.Address != f.Address && old.Cell != nil {
			step.From, step.Kept = then.Address, true
		}
		if step.classify(old, now); step.Kind == model.Added || step.Kind == model.Changed {
			step.trace(p.Head.Query, isTraceable)
		}
		if !isTraceable {
			step.Snapshot = nil
		}
	})
	return then, step, err
}

func (s *Step) classify(old, now query.Target) {
	switch before, after := s.Before, s.After; {
	case old.Cell == nil && now.Cell == nil:
	case old.Cell == nil:
		s.Kind = model.Added
	case now.Cell == nil:
		s.Kind = model.Removed
	case !before.Equal(after):
		s.Kind, s.FindLeaves = model.Changed, func() []model.LeafChange { return compare.Leaves(before, after) }
	case s.Kept && len(now.Path) == 0 && now.Cell.IsResource():
		s.Kind = model.Moved
	}
}

// trace finds the origins of the leaves that changed, or of all where the value is new.
func (s *Step) trace(q *query.Query, showsValues bool) {
	leaves := slices.DeleteFunc(s.Leaves(), func(leaf model.LeafChange) bool { return leaf.Kind == model.Removed })
	if s.Kind == model.Added {
		leaves = []model.LeafChange{{}}
	}
	for _, leaf := range leaves[:min(len(leaves), mostTraced)] {
		target, missing := query.Locate(q.Result, s.Address+leaf.Path, q.Show.Policy)
		if missing != nil {
			continue
		}
		for _, traced := range why.Of(q, target) {
			for _, origin := range traced.Origins {
				if !showsValues {
					origin.Value = model.Mask(cty.DynamicVal.Mark(model.Hidden))
				}
				if !slices.ContainsFunc(s.Origins, func(o model.Origin) bool { return o.Place == origin.Place && o.Name == origin.Name }) {
					s.Origins = append(s.Origins, origin)
				}
			}
		}
	}
}
