package view

import (
	"context"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// Predict gives what a plan would do, if before were applied. Before is nil for a module that is new.
func Predict(ctx context.Context, before, after *engine.Snapshot) (Changes, error) {
	review, all, err := engine.Predict(ctx, before, after)
	if err != nil {
		return Changes{}, err
	}
	c := Changes{Before: before, All: all, Review: &review}
	c.index(after)
	for _, gap := range review.Gaps {
		if gap.Edited {
			c.tally[present.NotCompared]++
		}
	}
	return c, nil
}

// kindsOfAction is for a real plan, which has no earlier snapshot to compare with.
var kindsOfAction = map[model.Action]model.ChangeKind{
	model.ActionCreate: model.Added, model.ActionUpdate: model.Changed, model.ActionReplace: model.Changed,
	model.ActionDestroy: model.Removed, model.ActionForget: model.Removed, model.ActionMove: model.Moved, model.ActionImport: model.Changed,
}

// Planned gives what the snapshot's real plan does.
func Planned(ctx context.Context, snapshot *engine.Snapshot) (Changes, error) {
	all, err := snapshot.Plan(ctx)
	c := Changes{Review: &model.Review{}}
	for _, planned := range all {
		if !planned.Place.IsZero() {
			planned.Causes = []model.Cause{{File: planned.Place.File, Line: planned.Place.Start.Line}}
		}
		effect, parent := present.PlannedEffect(&planned), blockOf(planned.Address)
		if planned.Deposed != "" { // it is no instance of the block, and gets a row of its own
			parent = effect.Address
		}
		if kind := kindsOfAction[effect.Action]; kind != "" {
			c.Review.Effects = append(c.Review.Effects, *effect)
			c.All = append(c.All, model.Change{
				Kind: kind, Block: model.BlockResource, Parent: parent, Address: effect.Address,
				From: planned.From, Kept: planned.From != "", Effect: effect,
			})
		}
	}
	c.index(snapshot)
	return c, err
}

func blockOf(instance string) string {
	if parts := slices.Collect(Enclosing(instance)); strings.HasSuffix(instance, "]") && len(parts) > 1 {
		return parts[len(parts)-2]
	}
	return instance
}

// Effect gives what the Review does to an instance, or nil. The cursor goes to what forces
// a replacement, so a layer or a what-if gives none: there it stays on the value being watched.
func (c Changes) Effect(address string) *model.Effect {
	if change := c.at[address]; change != nil && c.Review != nil {
		return change.Effect
	}
	return nil
}
