package layers

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/model"
)

// override is a value typed for a variable, or for the part of it at path.
type override struct {
	Part
	value expr.Expr
}

// Override gives a stack whose scratch layer, on top, sets one part of a variable.
func (r Reader) Override(stack Stack, name string, path address.Path, text string) (Stack, error) {
	value, constant, err := r.scratchValue(name, text)
	if err != nil {
		return nil, err
	}
	typed := override{Part{name, path, constant}, value}
	if _, err := r.apply(typed, stack); err != nil {
		return nil, err
	}
	id, overrides := stack.newID(model.LayerScratch, "", true), []override{typed}
	if top := stack[len(stack)-1]; top.Kind == model.LayerScratch && !top.Off {
		id, overrides, stack = top.ID, slices.Concat(top.overrides, overrides), stack[:len(stack)-1]
	}
	return append(slices.Clip(stack), Entry{Layer: r.scratch(overrides, stack), ID: id}), nil
}

// scratch makes the layer that some overrides amount to, over the layers beneath
// it. One that does not fit those is left out with a warning, and may fit again later.
func (r Reader) scratch(overrides []override, beneath Stack) *Layer {
	layer := &Layer{Kind: model.LayerScratch, Name: "scratch", overrides: overrides}
	stack := append(slices.Clip(beneath), Entry{Layer: layer})
	for _, typed := range overrides {
		setting, err := r.apply(typed, stack)
		if err != nil {
			layer.Diags = layer.Diags.Append(syntax.Notef(hcl.Range{}, "Scratch value not applied",
				"var.%s, or the part of it that was set, is no longer there.", typed.Variable))
			continue
		}
		layer.Add(setting)
	}
	for _, setting := range layer.Settings {
		setting.Value, setting.Diags = expr.NewRun(r.Library).Evaluate(nil, setting.Expr)
	}
	return layer
}

// apply gives the setting, not yet evaluated, that an override makes of the one
// that wins in a stack. The other parts keep their syntax, and so their origins.
func (r Reader) apply(typed override, stack Stack) (_ *Setting, err error) {
	decl := r.Root.Decl("var." + typed.Variable)
	if decl == nil {
		return nil, fmt.Errorf("the root module has no variable named %s", typed.Variable)
	}
	setting := &Setting{Name: typed.Variable, Expr: decl.Expr, Range: typed.value.Range(), SecretsAsUnknown: r.SecretRanges != nil}
	if history := stack.History(typed.Variable); len(history) > 0 {
		setting.Expr = history[len(history)-1].Expr
	}
	if setting.Expr, err = patch(setting.Expr, typed.Path, typed.value); err != nil {
		return nil, fmt.Errorf("cannot set var.%s%s: %w", typed.Variable, typed.Path, err)
	}
	return setting, nil
}

// scratchValue takes a bare word as text, which is what a user means by it.
func (r Reader) scratchValue(name, text string) (_ expr.Expr, value cty.Value, _ error) {
	parsed, diags := syntax.ParseExpression([]byte(text), "<scratch value for var."+name+">")
	if _, word := parsed.(*hclsyntax.ScopeTraversalExpr); word {
		parsed = &hclsyntax.LiteralValueExpr{Val: cty.StringVal(text), SrcRange: parsed.Range()}
	}
	if !diags.HasErrors() {
		parsed, value, diags = expr.NewRun(r.Library).Constant(parsed, nil)
	}
	if diags.HasErrors() {
		return nil, value, fmt.Errorf("%s: %s", diags[0].Summary, diags[0].Detail)
	}
	return parsed, value, nil
}

// patch copies the constructors along a path, with a new value at its end.
func patch(base expr.Expr, path address.Path, replacement expr.Expr) (expr.Expr, error) {
	if len(path) == 0 {
		return replacement, nil
	}
	step := path[0]
	if term, ok := base.(*link.Term); ok {
		base = term.Constructor()
	}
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
		newKey := &hclsyntax.LiteralValueExpr{Val: cty.StringVal(step.Text()), SrcRange: replacement.Range()}
		item := hclsyntax.ObjectConsItem{KeyExpr: newKey}
		object.Items = slices.DeleteFunc(slices.Clone(e.Items), func(old hclsyntax.ObjectConsItem) bool {
			key, ok := old.KeyExpr.(*hclsyntax.LiteralValueExpr)
			same := ok && key.Val.Type().IsPrimitiveType() && expr.Text(key.Val) == step.Text()
			if same {
				item = old
			}
			return same
		})
		var err error
		item.ValueExpr, err = patch(item.ValueExpr, path[1:], replacement)
		object.Items = append(object.Items, item)
		return &object, err
	}
	return nil, errors.New("the value is not written as a list or a map at that point; set the whole of it")
}
