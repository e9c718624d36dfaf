package explain

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Asker traces a part of one value.
type Asker func(address.Path, trace.Query) *trace.Trail

// Asker gives the way to trace the parts of a target's whole value.
func (x *Explainer) Asker(target Target) Asker {
	return func(path address.Path, query trace.Query) *trace.Trail {
		switch {
		case target.Instance == nil:
			return x.Cell(target.Cell, path, query)
		case !target.Unwritten:
			return x.Written(target.Instance, path, query)
		case target.Instance.Keyed():
			return x.Cell(target.Cell, path.Under(address.FromKey(target.Instance.Key)), query)
		default:
			return x.Cell(target.Cell, path, query)
		}
	}
}

// NodeAsker gives the way to trace the parts of an expression's value.
func (x *Explainer) NodeAsker(n trace.Node) Asker {
	return func(path address.Path, query trace.Query) *trace.Trail { return x.Node(n, path, query) }
}

// Whole gives the target of all that is written for an instance.
func Whole(instance *eval.Instance) Target {
	return Target{Cell: instance.Cell, Instance: instance, Value: instance.Written}
}

// Why traces each leaf under a target.
func (x *Explainer) Why(target Target) (leaves []model.Provenance) {
	if target.Value.Type() != cty.NilType {
		return x.Leaves(target.Base(), target.Path, target.Value, x.Asker(target))
	}
	for _, instance := range target.Cell.Instances {
		leaves = append(leaves, x.Why(Whole(instance))...)
	}
	return leaves
}

// Leaves traces each leaf of the part of a value that is at a path.
func (x *Explainer) Leaves(base string, path address.Path, part cty.Value, ask Asker) (leaves []model.Provenance) {
	x.EachLeaf(part, path, func(path address.Path, leaf cty.Value) {
		leaves = append(leaves, x.Provenance(base+path.String(), leaf, path, ask))
	})
	return leaves
}

// EachLeaf is address.Leaves, except that a masked collection is one leaf.
func (x *Explainer) EachLeaf(v cty.Value, under address.Path, visit func(address.Path, cty.Value)) {
	if address.IsLeaf(v) || v.IsMarked() && !x.Reveal {
		visit(under, v)
		return
	}
	plain, marks := v.Unmark()
	address.Children(plain, func(step address.Step, part cty.Value) bool {
		x.EachLeaf(part.WithMarks(marks), under.Then(step), visit)
		return true
	})
}

// Provenance traces one leaf.
func (x *Explainer) Provenance(name string, leaf cty.Value, path address.Path, ask Asker) model.Provenance {
	trail := ask(path, trace.Everything)
	p := model.Provenance{
		Address: name, Value: x.Show(leaf),
		Origins: x.origins(trail.Origins), Overridden: x.origins(trail.Overridden), SelectedBy: x.origins(trail.SelectedBy),
		Steps: x.steps(trail.Steps),
	}
	if p.Value.Kind() == model.KindUnknown {
		p.Partial = x.Partial(path, ask)
	}
	return p
}
