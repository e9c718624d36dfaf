package funcs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/model/safehcl"
)

// providerFunc makes a function that is not called until its argument is
// wholly known.
func providerFunc(p function.Parameter, result cty.Type, impl func(cty.Value) (cty.Value, error)) function.Function {
	p.AllowUnknown, p.AllowDynamicType = true, true
	return newFunc(params{p}, result, func(args []cty.Value) (cty.Value, error) {
		if !args[0].IsWhollyKnown() {
			return cty.UnknownVal(result), nil
		}
		if err := checkEncode(args); err != nil {
			return cty.NilVal, err
		}
		return impl(args[0])
	})
}

func encodeExpr(v cty.Value) (cty.Value, error) {
	return stringResult(string(hclwrite.TokensForValue(v).Bytes()), nil)
}

func encodeTfvars(v cty.Value) (cty.Value, error) {
	if !ctyval.IsMap(v.Type()) {
		return cty.NilVal, errors.New("the argument must be an object with an attribute for each variable")
	}
	file := hclwrite.NewEmptyFile()
	for key, value := range v.Elements() {
		if !hclsyntax.ValidIdentifier(key.AsString()) {
			return cty.NilVal, errors.New("every attribute's name must be valid as a variable's name")
		}
		file.Body().SetAttributeValue(key.AsString(), value)
	}
	return stringResult(string(file.Bytes()), nil)
}

func decodeTfvars(v cty.Value) (cty.Value, error) {
	const filename = "<decode_tfvars>"
	src := []byte(v.AsString())
	if diags := safehcl.Check(src, filename); diags.HasErrors() {
		return cty.NilVal, fmt.Errorf("%w: %w", ErrLimit, diags)
	}
	file, diags := hclsyntax.ParseConfig(src, filename, hcl.InitialPos)
	if diags.HasErrors() {
		return cty.NilVal, diags
	}
	attrs, diags := file.Body.JustAttributes()
	if diags.HasErrors() {
		return cty.NilVal, diags
	}
	values := make(map[string]cty.Value, len(attrs))
	for name, attr := range attrs {
		if err := checkConstant(attr.Expr.(hclsyntax.Expression)); err != nil {
			return cty.NilVal, err
		}
		if values[name], diags = attr.Expr.Value(nil); diags.HasErrors() {
			return cty.NilVal, diags
		}
	}
	out := cty.ObjectVal(values)
	return out, checkParts(out, checkExponent)
}

// checkConstant bounds an expression that is evaluated out of reach of the
// evaluator's budget. Each nested for can repeat the whole of it.
func checkConstant(expr hclsyntax.Expression) (err error) {
	nodes, deepest := 0, 0
	var loops []hcl.Range                                                    // those around the last for that was visited
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics { // it gives only the visitor's errors
		nodes++
		switch node := node.(type) {
		case *hclsyntax.ForExpr:
			loops = slices.DeleteFunc(loops, func(outer hcl.Range) bool { return !outer.Overlaps(node.SrcRange) })
			loops = append(loops, node.SrcRange)
			deepest = max(deepest, len(loops))
		case *hclsyntax.LiteralValueExpr:
			err = cmp.Or(err, checkExponent(node.Val))
		}
		return nil
	})
	work := 1
	for range deepest {
		work = cappedProduct(work, nodes)
	}
	return errors.Join(err, checkNodes(work))
}
