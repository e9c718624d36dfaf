// Package plan relates a real plan to the configuration.
package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/plan"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/compare"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

var reasons = map[string]string{
	"replace_because_tainted":         "it is tainted",
	"replace_by_request":              "-replace names it",
	"replace_by_triggers":             "replace_triggered_by names something that changes",
	"read_because_config_unknown":     "an argument is known only after apply",
	"read_because_dependency_pending": "what it depends on changes",
}

// List gives what the plan does to each instance.
func List(q *query.Query) (all []model.Planned) {
	if q.Result.Plan.Real == nil {
		return nil
	}
	keysAt := map[*eval.Cell]model.Place{}
	for _, change := range q.Result.Plan.Real.Changes {
		var p model.Planned
		p.Address, p.Action, p.From, p.Note = change.Address, change.Action, change.From, reasons[change.Reason]
		p.Deposed, p.Importing = change.Deposed, change.Importing
		for _, path := range change.ReplacePaths {
			var steps []cty.Value
			for n, step := range path {
				if holder, _ := address.Follow(change.After, path[:n]); q.Show.Masks(holder) { // its keys are secret too
					path = path[:n]
					break
				}
				if steps = append(steps, cty.StringVal(step.Name)); !step.Named() {
					steps[n] = cty.NumberIntVal(int64(step.Index))
				}
			}
			p.ReplacePaths, p.ReplaceSteps = append(p.ReplacePaths, path.String()), append(p.ReplaceSteps, model.Mask(cty.TupleVal(steps)))
		}
		switch {
		case change.Deposed != "":
			p.Note = "the deposed object " + change.Deposed + ", left over from a replacement that failed"
		case change.Action == model.ActionUpdate, change.Action == model.ActionReplace:
			p.Leaves = leaves(q, change)
		case change.Action == model.ActionDestroy, change.Action == model.ActionForget:
			p.Note, p.Place = whyGone(q, change.Address, keysAt)
		}
		all = append(all, p)
	}
	return all
}

// leaves gives the changes to what the block writes or wrote. The provider's own attributes may copy a secret with no mark.
func leaves(q *query.Query, change plan.Change) (found []model.LeafChange) {
	target, missing := query.Locate(q.Result, change.Address, q.Show.Policy)
	if missing != nil || target.Instance == nil || address.IsLeaf(change.Before) || address.IsLeaf(change.After) {
		return nil
	}
	after, marks := change.After.Unmark()
	for step, now := range address.Elements(after) {
		old, _ := address.Follow(change.Before, address.Path{step})
		if _, written := address.Follow(target.Value, address.Path{step}); !written && !now.IsNull() || old.Type() == cty.NilType {
			continue
		}
		if !now.IsKnown() {
			old = old.WithSameMarks(now)
			found = append(found, model.LeafChange{Kind: model.Changed, Path: step.String(), Before: q.Show.Value(old), After: q.Show.Value(now)})
			continue
		}
		for _, leaf := range compare.Leaves(q.Show.Value(old), q.Show.Value(now.WithMarks(marks))) {
			leaf.Path = step.String() + leaf.Path
			found = append(found, leaf)
		}
	}
	return found
}

// whyGone finds the outermost block or key of an address that the configuration lacks. It keeps each placeOfKeys in keysAt.
func whyGone(q *query.Query, instance string, keysAt map[*eval.Cell]model.Place) (string, model.Place) {
	path, _ := address.Parse(instance) // an odd address only gets no reason
	for module := q.Result.Root; module != nil && len(path) >= 2; {
		cell := module.Cell(path[:2].Address())
		if cell == nil {
			return "the block " + module.Qualify(path[:2].Address()) + " is no longer in the configuration", model.Place{}
		}
		path = path[2:]
		hasKey := len(path) > 0 && path[0].Kind != address.Attr
		var next *eval.Instance
		switch {
		case hasKey && cell.Loop != nil && (path[0].Kind == address.Index) == (cell.Repetition == model.Count):
			if next = cell.Instance(path[0]); next == nil {
				if _, isTraced := keysAt[cell]; !isTraced {
					keysAt[cell] = placeOfKeys(q, cell)
				}
				return keyIsGone(q, cell, path[0]), keysAt[cell]
			}
			path = path[1:]
		case hasKey || cell.Loop != nil:
			return cell.Address() + " now has keys of another kind, and no moved block carries this one", syntax.PlaceOf(cell.Range)
		case len(cell.Instances) == 0:
			return cell.Address() + " is not enabled", syntax.PlaceOf(cell.Range)
		default:
			next = cell.Instances[0]
		}
		module = next.Child
	}
	return "", model.Place{}
}

func keyIsGone(q *query.Query, cell *eval.Cell, key address.Step) string {
	at := cell.Repeat.Range()
	text := fmt.Sprintf("the for_each of %s, %s, no longer has the key %s", cell.Address(), q.Show.Snippet(at), model.Quote(key.Name))
	if cell.Repetition == model.Count {
		text = fmt.Sprintf("the count of %s, %s, is now %s", cell.Address(), q.Show.Snippet(at), q.Show.Brief(cell.Value))
	}
	return text
}

