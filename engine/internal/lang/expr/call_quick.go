package expr

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
)

// quick gives a result without an ordinary call, which walks all of each argument.
func (e *Call) quick(frame *Frame, args []cty.Value) (cty.Value, bool) {
	switch {
	case e.missesInOpenObject(args):
		return cty.DynamicVal.WithSameMarks(args[:2]...), true
	case e.general == nil, e.Traits.Flow == funcs.Searches && len(args) == 2 && !args[1].Type().IsPrimitiveType():
		return cty.NilVal, false
	case !e.Traits.Has(funcs.HoistsMarks) || frame.Taint(e)&Secret != 0:
		return e.general(args)
	}
	if e.searchesConstant && len(args) == 2 {
		if value, ok := e.search(frame, args[0], args[1]); ok {
			return value, true
		}
	}
	return e.plain(args)
}

// fold works out a call on one list of literals, such as toset(["a", "b"]).
func (e *Call) fold() {
	if e.general == nil || len(e.Args) != 1 || e.ExpandFinal {
		return
	}
	isComputed := func(element Expr) bool {
		literal, ok := element.(*hclsyntax.LiteralValueExpr)
		return !ok || !(evaluation{value: literal.Val}).plain()
	}
	list, ok := e.Args[0].(*hclsyntax.TupleConsExpr)
	if !ok || slices.ContainsFunc(list.Exprs, isComputed) {
		return
	}
	arg, _ := list.Value(nil) // literals have no errors
	if value, ok := e.general([]cty.Value{arg}); ok {
		e.folded = &value
	}
}

// search answers contains and index from a table of a list's strings.
func (e *Call) search(frame *Frame, list, wanted cty.Value) (cty.Value, bool) {
	isText := func(v cty.Value) bool { return v.Type() == cty.String && (evaluation{value: v}).plain() }
	if ty := list.Type(); !ctyval.IsList(ty) || ctyval.Len(list) < 16 || !isText(wanted) {
		return cty.NilVal, false
	}
	positions, built := frame.members[e]
	if !built {
		if elements := list.AsValueSlice(); !slices.ContainsFunc(elements, func(v cty.Value) bool { return !isText(v) }) {
			positions = make(map[string]int, len(elements))
			for i, element := range slices.Backward(elements) {
				positions[element.AsString()] = i
			}
		}
		frame.members[e] = positions
	}
	at, found := positions[wanted.AsString()]
	if e.Traits.Has(funcs.IgnoresOrder) { // it asks whether, and not where
		return cty.BoolVal(found), positions != nil
	}
	return cty.NumberIntVal(int64(at)), found
}
