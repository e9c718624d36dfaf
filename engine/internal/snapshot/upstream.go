package snapshot

import (
	"context"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/review"
	"github.com/tfpeel/tfpeel/engine/internal/query/uses"
	"github.com/tfpeel/tfpeel/model"
)

// changesUpstream predicts the roots that both sides read, for what changes in their outputs.
func changesUpstream(ctx context.Context, base, head *Snapshot) (review.Upstream, error) {
	if base == nil || head == nil {
		return nil, nil
	}
	upstream, before := review.Upstream{}, map[string]*link.Root{}
	for _, read := range base.result.Reads {
		before[read.Address] = read.Root
	}
	for _, read := range head.result.Reads {
		old := before[read.Address]
		if old == nil || old.Evaluation == nil || read.Evaluation == nil || old == read.Root || upstream[read.OtherRoot] != nil {
			continue
		}
		changes, err := Behind(read.Root).outputChanges(ctx, old, read.Root)
		if err != nil {
			return nil, err
		}
		for _, change := range changes {
			change.Causes = slices.Clone(change.Causes)
			for i, cause := range change.Causes {
				change.Causes[i].File = head.Project().Files.Name(path.Join("/", read.OtherRoot.Root, cause.File))
			}
			upstream[read.OtherRoot] = append(upstream[read.OtherRoot], change)
		}
		upstream[old.OtherRoot] = upstream[read.OtherRoot]
	}
	return upstream, nil
}

// outputChanges predicts s, which is behind now, once for all of its readers.
func (s *Snapshot) outputChanges(ctx context.Context, old, now *link.Root) ([]review.OutputChange, error) {
	isSurelySame := func(a, b link.Output) bool { return a.Value.IsWhollyKnown() && a.Value.RawEquals(b.Value) }
	if maps.EqualFunc(old.Outputs, now.Outputs, isSurelySame) {
		return nil, nil
	}
	if err := s.read.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.read.turn.Release(1)
	if s.read.base == old {
		return s.read.changes, nil
	}
	predicted, err := predict(ctx, Behind(old), s, true)
	if err != nil {
		return nil, err
	}
	changes, err := predicted.OutputChanges(ctx)
	if err == nil {
		s.read.base, s.read.changes = old, changes
	}
	return changes, err
}

// UseSearch follows an input from root to root. It is safe for concurrent use.
type UseSearch struct {
	// Own gives the uses of the input in a root that has it, and nothing in any other.
	Own func(context.Context, *Snapshot) ([]model.Use, error)
	// outputs holds the outputs that it reaches, by the *Snapshot of a root that is read.
	outputs sync.Map
}

// In lists what the input reaches in a snapshot, itself or through the outputs of other roots.
func (search *UseSearch) In(ctx context.Context, s *Snapshot) ([]model.Use, error) {
	upstream := map[*link.Root][]model.Use{}
	for _, read := range s.result.Reads {
		other := Behind(read.Root)
		if other == nil {
			continue
		}
		reached, isKnown := search.outputs.Load(other)
		if !isKnown {
			all, err := search.In(ctx, other)
			if err != nil {
				return nil, err
			}
			reached = slices.DeleteFunc(all, func(use model.Use) bool { return !model.Within(use.Address, "output") })
			search.outputs.Store(other, reached)
		}
		if outputs, _ := reached.([]model.Use); len(outputs) > 0 { // nothing else is stored
			upstream[read.Root] = outputs
		}
	}
	own, err := search.Own(ctx, s)
	if err != nil || len(upstream) == 0 {
		return own, err
	}
	return AskAll(ctx, s, func(q *query.Query) []model.Use { return uses.WithUpstream(q, own, upstream) })
}
