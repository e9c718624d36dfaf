package review

import (
	"context"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/model"
)

// adjustments are where an instance's readers see, in a plan, other values than the head alone gives them.
type adjustments struct {
	byAddress    map[string]adjustment
	outputsKnown bool
}

type adjustment struct {
	kind adjustmentKind
	// kept are the old values under ignore_changes.
	kept []keptValue
}

type adjustmentKind uint8

const (
	keepsIgnored adjustmentKind = 1 << iota
	keepsOutput
	// losesSupplied is for a replaced resource or a deferred data source.
	losesSupplied
)

type keptValue struct {
	path address.Path
	// value is cty.NilVal for a key that was not there.
	value cty.Value
}

func (p *predictor) adjustments() adjustments {
	all := adjustments{map[string]adjustment{}, p.outputsKnown}
	if p.head.Query == nil || p.base.Query == nil {
		return all
	}
	inputs := p.head.Result.Inputs
	hasStored := len(inputs.State) > 0 || len(inputs.Assumptions) > 0
	p.head.EachCell(func(cell *eval.Cell) {
		for _, instance := range cell.Instances {
			var a adjustment
			switch cell.Kind {
			case model.BlockData:
				if p.outcome(instance).renewed == surely && instance.IsSupplied() {
					a.kind = losesSupplied
				}
			case model.BlockResource:
				a = p.adjustment(p.outcome(instance), hasStored)
			}
			if a.kind != 0 {
				all.byAddress[instance.Address] = a
			}
		}
	})
	return all
}

func (p *predictor) adjustment(o *outcome, hasStored bool) (a adjustment) {
	if o.renewed == surely {
		if hasStored && o.old != nil && o.now.IsSupplied() {
			a.kind = losesSupplied
		}
		return a
	}
	for _, path := range o.ignored {
		value, _ := address.Follow(o.old.Written, path) // cty.NilVal if it is not there
		a.kind, a.kept = keepsIgnored, append(a.kept, keptValue{path, value})
	}
	if p.outputsKnown && o.old != nil && len(o.differences) == 0 && o.now.Cell.Type == terraformData {
		a.kind |= keepsOutput
	}
	return a
}

func (all adjustments) supply(i *eval.Instance, attrs cty.Value) cty.Value {
	a := all.byAddress[i.Address]
	if a.kind == losesSupplied {
		return i.Unapplied()
	}
	for _, kept := range a.kept {
		attrs = replaced(attrs, kept.path, kept.value)
	}
	if a.kind&keepsOutput != 0 {
		return withOutput(i, attrs)
	}
	return attrs
}

// withOutput gives a terraform_data the output that it has once applied.
func withOutput(i *eval.Instance, attrs cty.Value) cty.Value {
	if i.Cell.Type != terraformData {
		return attrs
	}
	return replaced(attrs, address.Path{{Name: "output"}}, attrs.GetAttr("input"))
}

// replaced gives v with another part at a path. A part that is cty.NilVal drops a map's key, or leaves an attribute unknown.
func replaced(v cty.Value, path address.Path, part cty.Value) cty.Value {
	if len(path) == 0 && part.Type() == cty.NilType {
		return cty.DynamicVal
	}
	if len(path) == 0 {
		return part
	}
	plain, marks := v.Unmark()
	ty, name := plain.Type(), path[0].Text()
	switch {
	case address.IsLeaf(plain) || ty.IsSetType():
		return v
	case ctyval.IsMap(ty):
		parts := plain.AsValueMap()
		if old, ok := parts[name]; ok || len(path) == 1 {
			parts[name] = replaced(old, path[1:], part)
		}
		if ty.IsMapType() && len(path) == 1 && part.Type() == cty.NilType {
			delete(parts, name)
		}
		if ty.IsMapType() && len(parts) > 0 && cty.CanMapVal(parts) {
			return cty.MapVal(parts).WithMarks(marks)
		}
		return cty.ObjectVal(parts).WithMarks(marks)
	}
	parts := plain.AsValueSlice()
	if i := path[0].Index; !path[0].Named() && i >= 0 && i < len(parts) {
		parts[i] = replaced(parts[i], path[1:], part)
	}
	if ty.IsListType() && cty.CanListVal(parts) {
		return cty.ListVal(parts).WithMarks(marks)
	}
	return cty.TupleVal(parts).WithMarks(marks)
}

func evaluateAgain(ctx context.Context, result *eval.Result, predicted func(*eval.Instance, cty.Value) cty.Value) (*eval.Result, error) {
	inputs := result.Inputs
	inputs.Plan.Predicted = predicted
	return eval.Evaluate(ctx, inputs)
}
