package trace

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/model"
)

// The rules here are for calls whose whole result is one argument or a part of
// one, or else a fact about one. One that may not apply reports whether it did.

func (v invocation) converted(path address.Path) bool {
	if !v.result.IsKnown() && v.args[0].Value.IsKnown() {
		return false
	}
	if v.function.Has(funcs.MarksSensitive) {
		v.cursor = v.passMarking(v.Value(v.args[0].Node), path)
	}
	v.note("")
	v.argument(v.args[0], path)
	return true
}

func (v invocation) lookup(path address.Path) bool {
	if len(v.args) < 2 || !v.args[1].Value.IsKnown() {
		return false
	}
	mapping, key := v.args[0], address.FromKey(v.args[1].Value)
	v.secretKeys = v.secretKeys || v.Value(v.args[1].Node).IsMarked()
	if v.operands()[0].Use == Taken {
		v.note("")
		v.argument(mapping, path.Under(key))
	} else {
		v.note("no such key, so the default is taken")
		v.argument(v.args[2], path)
	}
	v.chosenBy(v.args[1])
	return true
}

// number gives an argument as a whole number.
func (v invocation) number(i int) (int, bool) {
	value, err := convert.Convert(v.args[i].Value, cty.Number)
	if err != nil || !ctyval.IsScalar(value) {
		return 0, false
	}
	step := address.FromKey(value)
	return step.Index, step.Kind == address.Index
}

func (v invocation) elementAt(path address.Path) bool {
	if len(v.args) != 2 || address.IsLeaf(v.args[0].Value) {
		return false
	}
	i, ok := v.number(1)
	if ok {
		length := v.args[0].Value.LengthInt()
		v.note("")
		v.argument(v.args[0], path.Under(address.At((i%length+length)%length)))
		v.chosenBy(v.args[1])
	}
	return ok
}

func (v invocation) one(path address.Path) bool {
	v.note("")
	if address.IsLeaf(v.args[0].Value) {
		v.computed().argument(v.args[0], address.Path{shape})
	} else {
		v.argument(v.args[0], path.Under(address.At(0)))
	}
	return true
}

// operands is Tracer.Operands, but with one for each element after a ... too.
func (v invocation) operands() []Operand {
	if !v.e.ExpandFinal {
		return v.Operands(v.node)
	}
	ops := make([]Operand, len(v.args))
	for i, arg := range v.args {
		ops[i] = Operand{Node: arg.Node, Use: Taken}
	}
	v.chooseArgument(ops, v.node, v.e)
	return ops
}

// chosen is for try, coalesce and coalescelist.
func (v invocation) chosen(path address.Path) bool {
	ops := v.operands()
	i, isTry := FirstTaken(ops), v.function.Flow == funcs.FirstValid
	if i < 0 || isTry && v.e.ExpandFinal {
		return !v.e.ExpandFinal && isTry
	}
	arg := Argument{Node: ops[i].Node, Value: v.Unmarked(ops[i].Node)}
	if !isTry {
		arg = v.args[i]
	}
	// A known argument can give an unknown result: try waits for its unknown parts, and coalesce for the others' types.
	waits := arg.Value.IsKnown() && !v.result.IsKnown()
	if waits && !isTry {
		return false
	}
	v.note("argument %d is taken", i+1)
	for _, skipped := range ops[:i] {
		v.via(TrailStep{Kind: model.StepSkipped, Range: skipped.Node.Expr.Range(), Note: skipped.Why})
	}
	if waits {
		v.holesOf(arg.Node)
	} else {
		v.argument(arg, path)
	}
	return true
}

// measured is for functions that look at a value and not into it.
func (v invocation) measured(address.Path) {
	if _, diags := v.Evaluate(v.args[0].Node); diags.HasErrors() {
		v.computed().origin(v.e.Range(), v.result)
	} else if v.function.Flow == funcs.Tests && !v.result.IsKnown() {
		v.holesOf(v.args[0].Node)
	} else {
		v.computed().argument(v.args[0], address.Path{shape})
	}
}

func (v invocation) searched(address.Path) {
	list, wanted := v.args[0], v.args[1]
	path := address.Path{shape}
	if v.result.Type() != cty.Bool || v.result.True() {
		path = address.Path{{Kind: address.Member, Member: wanted.Value}}
	}
	v.indented().argument(list, path)
	v.indented().operand(wanted.Node, wanted.Under)
}

// counted gives the numbers of range no origin, as count.index has none.
func (v invocation) counted(path address.Path) bool {
	if path.Whole() || !v.result.IsKnown() {
		return false
	}
	v.note("")
	v.chosenBy(v.args...)
	return true
}

// Rendering opens the template of a templatefile or templatestring call, the
// same one each time. It is nil if the template is not known.
func (t *Tracer) Rendering(n Node, e *expr.Call) *expr.Rendering {
	return t.renderings.get(n, func() *expr.Rendering { return e.Rendering(n.Scope) })
}

func (v invocation) rendered(path address.Path) bool {
	rendering := v.Rendering(v.node, v.e)
	if rendering == nil || rendering.Body == nil {
		return false
	}
	v.note("")
	v.visit(Node{rendering.Body, rendering.Scope}, path)
	if v.function.Has(funcs.ReadsFile) {
		v.chosenBy(v.args[0])
	} else {
		v.computed().argument(v.args[0], nil)
	}
	return true
}
