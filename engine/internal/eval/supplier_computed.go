package eval

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/model"
)

// computedSupplier gives the attributes that follow from the configuration alone.
type computedSupplier struct{}

// computedType is a type of resource or data source whose provider tfpeel can stand in for.
type computedType struct {
	// compute changes the attributes in place.
	compute func(i *Instance, attrs map[string]cty.Value)
	// exact is set if a plan, too, lacks all that compute leaves unknown.
	exact bool
}

type typeKey struct {
	kind model.BlockKind
	name string
}

var computedTypes = map[typeKey]computedType{
	{model.BlockResource, "terraform_data"}: {compute: computeTerraformData, exact: true},
}

func computedFor(i *Instance) computedType { return computedTypes[typeKey{i.Cell.Kind, i.Cell.Type}] }

func (computedSupplier) Supply(i *Instance, attrs cty.Value) cty.Value {
	compute := computedFor(i).compute
	if compute == nil {
		return attrs
	}
	byName := attrs.AsValueMap()
	compute(i, byName)
	return cty.ObjectVal(byName)
}

func (computedSupplier) Origin(i *Instance, _ address.Path) SuppliedOrigin {
	return SuppliedOrigin{Kind: model.FromDefault, Range: i.Cell.Range, Note: "not set"}
}

// computeTerraformData keeps a stored output only while it equals the input.
func computeTerraformData(i *Instance, attrs map[string]cty.Value) {
	for _, name := range []string{"input", "triggers_replace"} {
		attrs[name] = attribute(i.Written, name)
		if !present(attrs[name]) {
			attrs[name] = cty.NullVal(cty.DynamicPseudoType)
		}
	}
	input, _ := attrs["input"].UnmarkDeep()
	output, _ := attrs["output"].UnmarkDeep()
	switch {
	case input.IsNull():
		attrs["output"] = input
	case !output.IsKnown() || !model.Reveal(input).Equal(model.Reveal(output)):
		attrs["output"] = cty.UnknownVal(input.Type())
	default:
		attrs["output"] = attrs["input"]
	}
	if !attrs["id"].IsKnown() {
		attrs["id"] = attrs["id"].RefineNotNull()
	}
}

// derive works out, while the block is evaluated, what its provider would.
func (i *Instance) derive() {}

// Formula is an expression that gives a computed attribute, and through which it is traced.
type Formula struct{}
