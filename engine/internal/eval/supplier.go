package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/model"
)

// Supplier gives values for what an instance's block does not write.
type Supplier interface {
	// Supply gives the instance's attributes, with what the supplier knows of them.
	Supply(i *Instance, attrs cty.Value) cty.Value
	// Origin says where the supplier got the part at a path.
	Origin(i *Instance, path address.Path) SuppliedOrigin
}

// suppliers are asked in order. The first to know a part wins.
var suppliers = []Supplier{stateSupplier{}, planSupplier{}, computedSupplier{}, assumptionSupplier{}, linkSupplier{}, predictionSupplier{}}

// suppliesNothing reports whether the suppliers have only the configuration to go by.
func (in *Inputs) suppliesNothing() bool {
	return len(in.State) == 0 && len(in.Assumptions) == 0 && in.Plan.Real == nil && in.Plan.Predicted == nil
}

// SuppliedOrigin is where a supplied value came from.
type SuppliedOrigin struct {
	Kind  model.OriginKind
	Range hcl.Range
	// Name and Note are as in model.Origin. An empty Name stands for the attribute's address.
	Name, Note string
}

// SuppliedBy gives the origin of a part that is known and not written.
func (i *Instance) SuppliedBy(path address.Path) SuppliedOrigin {
	attrs, first := i.unsupplied(), Supplier(nil)
	for _, supplier := range suppliers {
		attrs = supplier.Supply(i, attrs)
		part, found := address.Follow(attrs, path)
		if !found || !part.IsKnown() {
			first = nil
		} else if first == nil {
			first = supplier
		}
	}
	if first == nil {
		first = computedSupplier{}
	}
	return first.Origin(i, path)
}

// KnownAfterApply reports whether a plan for a new resource surely lacks an
// attribute. Providers work out some computed ones while planning, such as
// tags_all, but never an id.
func (i *Instance) KnownAfterApply(path address.Path) bool {
	if len(path) == 0 || i.planMayKnow(path[0].Text()) {
		return false
	}
	name := path[0].Text()
	if name == "id" || computedFor(i).exact {
		return true
	}
	if i.Cell.Layout.Schema == nil {
		return false
	}
	attr := i.Cell.Layout.Schema.Attributes[name]
	return attr != nil && attr.Computed && !attr.Optional && (attr.Type.IsPrimitiveType() || i.Cell.ReadAtApply())
}
