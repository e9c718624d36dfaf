package steps

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/query/diagnose"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// callLoop steps the items that a function puts in its result.
func (ls *Loops) callLoop(n trace.Node, e *expr.Call, owner string) *Loop {
	return ls.cached(e, n, func(l *Loop) {
		if !l.startItems(model.ExpandCall, e.Function, owner) {
			return
		}
		// An error drops the marks from a result.
		if slices.ContainsFunc(e.Operands(), func(arg expr.Expr) bool { return ls.Show.Masks(ls.Trace.Value(n.With(arg))) }) {
			l.Note = hiddenNote
			return
		}
		args := ls.Trace.Arguments(n, e)
		for _, operand := range e.Operands() {
			l.inputs = append(l.inputs, n.With(operand))
		}
		_, diags := ls.Trace.Evaluate(n)
		l.Problem = diagnose.First(ls.Query, diags, n.Scope)
		switch function := funcs.Lookup(e.Function); {
		case l.Problem != nil:
		case function.Flow == funcs.Merges:
			l.setItems(ls.mergeItems(args), model.ItemReplaces)
		case function.Flow == funcs.Zips && len(args) == 2:
			l.setItems(ls.zipItems(args[0], args[1]), model.ItemReplaces)
		case function.Flow == funcs.Flattens || function.Flow == funcs.Concatenates:
			l.setItems(ls.flatItems(args, function.Flow == funcs.Flattens), "")
		case function.Has(funcs.DropsDuplicates|funcs.DropsBlanks) && len(args) == 1:
			l.setItems(ls.filteredItems(args[0], function), model.ItemDuplicate)
		default:
			l.setItems(ls.resultItems(l, e), model.ItemDuplicate)
		}
	})
}

// eachItem visits the elements of an argument as items that take the next position.
func eachItem(arg trace.Argument, visit func(key cty.Value, r item)) {
	all := elementsOf(arg.Value)
	for i := range all.len() {
		key, value := all.at(i)
		visit(key, item{outcome: positional, value: value, from: arg.Node, path: all.path(i).Under(arg.Under...)})
	}
}

// opaqueItem gives the one item of an argument whose elements are unknown or secret.
func (ls *Loops) opaqueItem(arg trace.Argument, number int) (r item, opaque bool) {
	r = item{outcome: outcome{kind: model.ItemUnknown}, value: arg.Value, argument: number, from: arg.Node, path: arg.Under}
	if part, _ := address.Follow(ls.Trace.Value(arg.Node), arg.Under); ls.Show.Masks(part) {
		r.kind, r.value = model.ItemHidden, part
	}
	return r, r.kind == model.ItemHidden || !arg.Value.IsKnown() || expr.IsOpen(arg.Value)
}

func (ls *Loops) mergeItems(args []trace.Argument) (items []item) {
	for i, arg := range args {
		if r, opaque := ls.opaqueItem(arg, i+1); opaque {
			items = append(items, r)
			continue
		}
		eachItem(arg, func(key cty.Value, r item) {
			r.outcome, r.argument = keyed(key), i+1
			items = append(items, r)
		})
	}
	return items
}

func (ls *Loops) zipItems(keys, values trace.Argument) (items []item) {
	names := elementsOf(keys.Value)
	eachItem(values, func(_ cty.Value, r item) {
		r.outcome = outcome{kind: model.ItemUnknown}
		if len(items) < names.len() {
			_, name := names.at(len(items))
			r.outcome = ls.keyOf(name)
		}
		items = append(items, r)
	})
	return items
}

func (ls *Loops) flatItems(args []trace.Argument, deep bool) (items []item) {
	var add func(arg trace.Argument, number int)
	add = func(arg trace.Argument, number int) {
		eachItem(arg, func(_ cty.Value, r item) {
			ty := r.value.Type()
			r.argument = number
			switch {
			case !deep || r.value.IsNull() || !isList(ty) && !ty.IsSetType() && ty != cty.DynamicPseudoType:
			case ls.Show.Masks(r.value):
				r.kind = model.ItemHidden
			case !r.value.IsKnown():
				r.kind = model.ItemUnknown
			default:
				add(trace.Argument{Node: r.from, Under: r.path, Value: r.value}, number)
				return
			}
			items = append(items, r)
		})
	}
	for i, arg := range args {
		switch r, opaque := ls.opaqueItem(arg, i+1); {
		case opaque:
			items = append(items, r)
		case deep:
			add(arg, 0)
		default:
			add(arg, i+1)
		}
	}
	return items
}

// filteredItems lists the elements that go into a function that drops some.
func (ls *Loops) filteredItems(arg trace.Argument, function *funcs.Function) (items []item) {
	// The elements are compared once they have one type.
	if arg.Value.Type().IsTupleType() {
		if list, err := fastcty.Convert(arg.Value, cty.List(cty.DynamicPseudoType)); err == nil {
			arg.Value = list
		}
	}
	eachItem(arg, func(_ cty.Value, r item) {
		plain, _ := r.value.UnmarkDeep()
		switch {
		case ls.Show.MasksAny(r.value):
			r.kind = model.ItemHidden
		case !plain.IsWhollyKnown():
			r.kind = model.ItemUnknown
		case function.Flow == funcs.Converts:
			r.outcome = keyed(plain)
		case function.Has(funcs.DropsDuplicates):
			r.identity = plain
		case plain.IsNull() || plain.RawEquals(cty.StringVal("")):
			r.kind = model.ItemFiltered
		}
		items = append(items, r)
	})
	return items
}

// resultItems lists the result of any other function. The tracer knows where
// eachItem element came from.
func (ls *Loops) resultItems(l *Loop, e *expr.Call) (items []item) {
	result := ls.Trace.Plain(l.node)
	counted, counts := trace.Node{}, false
	if funcs.Lookup(e.Function).Flow == funcs.Counts && len(e.Args) == 1 {
		counted, counts = ls.counted(l.node.With(e.Args[0]), elementsOf(result).len())
	}
	if counts {
		l.inputs = []trace.Node{counted}
	}
	eachItem(trace.Argument{Node: l.node, Value: result}, func(key cty.Value, r item) {
		if counts {
			r.from = counted
		}
		if !isList(result.Type()) && key.IsWhollyKnown() {
			r.outcome = keyed(key)
		}
		items = append(items, r)
	})
	return items
}
