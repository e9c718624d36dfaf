package config

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/model"
)

// constants reads the variables and locals that a module's source is built
// from, before there is any instance. Everything else is unknown.
type constants struct {
	*loader
	tree *Tree
	run  *expr.Run
	read map[*Decl]cty.Value
	// onlyConst leaves unknown the variables that are not declared const, as Terraform does.
	onlyConst bool
}

// resolve works out a call's source and version, and reports one that Terraform cannot.
func (l *loader) resolve(tree *Tree) {
	tree.Source = cmp.Or(tree.Call.Source, l.constantText(tree.Parent, tree.Call.SourceExpr, "source"))
	tree.Version = l.constantText(tree.Parent, tree.Call.VersionExpr, "version")
}

// constantText gives nothing for an argument that is nil or cannot be worked out.
func (l *loader) constantText(parent *Tree, e expr.Expr, argument string) string {
	if _, isLiteral := e.(*hclsyntax.LiteralValueExpr); isLiteral || e == nil {
		return literalText(e)
	}
	l.config.HasComputedSource = true
	refs := expr.OuterRefs(e)
	switch {
	case l.Library.Tofu:
	case slices.ContainsFunc(refs, func(ref *expr.Ref) bool { return !isConstantName(ref.Name) }):
		l.errorf(e.Range(), "Invalid module "+argument, "A module's %s can be built only from const variables and from locals.", argument)
	case !l.constant(parent, e, true).IsKnown():
		if value := l.constant(parent, e, false); value.IsKnown() || slices.ContainsFunc(refs, parent.isPlainVariable) {
			l.errorf(e.Range(), "Unknown module "+argument,
				"Terraform needs a module's %s at init, when it knows only the variables that have const = true.", argument)
		}
	}
	if value := l.constant(parent, e, false); value.Type() == cty.String && !value.IsMarked() && ctyval.HasValue(value) {
		return value.AsString()
	}
	return ""
}

func isConstantName(name string) bool {
	root, _, _ := strings.Cut(name, ".")
	return root == "var" || root == "local" || root == "path"
}

func (m *Module) isPlainVariable(ref *expr.Ref) bool {
	decl := m.Target(ref)
	return decl != nil && decl.Kind == model.BlockVariable && !decl.isConst && !decl.HasSyntaxError
}

func (l *loader) constant(tree *Tree, e expr.Expr, onlyConst bool) cty.Value {
	host, value := &constants{l, tree, expr.NewRun(l.Library), map[*Decl]cty.Value{}, onlyConst}, cty.DynamicVal
	err := host.run.Do(context.Background(), func() { value = host.evaluate(e) })
	if bug.Is(err) { // a limit is met again, and reported, when the call is evaluated
		panic(err)
	}
	return value
}

func (c *constants) evaluate(e expr.Expr) cty.Value {
	value, _ := e.Value(c.run.Scope(c)) // an error leaves an unknown
	return value
}

func (c *constants) Taint(*expr.Ref) expr.Taint { return expr.Offline | expr.Secret }

func (c *constants) HasProvider(string) bool { return false }

func (c *constants) MeetsGuess(*expr.Call) bool { return false }

func (c *constants) Read(ref *expr.Ref) (cty.Value, hcl.Traversal, hcl.Diagnostics) {
	switch ref.Name {
	case "path.module":
		return cty.StringVal(c.tree.PathModule()), ref.Rest, nil
	case "path.root":
		return cty.StringVal("."), ref.Rest, nil
	case "terraform.workspace", "tofu.workspace":
		return WorkspaceValue(c.Workspace), ref.Rest, nil
	}
	decl := c.tree.Target(ref)
	if decl == nil || decl.HasSyntaxError || decl.Sensitive || c.onlyConst && c.tree.isPlainVariable(ref) {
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
			given = (&constants{c.loader, c.tree.Parent, c.run, map[*Decl]cty.Value{}, c.onlyConst}).evaluate(argument.Expr)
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

// WorkspaceValue gives terraform.workspace.
func WorkspaceValue(name string) cty.Value {
	if name == model.UnknownWorkspace {
		return cty.UnknownVal(cty.String).RefineNotNull()
	}
	return cty.StringVal(cmp.Or(name, "default"))
}
