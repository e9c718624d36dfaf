package review

import (
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/compare"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// OutputChange is a part of a root's outputs that has another value once the edits are applied.
type OutputChange struct {
	Causes []model.Cause
	// path begins with the output's name.
	path address.Path
	certainty
}

// Upstream holds what changes in the roots that a side reads. The files of its causes are named from the reader.
type Upstream map[model.OtherRoot][]OutputChange

// changeAt says whether the part of another root's outputs that a trace ends at changes, and why.
func (u Upstream) changeAt(source trace.Source) (level certainty, causes []model.Cause) {
	if source.Root == nil {
		return never, nil
	}
	for _, change := range u[source.Root.OtherRoot] {
		if overlaps(change.path, source.Output.Parts()) {
			level, causes = max(level, change.certainty), append(causes, change.Causes...)
		}
	}
	causes = sortedCauses(causes)
	return level, causes[:min(len(causes), mostCauses)]
}

// OutputChanges lists what the root's readers will find changed. Both sides must be there.
func (a Prediction) OutputChanges(ctx context.Context) (changes []OutputChange, err error) {
	p := a.last
	c := outputComparison{predictor: p, hasGap: slices.ContainsFunc(a.Review.Gaps, func(gap model.Gap) bool { return gap.Edited && !gap.Harmless })}
	err = p.Do(ctx, func() {
		names := slices.Concat(p.base.Result.Root.Names(model.BlockOutput), p.head.Result.Root.Names(model.BlockOutput))
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
			c.compare(address.Path{{Name: name}}, outputOf(p.base.Side, name), outputOf(p.head.Side, name))
		}
	})
	return c.changes, err
}

func outputOf(s *compare.Side, name string) cty.Value {
	if cell := s.Result.Root.Cell("output." + name); cell != nil {
		return s.Namer.Compared(query.Target{Cell: cell, Value: cell.Value})
	}
	return cty.NilVal
}

type outputComparison struct {
	*predictor
	// hasGap is set if an edit could not be compared, so that any unknown may be another.
	hasGap  bool
	changes []OutputChange
}

// compare goes by position in a list, as a reader does. A set is one leaf.
func (c *outputComparison) compare(path address.Path, old, now cty.Value) {
	a, b := ctyval.Unmarked(old), ctyval.Unmarked(now)
	hasParts := func(v cty.Value) bool { return ctyval.IsPresent(v) && !address.IsLeaf(v) && !v.Type().IsSetType() }
	if !hasParts(a) || !hasParts(b) {
		c.compareLeaves(path, a, b)
		return
	}
	for step, part := range address.Elements(b) {
		before, _, _ := address.Pick(a, step) // cty.NilVal if it is not there
		c.compare(path.Then(step), before, part)
	}
	for step, part := range address.Elements(a) {
		if _, _, both := address.Pick(b, step); !both {
			c.compare(path.Then(step), part, cty.NilVal)
		}
	}
}

func (c *outputComparison) compareLeaves(path address.Path, old, now cty.Value) {
	change := OutputChange{path: path}
	before, wasUnknown := c.base.Namer.Unknown(old)
	after, isUnknown := c.head.Namer.Unknown(now)
	if fingerprint(old) != fingerprint(now) {
		if change.certainty = surely; c.differsByCalls(before, after, path[1:], path[1:], func(s *compare.Side) cty.Value { return outputOf(s, path[0].Name) }) {
			change.certainty = unread
		} else if wasUnknown || isUnknown {
			change.certainty = textsDiffer(asText(part{value: old}, before, wasUnknown), asText(part{value: now}, after, isUnknown))
		}
		change.Causes = c.routeCauses(c.base.outputRoute(path, old), c.head.outputRoute(path, now))
	}
	for _, wait := range after.Waits {
		reader := &outcome{}
		if level := c.renews(wait); level != never {
			// What is new in every plan is not the doing of the edits.
			if causes := c.waitCauses(reader, wait); len(causes) > 0 || !reader.EveryPlan {
				change.certainty, change.Causes = max(change.certainty, level), append(change.Causes, causes...)
			}
		}
	}
	if isUnknown && c.hasGap {
		change.certainty = max(change.certainty, unread)
	}
	if change.certainty != never {
		c.changes = append(c.changes, change)
	}
}

// outputRoute traces a part of an output, or the collection that lacks it.
func (s *side) outputRoute(path address.Path, value cty.Value) *route {
	r, cell := &route{side: s}, s.Result.Root.Cell("output."+path[0].Name)
	if cell == nil {
		return r
	}
	ask := s.TraceFunc(query.Target{Cell: cell})
	if ctyval.IsPresent(value) {
		r.follow(ask, path[1:])
	} else {
		holder := &route{side: s}
		holder.follow(ask, path[1:len(path)-1].Then(address.Step{Kind: address.Shape}))
		r.around = holder.around
	}
	r.tokens, r.around = append(r.tokens, cell.Range), append(r.around, s.block(cell.Range))
	return r
}
