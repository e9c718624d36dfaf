package eval

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/model"
)

// stateSupplier gives the attributes that a state holds and the block does not write.
type stateSupplier struct{}

func (stateSupplier) Supply(i *Instance, attrs cty.Value) cty.Value {
	stored, ok := i.Cell.Module.Result.State[i.Address]
	if !ok || i.Cell.Kind == model.BlockModule {
		return attrs
	}
	return i.attributes(stored)
}

func (stateSupplier) Origin(*Instance, address.Path) SuppliedOrigin {
	return SuppliedOrigin{Kind: model.FromState, Note: "from state"}
}
