package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
)

// TypeTree says where the optional attributes of a type are written. It is nil
// for a type that has none.
type TypeTree struct {
	// Optional is the optional(...) around this attribute, if there is one.
	Optional *hcl.Range
	// Default is its second argument.
	Default expr.Expr

	parts   map[string]*TypeTree
	element *TypeTree
	// defaults are those within this type.
	defaults *typeexpr.Defaults
}

// Part gives the tree of the type one step in.
func (t *TypeTree) Part(step address.Step) *TypeTree {
	switch {
	case t == nil:
		return nil
	case t.element != nil:
		return t.element
	default:
		return t.parts[step.Text()]
	}
}

// Complete fills in the defaults of a value of this type.
func (t *TypeTree) Complete(v cty.Value) cty.Value {
	if t.defaults == nil {
		return v
	}
	return t.defaults.Apply(v)
}

func (t *TypeTree) attach(defaults *typeexpr.Defaults) {
	if t == nil || defaults == nil {
		return
	}
	t.defaults = defaults
	t.element.attach(defaults.Children[""])
	for name, part := range t.parts {
		part.attach(defaults.Children[name])
	}
}

// newTypeTree reads a type expression that is known to be valid.
func newTypeTree(e expr.Expr, compiler *expr.Compiler) *TypeTree {
	call, ok := e.(*hclsyntax.FunctionCallExpr)
	if !ok || len(call.Args) == 0 {
		return nil
	}
	tree := &TypeTree{parts: map[string]*TypeTree{}}
	switch inner := call.Args[0].(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range inner.Items {
			tree.parts[hcl.ExprAsKeyword(item.KeyExpr)] = newTypeTree(item.ValueExpr, compiler)
		}
	case *hclsyntax.TupleConsExpr:
		for i, item := range inner.Exprs {
			tree.parts[address.At(i).Text()] = newTypeTree(item, compiler)
		}
	default:
		tree.element = newTypeTree(inner, compiler)
		if call.Name != "optional" {
			break
		}
		if tree = tree.element; tree == nil {
			tree = &TypeTree{}
		}
		tree.Optional = call.Range().Ptr()
		if len(call.Args) > 1 {
			tree.Default = compiler.Compile(call.Args[1])
		}
	}
	return tree
}

// Optionals lists the optional attributes, at any depth.
func (t *TypeTree) Optionals() (all []*TypeTree) {
	if t == nil {
		return nil
	}
	if t.Optional != nil {
		all = append(all, t)
	}
	for _, part := range t.parts {
		all = append(all, part.Optionals()...)
	}
	return append(all, t.element.Optionals()...)
}

// HasBareOptional reports whether the type has an optional() with no default,
// which gives a null where the attribute is left out.
func (t *TypeTree) HasBareOptional() bool {
	if t == nil {
		return false
	}
	for _, part := range t.parts {
		if part.HasBareOptional() {
			return true
		}
	}
	return t.Optional != nil && t.Default == nil || t.element.HasBareOptional()
}
