package steps

import (
	"fmt"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/query/diagnose"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// itemIterator steps items that are already evaluated: those of a function or a
// literal, or the one of a named value that is not made item by item.
type itemIterator struct {
	loop  *Loop
	items []item
}

// item is one element or entry that goes into the result.
type item struct {
	outcome
	value cty.Value
	// argument is the number of the one that holds the item, from 1, or 0.
	argument int
	// from and path lead to the item.
	from trace.Node
	path address.Path
}

var positional = outcome{kind: model.ItemMade}

// startItems gives false if there are no items to list, because the value is secret.
func (l *Loop) startItems(kind model.ExpansionKind, name, owner string) bool {
	ls, at := l.loops, l.node.Expr.Range()
	value := ls.Trace.Value(l.node)
	l.Expansion = model.Expansion{Kind: kind, Address: owner, Name: name, Text: ls.Show.Snippet(at), Place: placeOf(at, l.node.Scope)}
	if ls.Show.Masks(value) || ls.Show.MasksScope(l.node.Scope) {
		l.Note = hiddenNote
		return false
	}
	if l.Value = ls.Show.Value(value); kind == model.ExpandLiteral {
		l.Value = ls.Show.Literal(l.node.Expr, value)
	}
	return true
}

func (l *Loop) setItems(items []item, onRepeat model.Outcome) {
	l.q.Run.Spend(len(items))
	l.iterator, l.Len, l.index.onRepeat = &itemIterator{l, items}, len(items), onRepeat
	if l.Len == 0 {
		l.Note = l.loops.whyEmpty(l.node)
	}
}

func (ls *Loops) onceLoop(cell *eval.Cell) *Loop {
	l := &Loop{loops: ls, q: ls.Query, node: ls.Trace.In(cell.Module, nil), Expansion: ls.header(cell)}
	l.Value = ls.Show.Value(cell.Value)
	if ls.Show.Masks(cell.Value) {
		l.Note = hiddenNote
	} else if n, ok := ls.Definition(cell); ok {
		l.node = n
		l.setItems([]item{{outcome: positional, value: cell.Value, from: n}}, "")
	}
	return l
}

// literalLoop steps an object or a tuple in the order written.
func (ls *Loops) literalLoop(n trace.Node, owner string) *Loop {
	e := expr.Unwrap(n.Expr)
	return ls.cached(e, n, func(l *Loop) {
		if !l.startItems(model.ExpandLiteral, "[…]", owner) {
			return
		}
		var items []item
		switch e := e.(type) {
		case *hclsyntax.TupleConsExpr:
			for _, written := range e.Exprs {
				items = append(items, item{outcome: positional, value: ls.Trace.Value(n.With(written)), from: n.With(written)})
			}
		case *hclsyntax.ObjectConsExpr:
			l.Name = "{…}"
			for _, written := range e.Items {
				key, value := ls.Trace.Value(n.With(written.KeyExpr)), n.With(written.ValueExpr)
				items = append(items, item{outcome: ls.keyOf(key), value: ls.Trace.Value(value), from: value})
			}
		}
		l.setItems(items, model.ItemReplaces)
	})
}

func (ls *Loops) keyOf(key cty.Value) outcome {
	plain, _ := key.Unmark()
	switch {
	case ls.Show.Masks(key):
		return outcome{kind: model.ItemHidden}
	case !ctyval.IsScalar(plain):
		return outcome{kind: model.ItemUnknown}
	}
	return keyed(cty.StringVal(expr.Text(plain)))
}

func (it *itemIterator) name(i int) string {
	if key := it.items[i].identity; ctyval.IsPresent(key) {
		return strconv.Itoa(it.items[i].argument) + " " + identify(key)
	}
	return strconv.Itoa(i)
}

func (it *itemIterator) variables(i int) []expr.Variable {
	switch r := it.items[i]; {
	case r.argument > 0:
		return []expr.Variable{{Name: "argument", Value: cty.NumberIntVal(int64(r.argument))}}
	case it.loop.Kind == model.ExpandCall && funcs.Lookup(it.loop.Name).Flow == funcs.Zips:
		return []expr.Variable{{Name: "position", Value: cty.NumberIntVal(int64(i))}}
	}
	return nil
}

func (it *itemIterator) outcomeAt(i int) outcome { return it.items[i].outcome }

func (it *itemIterator) shown(r item) model.Value {
	if it.loop.Kind == model.ExpandLiteral {
		return it.loop.q.Show.Literal(r.from.Expr, r.value)
	}
	return it.loop.q.Show.Value(r.value)
}

// lostLength bounds the text of a replaced value in a note.
const lostLength = 60

func (it *itemIterator) finish(step *model.Iteration) {
	ls, r := it.loop.loops, it.items[step.Index]
	step.Value, step.Place = it.shown(r), placeOf(r.from.Expr.Range(), it.loop.node.Scope)
	switch step.Outcome {
	case model.ItemReplaces:
		earlier := it.loop.entry(step.Index).earlier
		step.Note = fmt.Sprintf("replaces %s from step %d", it.shown(it.items[earlier]).Brief(lostLength), earlier+1)
	case model.ItemFiltered:
		step.Note = "it is empty"
	case model.ItemUnknown:
		step.Note = ls.waitsFor(it.loop.node)
	}
	if it.loop.Kind == model.ExpandOnce {
		step.Address = it.loop.Address
	}
	if it.loop.Kind != model.ExpandCall {
		_, diags := ls.Trace.Evaluate(r.from)
		step.Problem = diagnose.First(ls.Query, diags, r.from.Scope)
	}
}

func (it *itemIterator) inside(i int) []*Loop {
	if it.loop.Kind == model.ExpandCall {
		return nil
	}
	return it.loop.loops.loopsIn(nil, it.items[i].from, it.loop.Address)
}

func (it *itemIterator) element(i int) (trace.Node, address.Path, bool) {
	return it.items[i].from, it.items[i].path, it.loop.Kind != model.ExpandOnce
}

func (it *itemIterator) scope(int) expr.Scope { return it.loop.node.Scope }