// placeOfKeys gives the line of a layer that decides a block's instances, or else its count or for_each.
func placeOfKeys(q *query.Query, cell *eval.Cell) model.Place {
	trail := q.Trace.Node(q.Trace.In(cell.Module, cell.Repeat), address.Path{{Kind: address.Shape}}, trace.Query{SelectedBy: true})
	for _, source := range slices.Concat(trail.SelectedBy, trail.Origins) {
		if source.Layer > 0 && source.Kind == model.FromFile {
			return syntax.PlaceOf(source.Range)
		}
	}
	return syntax.PlaceOf(cell.Repeat.Range())
}

// Diagnostics says why the plan is not the whole story: it failed, it leaves instances out, or it is stale.
// It gives nothing before the last layer.
func Diagnostics(q *query.Query) (all []model.Diagnostic) {
	saved := q.Result.Plan.Real
	switch {
	case saved == nil || q.Result.Last < len(q.Result.Stack)-1:
		return nil
	case saved.Errored:
		all = append(all, model.Diagnostic{
			Severity: model.Warning, Summary: "The plan failed", Mend: "Fix the errors that the plan printed, and plan again.",
			Detail: "Planning stopped at an error, so this plan is incomplete and cannot be applied.",
		})
	case saved.Partial:
		all = append(all, model.Diagnostic{
			Severity: model.Note, Summary: "The plan is partial",
			Detail: "It leaves instances out, as with -target, -refresh-only or -destroy. One with no action may still change.",
		})
	}
	return append(all, stale(q, saved)...)
}

// stale warns where the plan and the files disagree.
func stale(q *query.Query, saved *plan.Plan) []model.Diagnostic {
	d := model.Diagnostic{Severity: model.Warning, Summary: "The plan is stale", Mend: "Plan again, or check out the commit that was planned."}
	disagree := func(at string, place model.Place, how string) {
		if d.Affected = append(d.Affected, at); d.Detail == "" {
			d.Address, d.Place, d.Detail = at, place, "The plan and the files disagree: "+at+" "+how+"."
		}
	}
	planned := map[string]bool{}
	for _, change := range saved.Changes {
		if change.Deposed != "" {
			continue
		}
		planned[change.Address] = true
		isGone := change.Action == model.ActionDestroy || change.Action == model.ActionForget
		target, missing := query.Locate(q.Result, change.Address, q.Show.Policy)
		switch {
		case missing != nil && change.IsData: // it may be a check block's
		case missing != nil && (missing.Empty == nil || missing.Empty.State == model.Evaluated) && !isGone:
			disagree(change.Address, model.Place{}, "is in the plan, and not in the files")
		case target.Instance == nil || target.Instance.Address != change.Address:
		case isGone && change.Reason != "": // a plan with -destroy gives no reason
			disagree(change.Address, syntax.PlaceOf(target.Cell.Range), "is in the files, and the plan destroys it")
		case !isGone:
			compareValues(q, target.Instance, change.After, disagree)
		}
	}
	q.EachCell(func(cell *eval.Cell) {
		for _, instance := range cell.Instances {
			if cell.Kind == model.BlockResource && !planned[instance.Address] && !saved.Partial {
				disagree(instance.Address, syntax.PlaceOf(cell.Range), "is in the files, and not in the plan")
			}
		}
	})
	if d.Count = len(d.Affected); d.Count == 0 {
		return nil
	}
	return []model.Diagnostic{d}
}

func compareValues(q *query.Query, instance *eval.Instance, after cty.Value, disagree func(string, model.Place, string)) {
	address.Leaves(instance.Written, nil, func(path address.Path, written cty.Value) {
		if len(path) == 0 || !ctyval.IsScalar(written) || isUnordered(instance, path) {
			return
		}
		for _, ignored := range instance.Ignored() {
			if len(ignored) == 0 || ignored[0].Text() == path[0].Text() {
				return
			}
		}
		planned, ok := address.Follow(after, path)
		if !ok || !ctyval.IsScalar(planned) || isSame(instance, model.Reveal(written).Content(), model.Reveal(planned).Content()) {
			return
		}
		place := syntax.PlaceOf(instance.Cell.Range)
		if argument := instance.Cell.Body.Argument(path[0].Name); argument != nil {
			place = syntax.PlaceOf(argument.Range)
		}
		if q.Show.Masks(written) || q.Show.Masks(planned) {
			disagree(instance.Address+path[:1].String(), place, "has another secret in the plan")
		} else {
			disagree(instance.Address+path.String(), place, "is "+q.Show.Brief(written)+" in the files, and "+q.Show.Brief(planned)+" in the plan")
		}
	})
}

// isUnordered reports whether a path has a position that a provider may have given another element.
func isUnordered(instance *eval.Instance, path address.Path) bool {
	for n, step := range path {
		if holder, _ := address.Follow(instance.Written, path[:n]); !step.Named() && instance.Cell.Type != "terraform_data" {
			if plain, _ := holder.Unmark(); plain.LengthInt() > 1 {
				return true
			}
		}
	}
	return false
}

// rewritten matches the text that providers store in a form of their own: a document, a script, a link, or a digest.
var rewritten = lazy.Pattern(`[{\n/]|^[0-9a-f]{40}$`)

func isSame(instance *eval.Instance, written, planned string) bool {
	return written == planned || instance.Cell.Type != "terraform_data" &&
		(strings.EqualFold(strings.ReplaceAll(written, " ", ""), strings.TrimSuffix(planned, ".")) || rewritten().MatchString(planned))
}
