package layers

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/model"
)

// Override gives a stack whose scratch layer, on top, sets one part of a
// variable. The rest of the value is the winner's own syntax, so it keeps its
// origins.
func (r Reader) Override(stack Stack, name string, path address.Path, text string) (Stack, error) {
	decl := r.Root.Decl("var." + name)
	if decl == nil {
		return nil, fmt.Errorf("the root module has no variable named %s", name)
	}
	run := expr.NewRun(r.Library)
	replacement, err := r.scratchValue(run, name, text)
	if err != nil {
		return nil, err
	}
	base := decl.Expr
	if history := stack.History(name); len(history) > 0 {
		base = history[len(history)-1].Expr
	}
	setting := &Setting{Name: name, Range: replacement.Range(), SecretsAsUnknown: r.SecretRanges != nil}
	if setting.Expr, err = patch(base, path, replacement); err != nil {
		return nil, fmt.Errorf("cannot set var.%s%s: %w", name, path, err)
	}
	setting.Value, setting.Diags = run.Evaluate(setting.Expr)

	scratch := &Layer{Kind: model.LayerScratch, Name: "scratch"}
	if top := stack[len(stack)-1]; top.Kind == model.LayerScratch && !top.Off {
		for _, earlier := range top.Settings {
			scratch.add(earlier)
		}
		stack = stack[:len(stack)-1]
	}
	scratch.add(setting)
	return append(slices.Clip(stack), Slot{Layer: scratch}), nil
}

// ScratchName is the file name in the ranges of what is typed into the scratch layer.
func ScratchName(variable string) string { return "<scratch value for var." + variable + ">" }

// scratchValue takes a bare word as text, which is what a user means by it.
func (r Reader) scratchValue(run *expr.Run, name, text string) (expr.Expr, error) {
	parsed, diags := syntax.ParseExpression([]byte(text), ScratchName(name))
	if _, word := parsed.(*hclsyntax.ScopeTraversalExpr); word {
		parsed = &hclsyntax.LiteralValueExpr{Val: cty.StringVal(text), SrcRange: parsed.Range()}
	}
	if !diags.HasErrors() {
		parsed, _, diags = run.Constant(parsed, nil)
	}
	if diags.HasErrors() {
		return nil, fmt.Errorf("%s: %s", diags[0].Summary, diags[0].Detail)
	}
	return parsed, nil
}

// patch copies the constructors along a path, with a new value at its end.
func patch(base expr.Expr, path address.Path, replacement expr.Expr) (expr.Expr, error) {
	if len(path) == 0 {
		return replacement, nil
	}
	step := path[0]
	if literal, ok := base.(*hclsyntax.LiteralValueExpr); base == nil || ok && literal.Val.IsNull() {
		base = &hclsyntax.ObjectConsExpr{SrcRange: replacement.Range()}
	}
	switch e := expr.Unwrap(base).(type) {
	case *hclsyntax.TupleConsExpr:
		if step.Kind != address.Index || step.Index < 0 || step.Index >= len(e.Exprs) {
			return nil, fmt.Errorf("the list has %d elements", len(e.Exprs))
		}
		tuple := *e
		tuple.Exprs = slices.Clone(e.Exprs)
		var err error
		tuple.Exprs[step.Index], err = patch(e.Exprs[step.Index], path[1:], replacement)
		return &tuple, err
	case *hclsyntax.ObjectConsExpr:
		object := *e
		item := hclsyntax.ObjectConsItem{KeyExpr: &hclsyntax.LiteralValueExpr{Val: cty.StringVal(step.Text()), SrcRange: replacement.Range()}}
		object.Items = slices.DeleteFunc(slices.Clone(e.Items), func(old hclsyntax.ObjectConsItem) bool {
			key, ok := old.KeyExpr.(*hclsyntax.LiteralValueExpr)
			if ok = ok && key.Val.Type().IsPrimitiveType() && expr.Text(key.Val) == step.Text(); ok {
				item = old
			}
			return ok
		})
		var err error
		item.ValueExpr, err = patch(item.ValueExpr, path[1:], replacement)
		object.Items = append(object.Items, item)
		return &object, err
	}
	return nil, errors.New("the value is not written as a list or a map at that point; set the whole of it")
}
