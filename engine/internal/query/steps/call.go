package steps

import (
	"iter"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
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
		switch function := e.Traits; {
		case l.Problem != nil:
		case function.Flow == funcs.Merges || function.Flow == funcs.Concatenates || function.Flow == funcs.Flattens:
			l.setItems(ls.joinedItems(args, function.Flow), model.ItemReplaces)
		case function.Flow == funcs.Zips && len(args) == 2:
			l.setItems(ls.zipItems(args[0], args[1]), model.ItemReplaces)
		case function.Has(funcs.DropsDuplicates|funcs.DropsBlanks) && len(args) == 1:
			l.setItems(ls.filteredItems(args[0], function), model.ItemDuplicate)
		default:
			l.setItems(ls.resultItems(l, e), model.ItemDuplicate)
		}
	})
}

// itemsOf gives the elements of an argument, by their keys, as items that take the next position.
func itemsOf(arg trace.Argument) iter.Seq2[cty.Value, item] {
	return func(yield func(cty.Value, item) bool) {
		all := elementsOf(arg.Value)
		for i := range all.len() {
			key, value := all.at(i)
			if !yield(key, item{outcome: positional, value: value, from: arg.Node, path: all.path(i).Under(arg.Under...)}) {
				return
			}
		}
	}
}

// joinedItems lists the elements of all arguments. One whose elements are unknown or secret is one item.
func (ls *Loops) joinedItems(args []trace.Argument, flow funcs.Flow) (items []item) {
	for i, arg := range args {
		whole := item{outcome: outcome{kind: model.ItemUnknown}, value: arg.Value, argument: i + 1, from: arg.Node, path: arg.Under}
		if marked, _ := address.Follow(ls.Trace.Value(arg.Node), arg.Under); ls.Show.Masks(marked) {
			whole.kind, whole.value = model.ItemHidden, marked
		}
		switch {
		case whole.kind == model.ItemHidden || !arg.Value.IsKnown() || open.Is(arg.Value):
			items = append(items, whole)
		case flow == funcs.Flattens:
			items = ls.appendFlattened(items, arg)
		default:
			for key, r := range itemsOf(arg) {
				r.argument = i + 1
				if flow == funcs.Merges {
					r.outcome = keyed(key)
				}
				items = append(items, r)
			}
		}
	}
	return items
}

func (ls *Loops) appendFlattened(items []item, list trace.Argument) []item {
	for _, r := range itemsOf(list) {
		switch ty := r.value.Type(); {
		case r.value.IsNull() || !ctyval.IsListOrSet(ty) && ty != cty.DynamicPseudoType:
		case ls.Show.Masks(r.value):
			r.kind = model.ItemHidden
		case !r.value.IsKnown():
			r.kind = model.ItemUnknown
		default:
			items = ls.appendFlattened(items, trace.Argument{Node: r.from, Under: r.path, Value: r.value})
			continue
		}
		items = append(items, r)
	}
	return items
}

func (ls *Loops) zipItems(keys, values trace.Argument) (items []item) {
	names := elementsOf(keys.Value)
	for _, r := range itemsOf(values) {
		name := cty.DynamicVal
		if len(items) < names.len() {
			_, name = names.at(len(items))
		}
		r.outcome = ls.keyOf(name)
		items = append(items, r)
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
	for _, r := range itemsOf(arg) {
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
	}
	return items
}

// resultItems lists the result of any other function. The tracer knows where
// each element came from.
func (ls *Loops) resultItems(l *Loop, e *expr.Call) (items []item) {
	result := ls.Trace.Unmarked(l.node)
	from := l.node
	if e.Traits.Flow == funcs.Counts && len(e.Args) == 1 {
		if list := ls.counted(l.node.With(e.Args[0]), elementsOf(result).len()); list != nil {
			from, l.inputs = list[0], list
		}
	}
	for key, r := range itemsOf(trace.Argument{Node: from, Value: result}) {
		if !ctyval.IsList(result.Type()) && key.IsWhollyKnown() {
			r.outcome = keyed(key)
		}
		items = append(items, r)
	}
	return items
}
