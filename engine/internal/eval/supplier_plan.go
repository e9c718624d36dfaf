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

func (planSupplier) Supply(_ *Instance, attrs cty.Value) cty.Value { return attrs }

func (planSupplier) Origin(*Instance, address.Path) SuppliedOrigin {
	return SuppliedOrigin{Kind: model.FromPlan, Note: "from plan"}
}

// predictionSupplier applies Planned.Predicted.
type predictionSupplier struct{ stateSupplier }

func (predictionSupplier) Supply(_ *Instance, attrs cty.Value) cty.Value { return attrs }
