package eval

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/load/plan"
	"github.com/tfpeel/tfpeel/model"
)

// Planned is what a plan, real or predicted, adds to an evaluation.
type Planned struct {
	// Real is nil without --plan.
	Real *plan.Plan
	// Predicted, if set, has the last word on the attributes that an instance's readers see.
	Predicted func(i *Instance, attrs cty.Value) cty.Value
}

// planSupplier gives the attributes that a plan holds and the block does not write.
type planSupplier struct{}

func (planSupplier) Supply(i *Instance, attrs cty.Value) cty.Value {
	if saved := i.Cell.Module.Result.Plan.Real; saved != nil && i.Cell.IsResource() {
		if after, ok := saved.After[i.Address]; ok {
			return i.attributes(after.Value)
		}
	}
	return attrs
}

func (planSupplier) Origin(*Instance, address.Path) SuppliedOrigin {
	return SuppliedOrigin{Kind: model.FromPlan, Note: "from plan"}
}

// predictionSupplier applies Planned.Predicted, whose values are those of the base once it is applied.
type predictionSupplier struct{ stateSupplier }

func (predictionSupplier) Supply(i *Instance, attrs cty.Value) cty.Value {
	if predicted := i.Cell.Module.Result.Plan.Predicted; predicted != nil && i.Cell.IsResource() {
		return predicted(i, attrs)
	}
	return attrs
}

// Unapplied gives the attributes of a resource that does not exist yet, or of a data source that has not been read.
func (i *Instance) Unapplied() cty.Value {
	if i.Cell.Kind == model.BlockResource {
		return computedSupplier{}.Supply(i, i.unsupplied())
	}
	return i.unsupplied()
}

// IsSupplied reports whether readers see more of the instance than Unapplied gives, or did before a prediction took it away.
func (i *Instance) IsSupplied() bool {
	attrs := i.unsupplied()
	for _, supplier := range suppliers {
		if _, last := supplier.(predictionSupplier); !last {
			attrs = supplier.Supply(i, attrs)
		}
	}
	return !attrs.RawEquals(i.Unapplied())
}
