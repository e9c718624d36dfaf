package expr

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
)

// missesInOpenObject reports whether a lookup asks for a name that its object may have.
func (e *Call) missesInOpenObject(args []cty.Value) bool {
	if e.Traits.Flow != funcs.PicksByKey || len(args) < 2 || len(args) > 3 || !open.MayHaveMore(args[0]) {
		return false
	}
	key, _ := args[1].Unmark()
	if !(evaluation{value: key}).plain() || !key.Type().IsPrimitiveType() {
		return false
	}
	return !args[0].Type().IsObjectType() || !args[0].Type().HasAttribute(Text(key))
}

// callWithOpenObjects lets a function that only moves objects about keep them open.
// Any other, or one that fails to convert them, gets them closed.
func (e *Call) callWithOpenObjects(scope Scope, operands []evaluation) (value cty.Value, diags hcl.Diagnostics) {
	moves := e.Traits.Has(funcs.PassesThrough|funcs.ChoosesOne|funcs.PicksElement|funcs.MovesElements) && !e.Traits.Has(funcs.TakesType)
	if moves {
		value, diags = e.callHCL(scope, operands)
		if !diags.HasErrors() {
			return value, diags
		}
	}
	onLoneBlock := slices.ContainsFunc(operands, func(o evaluation) bool { return isLoneBlock(o.value) })
	values := make([]cty.Value, len(operands))
	for i := range operands {
		values[i] = open.Close(operands[i].value)
		operands[i].value = values[i]
	}
	value, diags = e.callHCL(scope, operands)
	all := cty.TupleVal(values)
	failedItself := diags.HasErrors() && !slices.ContainsFunc(operands, func(o evaluation) bool { return len(o.diags) > 0 })
	if failedItself && KindOf(diags[0]) == OtherError &&
		(onLoneBlock || moves && !e.Traits.Has(funcs.PicksElement) && FrameOf(scope).Taint(e).LacksType(all)) {
		_, marks := all.UnmarkDeep()
		return cty.DynamicVal.WithMarks(marks), nil
	}
	return value, diags
}

// allowForOpenKeys allows for the keys that an open argument of a merge may have.
func (e *Call) allowForOpenKeys(result cty.Value, args []cty.Value) cty.Value {
	if e.Traits.Flow == funcs.Merges {
		return open.Merged(result, args)
	}
	return result
}
