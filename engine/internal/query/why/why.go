// Package why says where a value came from, what is known of an unknown one, and
// why a block has no instance.
package why

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Of traces each leaf under a target.
func Of(q *query.Query, target query.Target) (leaves []model.Provenance) {
	if target.Value.Type() != cty.NilType {
		leaves = Leaves(q, target.Base(), target.Path, target.Value, q.TraceFunc(target))
		markReplacing(q, target, leaves)
		return leaves
	}
	for _, instance := range target.Cell.Instances {
		leaves = append(leaves, Of(q, query.Whole(instance))...)
	}
	return leaves
}

// markReplacing says of each of a target's leaves whether an edit to it would replace its instance.
func markReplacing(q *query.Query, target query.Target, leaves []model.Provenance) {
	if target.Instance == nil || target.Cell.Kind != model.BlockResource {
		return
	}
	q.Show.EachLeaf(target.Value, target.Path, func(path address.Path, _ cty.Value) {
		written := schema.Side{Whole: target.Instance.Written, Path: slices.Clone(path)}
		leaves[0].EditReplaces = func() (always, sometimes bool) {
			forces := target.Cell.Rules().Forces(written)
			return forces == schema.Surely, forces == schema.Maybe
		}
		leaves = leaves[1:]
	})
}

// Leaves traces each leaf of the part of a value that is at a path.
func Leaves(q *query.Query, base string, path address.Path, part cty.Value, ask query.TraceFunc) (leaves []model.Provenance) {
	q.Show.EachLeaf(part, path, func(path address.Path, leaf cty.Value) {
		leaves = append(leaves, Provenance(q, base+path.String(), leaf, path, ask))
	})
	return leaves
}

// traceLeaf is Provenance, but for the files of other roots, whose names are absolute.
func traceLeaf(q *query.Query, name string, leaf cty.Value, path address.Path, ask query.TraceFunc) model.Provenance {
	want, remarks := trace.Everything, map[hcl.Range]string{}
	if leaf.IsKnown() { // an observed walk does not cite every hole
		want.Observe = func(v trace.Visit) bool {
			if remark := neverEqual(q, v.Node); remark != "" {
				remarks[v.Node.Expr.Range()] = remark
			}
			return true
		}
	}
	trail := ask(path, want)
	p := model.Provenance{
		Address: name, Value: q.Show.Value(leaf),
		Origins: origins(q, trail.Origins), Overridden: origins(q, trail.Overridden), SelectedBy: origins(q, trail.SelectedBy),
		Steps: steps(q, trail.Steps, remarks),
	}
	if len(trail.SelectedBy) > 0 {
		p.Conditions = conditionSteps(q, findConditions(q, path, ask))
	}
	if p.Value.Kind() == model.KindUnknown {
		p.Partial = Partial(q, path, ask)
	}
	crossRoots(q, &p, trail)
	return p
}

func origins(q *query.Query, sources []trace.Source) []model.Origin {
	shown := make([]model.Origin, len(sources))
	for i, source := range sources {
		shown[i] = q.Show.Origin(source)
		shown[i].AfterApply = source.Hole == trace.Computed || source.Hole == trace.Impure || source.Hole == trace.Unwritten
	}
	return shown
}

func steps(q *query.Query, all []trace.TrailStep, remarks map[hcl.Range]string) []model.Step {
	shown := make([]model.Step, 0, len(all))
	for _, step := range all {
		text := step.Text
		switch {
		case text != "":
		case step.Value.Type() != cty.NilType && step.Kind != model.StepUnknown:
			text = q.Show.ValueAt(step.Value, step.Range).Brief(redact.SnippetLength)
		default:
			text = q.Show.Snippet(step.Range)
		}
		notes := []string{strings.TrimSuffix(step.Note, " ("+syntax.PlaceOf(step.Range).String()+")")} // a step shows its own place
		if remark := cmp.Or(remarks[step.Range], lostDigits(q, step)); remark != "" {
			notes = append(notes, remark)
		}
		for i, binding := range step.Bindings {
			if i > 0 && strings.Contains(text, "nonsensitive(") { // a secret is unwrapped to get at its keys
				binding.Value = binding.Value.Mark(funcs.Sensitive)
			}
			notes = append(notes, binding.Name+" = "+q.Show.Brief(binding.Value))
		}
		if text != "" {
			shown = append(shown, model.Step{
				Depth: step.Depth, Kind: step.Kind, Text: text, Note: strings.TrimPrefix(strings.Join(notes, ", "), ", "),
				Place: syntax.PlaceOf(step.Range), Layer: step.Layer, Address: step.Address,
			})
		}
	}
	return shown
}
