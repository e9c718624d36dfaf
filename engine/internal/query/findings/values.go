package findings

import (
	"iter"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
)

// isMap reports whether a value is a map or an object whose keys are all known.
func isMap(v cty.Value) bool { return ctyval.HasValue(v) && ctyval.IsMap(v.Type()) && !open.Is(v) }

func isList(v cty.Value) bool { return ctyval.HasValue(v) && ctyval.IsList(v.Type()) }

// children gives the parts of a collection, and none for any other value.
func children(v cty.Value) iter.Seq2[address.Step, cty.Value] {
	return func(yield func(address.Step, cty.Value) bool) {
		if !address.IsLeaf(v) {
			address.Elements(ctyval.Unmarked(v))(yield)
		}
	}
}

// child gives a part of a collection without its marks.
func child(v cty.Value, step address.Step) (cty.Value, bool) {
	found, ok := address.Follow(v, address.Path{step})
	return ctyval.Unmarked(found), ok
}

// literalText gives the text of a string, number or bool that is written out.
func literalText(e expr.Expr) (string, bool) {
	literal, ok := expr.Unwrap(e).(*hclsyntax.LiteralValueExpr)
	if !ok || !ctyval.IsScalar(literal.Val) {
		return "", false
	}
	return expr.Text(ctyval.Unmarked(literal.Val)), true
}

// lostKeys lists the paths, through maps and objects, that hold something in old
// and are not in replacement. nulled says whether a null there counts as a loss.
func lostKeys(old, replacement cty.Value, under address.Path, nulled func(address.Path) bool) (lost []address.Path) {
	if !isMap(old) || !isMap(replacement) {
		return nil
	}
	for step, before := range children(old) {
		after, kept := child(replacement, step)
		switch {
		case before.IsNull():
		case !kept, after.IsNull() && nulled != nil && nulled(under.Then(step)):
			lost = append(lost, under.Then(step))
		case isMap(before):
			lost = append(lost, lostKeys(before, after, under.Then(step), nulled)...)
		}
	}
	return lost
}

// differ reports whether two values surely differ, in more than their types.
func differ(a, b cty.Value) bool {
	a, b = ctyval.Unmarked(a), ctyval.Unmarked(b)
	switch {
	case !a.IsKnown() || !b.IsKnown():
		return false
	case a.IsNull() || b.IsNull():
		return a.IsNull() != b.IsNull()
	case ctyval.IsScalar(a) || ctyval.IsScalar(b):
		return !ctyval.IsScalar(a) || !ctyval.IsScalar(b) || expr.Text(a) != expr.Text(b)
	case !a.CanIterateElements() || !b.CanIterateElements():
		return false
	case a.LengthInt() != b.LengthInt():
		return true
	case !isMap(a):
		return !slices.EqualFunc(a.AsValueSlice(), b.AsValueSlice(), func(x, y cty.Value) bool { return !differ(x, y) })
	}
	for step, x := range children(a) {
		if y, ok := child(b, step); !ok || differ(x, y) {
			return true
		}
	}
	return false
}

// isValue reports whether a path below a key asks for its value, and not the key.
func isValue(below address.Path) bool { return len(below) != 1 || below[0].Kind != address.KeyOf }

// isExact reports whether a path asks for the very value, and not a test of it.
func isExact(below address.Path) bool { return len(below) == 0 }

// functionOf gives the traits of the function that an expression calls. For any other expression there are none.
func functionOf(e expr.Expr) *funcs.Function {
	if call, ok := e.(*expr.Call); ok {
		return call.Traits
	}
	return funcs.Lookup("")
}

// callOf gives the call if its function has one of the flows, and otherwise nil.
func callOf(e expr.Expr, flows ...funcs.Flow) *expr.Call {
	if call, ok := e.(*expr.Call); ok && slices.Contains(flows, functionOf(e).Flow) {
		return call
	}
	return nil
}
