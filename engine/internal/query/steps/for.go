package steps

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/query/diagnose"
	"github.com/tfpeel/tfpeel/engine/internal/query/why"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// forIterator steps a for expression, a for directive or a splat.
type forIterator struct {
	bindings
	loop *Loop
	// key and condition may be nil.
	key, value, condition expr.Expr
}

func (ls *Loops) forLoop(n trace.Node, e *expr.For, owner string) *Loop {
	return ls.cached(e, n, func(l *Loop) {
		l.Name, l.Invariant = "for "+e.ValVar, e.Invariant
		if e.KeyVar[0] != '#' {
			l.Name = "for " + e.KeyVar + ", " + e.ValVar
		}
		l.Text = strings.TrimSuffix(l.Name+" in "+ls.Show.Snippet(e.CollExpr.Range()), " in ")
		l.index.onRepeat = model.ItemFailed
		if e.Group {
			l.index.onRepeat = model.ItemGrouped
		}
		l.startFor(&forIterator{key: e.KeyExpr, value: e.ValExpr, condition: e.CondExpr}, e.Loop, owner)
	})
}

func (ls *Loops) splatLoop(n trace.Node, e *expr.Splat, owner string) *Loop {
	return ls.cached(e, n, func(l *Loop) {
		l.Name, l.Text = "splat", ls.Show.Snippet(e.SrcRange)
		l.startFor(&forIterator{value: e.Each}, e.Loop, owner)
	})
}

func (l *Loop) startFor(it *forIterator, binder *expr.Loop, owner string) {
	ls, input := l.loops, l.node.With(binder.Collection)
	l.Kind, l.Address, l.binder, l.Place = model.ExpandFor, owner, binder, placeOf(binder.Range, l.node.Scope)
	collection := ls.Trace.Value(input)
	if ls.Show.Masks(collection) || ls.Show.MasksScope(l.node.Scope) {
		l.Note = hiddenNote
		return
	}
	if binder.Kind == expr.LoopSplat && !ctyval.IsListOrSet(collection.Type()) && ctyval.HasValue(collection) {
		collection = cty.TupleVal([]cty.Value{collection})
	}
	value, diags := ls.Trace.Evaluate(l.node)
	it.loop, it.bindings = l, iterate(binder, l.node.Scope, collection)
	l.Value, l.inputs, l.iterator, l.Len = ls.Show.Value(value), []trace.Node{input}, it, it.len()
	if l.Len == 0 {
		l.Note, l.Problem = ls.whyEmpty(input), diagnose.First(ls.Query, diags, l.node.Scope)
	}
}

func (it *forIterator) variables(i int) []expr.Variable {
	key, value := it.at(i)
	if it.binder.Kind == expr.LoopSplat {
		return []expr.Variable{{Name: "element", Value: value}}
	}
	if it.loop.q.Show.Unwrapped(it.loop.inputs[0], it.path(i)) {
		value = value.Mark(funcs.Sensitive)
	}
	return []expr.Variable{{Name: it.binder.KeyVar, Value: key}, {Name: it.binder.ValVar, Value: value}}
}

func (it *forIterator) outcomeAt(i int) outcome {
	decided, _, _ := it.decide(i)
	return decided
}

// decide also gives the expression that stopped the step, and its error.
func (it *forIterator) decide(i int) (outcome, expr.Expr, hcl.Diagnostics) {
	if it.condition != nil {
		keep, kind, diags := it.operand(it.condition, i, cty.Bool, "Invalid 'for' condition")
		if kind == model.ItemMade && keep.False() {
			kind = model.ItemFiltered
		}
		if kind != model.ItemMade {
			return outcome{kind: kind}, it.condition, diags
		}
	}
	if it.key == nil {
		return positional, nil, nil
	}
	key, kind, diags := it.operand(it.key, i, cty.String, "Invalid object key")
	if kind != model.ItemMade {
		return outcome{kind: kind}, it.key, diags
	}
	return keyed(key), nil, nil
}

// operand evaluates a condition or a key. Its outcome is ItemMade if it can be used.
func (it *forIterator) operand(e expr.Expr, i int, ty cty.Type, summary string) (cty.Value, model.Outcome, hcl.Diagnostics) {
	value, diags := e.Value(it.bind(i))
	plain, _ := value.Unmark()
	converted, err := convert.Convert(plain, ty)
	switch {
	case diags.HasErrors():
		return cty.NilVal, model.ItemFailed, diags
	case it.loop.q.Show.Masks(value):
		return cty.NilVal, model.ItemHidden, nil
	case err != nil || converted.IsNull():
		diag := syntax.Errorf(e.Range(), summary, "This must be a %s, and it is %s.", ty.FriendlyName(), it.loop.q.Show.Brief(value))
		return cty.NilVal, model.ItemFailed, hcl.Diagnostics{diag}
	case !converted.IsKnown():
		return cty.NilVal, model.ItemUnknown, nil
	}
	return converted, model.ItemMade, nil
}

func (it *forIterator) finish(step *model.Iteration) {
	ls, i := it.loop.loops, step.Index
	if _, stoppedBy, diags := it.decide(i); stoppedBy != nil {
		scope := it.scope(i)
		n := trace.Node{Expr: stoppedBy, Scope: scope}
		step.Place, step.Problem = placeOf(stoppedBy.Range(), scope), diagnose.First(ls.Query, diags, scope)
		switch step.Outcome {
		case model.ItemFiltered:
			step.Note = ls.reason(n, false)
		case model.ItemUnknown:
			step.Note = ls.waitsFor(n)
		}
		return
	}
	scope, at := it.bind(i), it.value.Range()
	if it.key != nil {
		at = hcl.RangeBetween(it.key.Range(), at)
	}
	value, diags := it.value.Value(scope)
	step.Value, step.Place = ls.Show.ValueAt(value, it.value.Range()), placeOf(at, scope)
	step.Problem = diagnose.First(ls.Query, diags, scope)
	if step.Value.Kind() == model.KindUnknown && step.Problem == nil {
		step.Partial = why.Partial(ls.Query, nil, ls.NodeTraceFunc(trace.Node{Expr: it.value, Scope: it.scope(i)}))
	}
	if step.Outcome == model.ItemFailed {
		earlier := it.loop.entry(i).earlier
		step.Problem = &model.Diagnostic{
			Severity: model.Error, Summary: "Duplicate object key", Place: placeOf(it.key.Range(), scope), Count: 1,
			Detail: fmt.Sprintf("Step %d (%s) and step %d (%s) both make the key %s. Make the keys differ, or put ... after the value to group them.",
				earlier+1, ls.Show.Iteration(it.bind(earlier)), i+1, ls.Show.Iteration(scope), step.Key),
		}
	}
}

func (it *forIterator) inside(i int) (loops []*Loop) {
	parts := []expr.Expr{it.value, it.key, it.condition}
	if _, stoppedBy, _ := it.decide(i); stoppedBy != nil {
		parts = []expr.Expr{stoppedBy}
	}
	for _, part := range parts {
		loops = it.loop.loops.loopsIn(loops, trace.Node{Expr: part, Scope: it.scope(i)}, it.loop.Address)
	}
	return loops
}

func (it *forIterator) element(i int) (trace.Node, address.Path, bool) {
	return it.loop.inputs[0], it.path(i), true
}
