package view

import (
	"context"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

// Predict gives what a plan would do, if before were applied. Before is nil for a module that is new.
func Predict(ctx context.Context, before, after *engine.Snapshot) (Changes, error) {
	review, err := engine.Predict(ctx, before, after)
	if err != nil {
		return Changes{}, err
	}
	c := Changes{Before: before, Review: &review}
	if before != nil && CountIn(before).OnlyLocals() && CountIn(after).OnlyLocals() {
		c, err = Between(ctx, before, after)
		c.Review = &review
		return c, err
	}
	if before != nil {
		if c.All, err = engine.Diff(ctx, before, after); err != nil {
			return Changes{}, err
		}
	}
	for _, gap := range review.Gaps {
		if gap.Edited {
			c.NotCompared++
		}
	}
	c.addEffects(after)
	return c, nil
}

// Planned gives what the snapshot's real plan does.
func Planned(ctx context.Context, snapshot *engine.Snapshot) (Changes, error) {
	all, err := snapshot.Plan(ctx)
	c := Changes{Review: &model.Review{}}
	for _, planned := range all {
		if !planned.Place.IsZero() {
			planned.Causes = []model.Cause{{File: planned.Place.File, Line: planned.Place.Start.Line}}
		}
		if planned.Action != model.ActionNone && planned.Action != model.ActionRead {
			c.Review.Effects = append(c.Review.Effects, planned.Effect)
		}
	}
	c.addEffects(snapshot)
	return c, err
}

// addEffects counts the effects, and gives a change to each that has none, such as a replacement by trigger.
func (c *Changes) addEffects(after *engine.Snapshot) {
	listed := make(map[string]bool, len(c.All))
	for _, change := range c.All {
		listed[change.Address] = true
	}
	c.effects = make(map[string]*model.Effect, len(c.Review.Effects))
	for n := range c.Review.Effects {
		effect, kind := &c.Review.Effects[n], model.Changed
		switch {
		case effect.EveryPlan || effect.RekeyedTo != "":
			continue
		case effect.RekeyedFrom != "":
			c.Rekeyed++
		case effect.Action == model.ActionCreate:
			c.Added, kind = c.Added+1, model.Added
		case effect.Action == model.ActionDestroy || effect.Action == model.ActionForget:
			c.Removed, kind = c.Removed+1, model.Removed
		case effect.Action == model.ActionReplace:
			c.Replaced++
		case effect.Action == model.ActionMove:
			c.Moved++
		default:
			c.Changed++
		}
		if c.effects[effect.Address] = effect; !listed[effect.Address] {
			c.All = append(c.All, model.Change{Kind: kind, Block: model.BlockResource, Parent: blockOf(effect.Address), Address: effect.Address})
		}
	}
	c.index(after)
}

func blockOf(instance string) string {
	if parts := slices.Collect(Enclosing(instance)); strings.HasSuffix(instance, "]") && len(parts) > 1 {
		return parts[len(parts)-2]
	}
	return instance
}

// Effect gives what a plan does to an instance, or nil.
func (c Changes) Effect(address string) *model.Effect { return c.effects[address] }
