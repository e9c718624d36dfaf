package config

import (
	"errors"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
)

var reservedNames = []string{"source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals", "provider", "_"}

func (d *decoder) variable() {
	d.Sensitive, d.Ephemeral, d.Nullable = d.flag("sensitive", false), d.flag("ephemeral", false), d.flag("nullable", true)
	d.isConst, d.Deprecated = d.flag("const", false), literalText(d.take("deprecated"))
	if d.isConst && d.Sensitive {
		d.errorf(d.Range, "Const variable cannot be sensitive", "A const variable is read at init, which keeps no secrets.")
	}
	if d.isConst && d.Ephemeral {
		d.errorf(d.Range, "Const variable cannot be ephemeral", "What init installs by a const variable outlasts the run.")
	}
	d.constraint()
	d.conditions(d.body.Blocks, "validation")
	written := d.take("default")
	d.checkNames(d.body, []string{"type", "default", "description", "sensitive", "ephemeral", "nullable", "const", "deprecated"}, "validation")
	if slices.Contains(reservedNames, d.Name) {
		d.errorf(d.Range, "Invalid variable name",
			"%q has a meaning of its own in a module call, so no variable can have that name.", d.Name)
	}
	if written == nil {
		return
	}
	compiled, value, diags := d.run.Constant(written, d.SecretRanges)
	d.compiler.Diags = append(d.compiler.Diags, diags...)
	d.Expr, d.Default = compiled, cty.DynamicVal
	for _, earlier := range d.earlierTypes {
		if ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(syntax.Bare(earlier)); !diags.HasErrors() {
			if converted, err := open.Convert(value, ty, defaults); err == nil {
				value = converted
			}
		}
	}
	switch converted, err := d.Constraint.Apply(value); {
	case err != nil:
		d.errorf(written.Range(), "Invalid default value for variable",
			"The default does not suit the type of %s: %s.", d.Key, DescribeMismatch(err, d.Sensitive))
	case converted.IsNull() && !d.Nullable:
		d.errorf(written.Range(), "Invalid default value for variable", "With nullable = false the default cannot be null.")
	default:
		d.Default = converted
	}
	_, isSuspected := secret.Mark(d.Name, d.Default)
	d.DefaultTaint, d.HasPlainDefault = (expr.Offline | expr.Secret).Narrow(d.Default), !isSuspected
}

func (d *decoder) constraint() {
	written := inForce(d.take("type"))
	if written == nil {
		return
	}
	written = syntax.Bare(written)
	d.Constraint.Expr = written
	switch hcl.ExprAsKeyword(written) {
	case "list":
		d.Constraint.Type = cty.List(cty.DynamicPseudoType)
	case "map":
		d.Constraint.Type = cty.Map(cty.DynamicPseudoType)
	default:
		if text := literalText(written); text != "" {
			d.errorf(written.Range(), "Invalid quoted type constraints", "Write the type without quotes.")
			return
		}
		ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(written)
		d.compiler.Diags = append(d.compiler.Diags, diags...)
		if diags.HasErrors() {
			d.HasSyntaxError = true
			return
		}
		d.Constraint.Type, d.Constraint.Defaults = ty, defaults
		d.Constraint.Tree = newTypeTree(written, &expr.Compiler{Mode: expr.Constant})
		d.Constraint.Tree.attach(defaults)
	}
}

// Apply fills in a value's optional attributes and converts it.
func (c Constraint) Apply(v cty.Value) (cty.Value, error) {
	return open.Convert(v, c.Type, c.Defaults)
}

// Unknown gives an unknown of the constraint's type.
func (c Constraint) Unknown() cty.Value {
	return cty.UnknownVal(c.Type.WithoutOptionalAttributesDeep())
}

// TakesText reports whether -var and TF_VAR_ values are plain text, not expressions.
func (c Constraint) TakesText() bool { return c.Expr == nil || c.Type.IsPrimitiveType() }

// DescribeMismatch words a conversion error. The keys on its path are left out
// for a secret.
func DescribeMismatch(err error, secret bool) string {
	if secret {
		return "the detail is hidden, since the value is sensitive"
	}
	return fastcty.Describe(err)
}

// MismatchPath gives the part of a value that a conversion error is about.
func MismatchPath(err error) cty.Path {
	located, _ := errors.AsType[cty.PathError](err) // any other error is about the whole
	return located.Path
}
