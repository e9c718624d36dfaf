package steps

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// forLoop steps a for expression, a for directive or a splat.
type forLoop struct {
	iterations
	s *Stage
	// key and condition may be nil.
	key, value, condition expr.Expr
}

func (w *Walker) forStage(n trace.Node, e *expr.For, owner string) *Stage {
	return w.stage(e, n, func(s *Stage) {
		s.Name = "for " + e.ValVar
		if e.KeyVar[0] != '#' {
			s.Name = "for " + e.KeyVar + ", " + e.ValVar
		}
		s.Text = strings.TrimSuffix(s.Name+" in "+w.Snippet(e.CollExpr.Range()), " in ")
		if s.ledger.onRepeat = model.ItemFailed; e.Group {
			s.ledger.onRepeat = model.ItemGrouped
		}
		s.startFor(&forLoop{key: e.KeyExpr, value: e.ValExpr, condition: e.CondExpr}, e.Loop, owner)
	})
}

func (w *Walker) splatStage(n trace.Node, e *expr.Splat, owner string) *Stage {
	return w.stage(e, n, func(s *Stage) {
		s.Name, s.Text = "splat", w.Snippet(e.SrcRange)
		s.startFor(&forLoop{value: e.Each}, e.Loop, owner)
	})
}

func (s *Stage) startFor(l *forLoop, binder *expr.Loop, owner string) {
	w, input := s.w, s.node.With(binder.Collection)
	s.Kind, s.Address, s.Place = model.ExpandFor, owner, placeOf(binder.Range, s.node.Scope)
	collection := w.Value(input)
	if w.Masks(collection) || w.Conceals(s.node.Scope) {
		s.Note = hiddenNote
		return
	}
	if ty := collection.Type(); binder.Kind == expr.LoopSplat && !isList(ty) && !ty.IsSetType() && collection.IsKnown() && !collection.IsNull() {
		collection = cty.TupleVal([]cty.Value{collection})
	}
	value, diags := w.Evaluate(s.node)
	l.s, l.iterations = s, iterate(binder, s.node.Scope, collection)
	s.Value, s.inputs, s.loop, s.Len = w.Show(value), []trace.Node{input}, l, l.len()
	if s.Len == 0 {
		s.Note, s.Problem = w.whyEmpty(input), w.Failure(diags, s.node.Scope)
	}
}

func (l *forLoop) variables(i int) []expr.Variable {
	key, value := l.at(i)
	if l.binder.Kind == expr.LoopSplat {
		return []expr.Variable{{Name: "element", Value: value}}
	}
	return []expr.Variable{{Name: l.binder.KeyVar, Value: key}, {Name: l.binder.ValVar, Value: value}}
}

func (l *forLoop) judge(i int) verdict {
	v, _, _ := l.decide(i)
	return v
}

// decide also gives the expression that stopped the step, and its error.
func (l *forLoop) decide(i int) (verdict, expr.Expr, hcl.Diagnostics) {
	if l.condition != nil {
		keep, outcome, diags := l.operand(l.condition, i, cty.Bool, "Invalid 'for' condition")
		if outcome == model.ItemMade && keep.False() {
			outcome = model.ItemFiltered
		}
		if outcome != model.ItemMade {
			return verdict{outcome: outcome}, l.condition, diags
		}
	}
	if l.key == nil {
		return verdict{outcome: model.ItemMade}, nil, nil
	}
	key, outcome, diags := l.operand(l.key, i, cty.String, "Invalid object key")
	if outcome != model.ItemMade {
		return verdict{outcome: outcome}, l.key, diags
	}
	return keyed(key), nil, nil
}

// operand evaluates a condition or a key. Its outcome is ItemMade if it can be used.
func (l *forLoop) operand(e expr.Expr, i int, ty cty.Type, summary string) (cty.Value, model.Outcome, hcl.Diagnostics) {
	value, diags := e.Value(l.bind(i))
	plain, _ := value.Unmark()
	converted, err := convert.Convert(plain, ty)
	switch {
	case diags.HasErrors():
		return cty.NilVal, model.ItemFailed, diags
	case l.s.w.Masks(value):
		return cty.NilVal, model.ItemHidden, nil
	case err != nil || converted.IsNull():
		detail := fmt.Sprintf("This must be a %s, and it is %s.", ty.FriendlyName(), l.s.w.Brief(value))
		return cty.NilVal, model.ItemFailed, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: detail, Subject: e.Range().Ptr()}}
	case !converted.IsKnown():
		return cty.NilVal, model.ItemUnknown, nil
	}
	return converted, model.ItemMade, nil
}

func (l *forLoop) finish(step *model.Iteration) {
	w, i := l.s.w, step.Index
	if _, stopper, diags := l.decide(i); stopper != nil {
		scope := l.scope(i)
		n := trace.Node{Expr: stopper, Scope: scope}
		step.Place, step.Problem = placeOf(stopper.Range(), scope), w.Failure(diags, scope)
		switch step.Outcome {
		case model.ItemFiltered:
			step.Note = w.reason(n, false)
		case model.ItemUnknown:
			step.Note = w.waitsFor(n)
		}
		return
	}
	scope, lit := l.bind(i), l.value.Range()
	if l.key != nil {
		lit = hcl.RangeBetween(l.key.Range(), lit)
	}
	value, diags := l.value.Value(scope)
	step.Value, step.Place, step.Problem = w.ValueAt(value, l.value.Range()), placeOf(lit, scope), w.Failure(diags, scope)
	if step.Value.Kind() == model.KindUnknown && step.Problem == nil {
		step.Partial = w.Partial(nil, w.NodeAsker(trace.Node{Expr: l.value, Scope: l.scope(i)}))
	}
	if step.Outcome == model.ItemFailed {
		step.Problem = &model.Diagnostic{
			Severity: model.Error, Summary: "Duplicate object key", Place: placeOf(l.key.Range(), scope), Count: 1,
			Detail: fmt.Sprintf("Step %d made the key %s too. Make the keys differ, or put ... after the value to group them.", l.s.entry(i).earlier+1, step.Key),
		}
	}
}

func (l *forLoop) inside(i int) (stages []*Stage) {
	scope := l.scope(i)
	parts := []expr.Expr{l.value, l.key, l.condition}
	if _, stopper, _ := l.decide(i); stopper != nil {
		parts = []expr.Expr{stopper}
	}
	for _, part := range parts {
		if part != nil {
			stages = l.s.w.stagesIn(stages, trace.Node{Expr: part, Scope: scope}, l.s.Address)
		}
	}
	return stages
}

func (l *forLoop) element(i int) (trace.Node, address.Path, bool) {
	return l.s.inputs[0], l.path(i), true
}
