package config

import (
	"context"
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/model"
)

// constants reads the variables and locals that a module's source is built
// from, before there is any instance. Everything else is unknown.
type constants struct {
	tree   *Tree
	values map[string]cty.Value
	run    *expr.Run
	read   map[*Decl]cty.Value
}

// source gives a call's source, or nothing if it cannot be worked out.
func (l *loader) source(parent *Tree, call *Decl) string {
	if call.SourceExpr == nil {
		return call.Source
	}
	return l.constantText(parent, call.SourceExpr)
}

// constantText gives a call's source or version, which may be nil, or nothing if it cannot be worked out.
func (l *loader) constantText(parent *Tree, e expr.Expr) (text string) {
	if _, isLiteral := e.(*hclsyntax.LiteralValueExpr); isLiteral || e == nil {
		return literalText(e)
	}
	l.config.HasComputedSource = true
	host := &constants{parent, l.values, expr.NewRun(l.Library), map[*Decl]cty.Value{}}
	err := host.run.Do(context.Background(), func() {
		value := host.evaluate(e)
		if value.Type() == cty.String && !value.IsMarked() && value.IsKnown() && !value.IsNull() {
			text = value.AsString()
		}
	})
	if _, isBug := errors.AsType[*bug.Error](err); isBug { // a limit is met again, and reported, when the call is evaluated
		panic(err)
	}
	return text
}

func (c *constants) evaluate(e expr.Expr) cty.Value {
	value, _ := e.Value(c.run.Scope(c)) // an error leaves an unknown
	return value
}

func (c *constants) Taint(*expr.Ref) expr.Taint { return expr.Offline | expr.Secret }

func (c *constants) HasProvider(string) bool { return false }

func (c *constants) Read(ref *expr.Ref) (cty.Value, hcl.Traversal, hcl.Diagnostics) {
	decl := c.tree.Target(ref)
	if decl == nil || decl.HasSyntaxError || decl.Sensitive {
		return cty.DynamicVal, nil, nil
	}
	if _, ok := c.read[decl]; !ok {
		c.read[decl] = cty.DynamicVal // a cycle ends here
		switch decl.Kind {
		case model.BlockLocal:
			c.read[decl] = c.evaluate(decl.Expr)
		case model.BlockVariable:
			c.read[decl] = c.variable(decl)
		}
	}
	return c.read[decl], ref.Rest, nil
}

func (c *constants) variable(decl *Decl) cty.Value {
	given, set := c.values[decl.Name]
	if c.tree.Parent != nil {
		argument := c.tree.Call.Body.Argument(decl.Name)
		set = argument != nil
		if set {
			given = (&constants{c.tree.Parent, c.values, c.run, map[*Decl]cty.Value{}}).evaluate(argument.Expr)
		}
	}
	if !set && decl.Expr != nil {
		return decl.Default
	}
	if !set {
		return cty.DynamicVal
	}
	if value, err := decl.Constraint.Apply(given); err == nil {
		return value
	}
	return cty.DynamicVal
}
