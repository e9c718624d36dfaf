package findings

import (
	"cmp"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// occurrence is an expression in one of the scopes that it is evaluated in.
type occurrence struct {
	trace.Node
	// root is the whole expression that holds it.
	root config.Site
	// block is the address of the instance or nested block that holds it.
	block string
}

// inspector is one call of Pass.Inspect.
type inspector struct {
	pass  *Pass
	match func(expr.Expr) bool
	visit func(*Pass, occurrence)
}

// matches is the inspectors that match an expression.
type matches struct {
	inspectors []inspector
	// within is set if any matches the expression or a part of it.
	within bool
}

func (c *check) matchesOf(e expr.Expr) matches {
	found, known := c.matches[e]
	if known || e == nil {
		return found
	}
	for _, i := range c.inspectors {
		if i.match(e) {
			found.inspectors = append(found.inspectors, i)
		}
	}
	children := expr.Children(e)
	found.within = len(found.inspectors) > 0 || isTemplateFile(e) ||
		slices.ContainsFunc(children, func(child expr.Expr) bool { return c.matchesOf(child).within })
	if found.within || len(children) > 0 { // most nodes are plain leaves, which cost less to match again than to keep
		c.matches[e] = found
	}
	return found
}

func isTemplateFile(e expr.Expr) bool {
	return callOf(e, funcs.Renders) != nil && functionOf(e).Has(funcs.ReadsFile)
}

// walk shows the inspectors all that the evaluation went through.
func (c *check) walk(q *query.Query) {
	forward := trace.Forward[occurrence]{
		Follow: trace.Evaluated | trace.Failed | trace.Rendered, Seen: map[trace.Node]bool{}, Visit: c.visit,
		Wanted: func(e expr.Expr) bool { return c.matchesOf(e).within },
	}
	var module *config.Module
	var isInspected []bool
	q.EachCell(func(cell *eval.Cell) {
		if module != cell.Module.Module {
			module = cell.Module.Module
			isInspected = config.Kept(module, c.inspecting, func() []bool { return c.inspectedIn(module) })
		}
		if !isInspected[cell.Index] || cell.HasEvalError && !cell.Value.IsKnown() {
			return
		}
		at := occurrence{root: config.Site{Tree: cell.Module.Tree}}
		forward.Walk(q.Trace, q.Trace.In(cell.Module, cell.Expr), at)
		forward.Walk(q.Trace, q.Trace.In(cell.Module, cell.Repeat), at)
		if len(cell.Instances) > 0 && cell.Body != nil && forward.Wanted(cell.Body) {
			for _, instance := range cell.Instances {
				at.block = instance.Address
				forward.Walk(q.Trace, trace.Node{Expr: cell.Body, Scope: q.Trace.Scope(instance)}, at)
			}
		}
	})
}

// inspectedIn tells for each declaration whether any inspector matches a part of it.
func (c *check) inspectedIn(module *config.Module) []bool {
	isInspected := make([]bool, len(module.Decls))
	for i, decl := range module.Decls {
		isInspected[i] = decl.Kind != model.BlockVariable && slices.ContainsFunc(decl.Expressions(), func(e expr.Expr) bool { return c.matchesOf(e).within })
	}
	return isInspected
}

func (c *check) visit(part trace.Part, at occurrence) (occurrence, bool) {
	// Only a file has lines to report, and templates that call templates may never end.
	if part.Use == trace.Rendered && (!isTemplateFile(part.Parent.Expr) || expr.FrameOf(part.Parent.Scope).Caller != nil) {
		return at, false
	}
	at.Node = part.Node
	if part.Block != nil {
		at.block += part.Path.String()
	}
	if _, isBody := at.Expr.(*expr.Body); !isBody || part.Block != nil { // a resource's own body is no root, but its parts are
		at.root.Expr = cmp.Or(at.root.Expr, at.Expr)
	}
	for _, i := range c.matchesOf(at.Expr).inspectors {
		if !i.pass.Show.Sealed() || expr.FrameOf(at.Scope).Taint(at.Expr)&expr.Secret == 0 { // a finding could confirm a guess
			i.visit(i.pass, at)
		}
	}
	return at, true
}
