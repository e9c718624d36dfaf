package steps

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// joins picks the functions that are worth stepping wherever they stand.
func joins(function string) bool {
	return slices.Contains([]string{"merge", "zipmap", "flatten", "concat", "setproduct", "distinct"}, function)
}

// passesOn picks the functions that only hand on an argument or a part of one.
func passesOn(function string) bool {
	return slices.Contains([]string{
		"tolist", "tomap", "convert", "try", "lookup", "element", "one", "coalesce", "coalescelist", "sensitive", "nonsensitive", "ephemeralasnull",
	}, function)
}

// callStage steps the items that a function puts in its result.
func (w *Walker) callStage(n trace.Node, e *expr.Call, owner string) *Stage {
	return w.stage(e, n, func(s *Stage) {
		if !s.startTable(model.ExpandCall, e.Function, owner) {
			return
		}
		// An error drops the marks from a result.
		if slices.ContainsFunc(e.Operands(), func(arg expr.Expr) bool { return w.Masks(w.Value(n.With(arg))) }) {
			s.Note = hiddenNote
			return
		}
		args := w.Arguments(n, e)
		for _, operand := range e.Operands() {
			s.inputs = append(s.inputs, n.With(operand))
		}
		_, diags := w.Evaluate(n)
		switch s.Problem = w.Failure(diags, n.Scope); {
		case s.Problem != nil:
		case e.Function == "merge":
			s.endTable(w.mergeRows(args), model.ItemReplaces)
		case e.Function == "zipmap" && len(args) == 2:
			s.endTable(w.zipRows(args[0], args[1]), model.ItemReplaces)
		case e.Function == "flatten" || e.Function == "concat":
			s.endTable(w.flatRows(args, e.Function == "flatten"), "")
		case slices.Contains([]string{"toset", "distinct", "compact"}, e.Function) && len(args) == 1:
			s.endTable(w.siftedRows(args[0], e.Function), model.ItemDuplicate)
		default:
			s.endTable(w.resultRows(s, e), model.ItemDuplicate)
		}
	})
}

// each visits the elements of an argument as rows that take the next position.
func each(arg trace.Argument, visit func(key cty.Value, r row)) {
	all := elementsOf(arg.Value)
	for i := range all.len() {
		key, value := all.at(i)
		visit(key, row{verdict: positional, value: value, from: arg.Node, path: all.path(i).Under(arg.Under...)})
	}
}

// whole gives the row of an argument whose elements are unknown or secret.
func (w *Walker) whole(arg trace.Argument, number int) (r row, opaque bool) {
	r = row{verdict: verdict{outcome: model.ItemUnknown}, value: arg.Value, argument: number, from: arg.Node, path: arg.Under}
	if part, _ := address.Follow(w.Value(arg.Node), arg.Under); w.Masks(part) {
		r.outcome, r.value = model.ItemHidden, part
	}
	return r, r.outcome == model.ItemHidden || !arg.Value.IsKnown() || expr.IsOpen(arg.Value)
}

func (w *Walker) mergeRows(args []trace.Argument) (rows []row) {
	for i, arg := range args {
		if r, opaque := w.whole(arg, i+1); opaque {
			rows = append(rows, r)
			continue
		}
		each(arg, func(key cty.Value, r row) {
			r.verdict, r.argument = keyed(key), i+1
			rows = append(rows, r)
		})
	}
	return rows
}

func (w *Walker) zipRows(keys, values trace.Argument) (rows []row) {
	names := elementsOf(keys.Value)
	each(values, func(_ cty.Value, r row) {
		if r.verdict = (verdict{outcome: model.ItemUnknown}); len(rows) < names.len() {
			_, name := names.at(len(rows))
			r.verdict = w.keyOf(name)
		}
		rows = append(rows, r)
	})
	return rows
}

func (w *Walker) flatRows(args []trace.Argument, deep bool) (rows []row) {
	var add func(arg trace.Argument, number int)
	add = func(arg trace.Argument, number int) {
		each(arg, func(_ cty.Value, r row) {
			ty := r.value.Type()
			switch r.argument = number; {
			case !deep || r.value.IsNull() || !isList(ty) && !ty.IsSetType() && ty != cty.DynamicPseudoType:
			case w.Masks(r.value):
				r.outcome = model.ItemHidden
			case !r.value.IsKnown():
				r.outcome = model.ItemUnknown
			default:
				add(trace.Argument{Node: r.from, Under: r.path, Value: r.value}, number)
				return
			}
			rows = append(rows, r)
		})
	}
	for i, arg := range args {
		switch r, opaque := w.whole(arg, i+1); {
		case opaque:
			rows = append(rows, r)
		case deep:
			add(arg, 0)
		default:
			add(arg, i+1)
		}
	}
	return rows
}

// siftedRows lists the elements that go into a function that drops some.
func (w *Walker) siftedRows(arg trace.Argument, function string) (rows []row) {
	// The elements are compared once they have one type.
	if arg.Value.Type().IsTupleType() {
		if list, err := fastcty.Convert(arg.Value, cty.List(cty.DynamicPseudoType)); err == nil {
			arg.Value = list
		}
	}
	each(arg, func(_ cty.Value, r row) {
		plain, marks := r.value.UnmarkDeep()
		switch {
		case len(marks) > 0 && !w.Reveal:
			r.outcome = model.ItemHidden
		case !plain.IsWhollyKnown():
			r.outcome = model.ItemUnknown
		case function == "toset":
			r.verdict = keyed(plain)
		case function == "distinct":
			r.identity = plain
		case plain.IsNull() || plain.RawEquals(cty.StringVal("")):
			r.outcome = model.ItemFiltered
		}
		rows = append(rows, r)
	})
	return rows
}

// resultRows lists the result of any other function. The tracer knows where
// each element came from.
func (w *Walker) resultRows(s *Stage, e *expr.Call) (rows []row) {
	result := w.Plain(s.node)
	counted, counts := trace.Node{}, false
	if e.Function == "range" && len(e.Args) == 1 {
		counted, counts = w.counted(s.node.With(e.Args[0]), elementsOf(result).len())
	}
	if counts {
		s.inputs = []trace.Node{counted}
	}
	each(trace.Argument{Node: s.node, Value: result}, func(key cty.Value, r row) {
		if counts {
			r.from = counted
		}
		if !isList(result.Type()) && key.IsWhollyKnown() {
			r.verdict = keyed(key)
		}
		rows = append(rows, r)
	})
	return rows
}
