package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/suggest"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
)

// This file reads the arguments that Terraform takes as they are written, with no variables.

// take removes an argument from a body. It gives nil if there is none.
func take(body *hclsyntax.Body, name string) expr.Expr {
	attr := body.Attributes[name]
	if attr == nil {
		return nil
	}
	delete(body.Attributes, name)
	return attr.Expr
}

// inForce gives the expression that an override file left in force. It is for
// arguments that are read as syntax and never evaluated, such as a type.
func inForce(e expr.Expr) expr.Expr {
	if override, ok := e.(*expr.Override); ok {
		return override.Expression
	}
	return e
}

// literalText gives a constant string or bool as text, or nothing.
func literalText(e hcl.Expression) string {
	if e == nil {
		return ""
	}
	value, diags := e.Value(nil)
	if diags.HasErrors() || !ctyval.IsScalar(value) || value.Type() == cty.Number {
		return ""
	}
	return expr.Text(value)
}

// boolean takes a constant from a body. One that is wrong counts as true, which hides a secret.
func (d *decoder) boolean(body *hclsyntax.Body, name string, otherwise bool) bool {
	e := take(body, name)
	if e == nil {
		return otherwise
	}
	text := literalText(e)
	if text != "true" && text != "false" {
		d.requireConstant(e)
		d.errorf(e.Range(), "Unsuitable value type", "%s must be true or false.", name)
	}
	return text != "false"
}

func (d *decoder) requireConstant(e expr.Expr) {
	constant := expr.Compiler{Mode: expr.Constant}
	constant.Compile(inForce(e))
	d.report(constant.Diags...)
}

// list gives the items of an argument that must be written in brackets. It may be nil.
func (d *decoder) list(e expr.Expr) []expr.Expr {
	list, ok := inForce(e).(*hclsyntax.TupleConsExpr)
	if ok {
		return list.Exprs
	}
	if e != nil {
		d.errorf(e.StartRange(), "Invalid expression", "This must be a list written out in brackets. It cannot be worked out.")
	}
	return nil
}

// unquote gives the name that a string spells out, as in JSON and in old versions.
func unquote(e expr.Expr) expr.Expr {
	if template, ok := e.(*hclsyntax.TemplateExpr); ok && template.IsStringLiteral() {
		e = syntax.JSONString{LiteralValueExpr: &hclsyntax.LiteralValueExpr{Val: cty.StringVal(literalText(e)), SrcRange: e.Range()}}
	}
	return syntax.Bare(e)
}

// traversal reads a name with literal steps. It gives nil for anything else.
func (d *decoder) traversal(e expr.Expr) hcl.Traversal {
	steps, diags := hcl.AbsTraversalForExpr(unquote(e))
	if diags.HasErrors() {
		d.errorf(e.Range(), "Invalid expression", "This must be a name, with only attributes and constant keys after it.")
		return nil
	}
	return steps
}

func pathOf(steps hcl.Traversal) address.Path {
	return address.FromTraversal(steps).Under(address.Step{Kind: address.Attr, Name: steps.RootName()})
}

// checkNames reports the arguments and blocks of a body that are not among those given.
func (d *decoder) checkNames(body *hclsyntax.Body, arguments []string, blocks ...string) {
	known := slices.Concat(arguments, blocks)
	for _, attr := range syntax.Attributes(body) {
		if !slices.Contains(arguments, attr.Name) {
			d.report(unknownName(attr.NameRange, "argument", attr.Name, known))
		}
	}
	for _, block := range body.Blocks {
		if !slices.Contains(blocks, block.Type) {
			d.report(unknownName(block.TypeRange, "block type", block.Type, known))
		}
	}
}

// unknownName is an error for a name that is misspelt or misused, and a note for
// any other, which may be from a newer Terraform.
func unknownName(at hcl.Range, what, name string, known []string) *hcl.Diagnostic {
	diag := syntax.Errorf(at, "Unsupported "+what, "There is no %s named %q here.", what, name)
	switch meant := suggest.Typo(name, known); {
	case slices.Contains(known, name):
		diag.Detail += " An argument is written with an =, and a block without one."
	case meant != "":
		diag.Detail += " Did you mean " + meant + "?"
	default:
		diag.Severity = hcl.DiagWarning
		diag.Detail += " It may be from a newer Terraform or OpenTofu, and is passed over."
		return diag
	}
	if syntax.IsJSON(at.Filename) {
		diag.Summary = "Extraneous JSON object property"
	}
	return diag
}
