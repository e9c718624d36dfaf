package explain

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/secrets"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// The stepper and the templates show values from the inside of expressions. A
// secret has no mark there if it gets one only further out, so they ask here.

// Masks reports whether a value as a whole must not be shown.
func (x *Explainer) Masks(v cty.Value) bool { return !x.Reveal && v.IsMarked() }

// Conceals reports whether a scope binds parts of a secret without their marks.
func (x *Explainer) Conceals(scope expr.Scope) bool {
	if x.Reveal || expr.InSecret(scope) {
		return !x.Reveal
	}
	frame := expr.FrameOf(scope)
	return frame.Caller != nil && (x.Conceals(frame.CallerScope) ||
		slices.ContainsFunc(frame.Caller.Args, func(arg expr.Expr) bool { return x.Value(trace.Node{Expr: arg, Scope: frame.CallerScope}).IsMarked() }))
}

// MasksVisit reports whether a walk has come to a secret, or to a part of one.
func (x *Explainer) MasksVisit(v trace.Visit) bool {
	if x.Reveal || v.Cell != nil {
		return !x.Reveal && secrets.IsSecret(v.Cell.Decl)
	}
	part, _ := address.Follow(x.Value(v.Node), v.Path) // a part that is not there has no marks
	return part.IsMarked() || x.Conceals(v.Node.Scope)
}

// Seals reports whether an argument makes a secret of what it is given. The
// instance is nil for an argument of a nested block.
func (x *Explainer) Seals(instance *eval.Instance, argument *expr.Argument) bool {
	switch {
	case x.Reveal:
		return false
	case instance != nil && instance.Child != nil:
		return secrets.IsSecret(instance.Child.Decl("var." + argument.Name))
	}
	return argument.Schema != nil && (argument.Schema.Sensitive || argument.Schema.WriteOnly)
}

// Failure gives the first error that was met in a scope, or nil.
func (x *Explainer) Failure(diags hcl.Diagnostics, scope expr.Scope) *model.Diagnostic {
	at := slices.IndexFunc(diags, func(d *hcl.Diagnostic) bool { return d.Severity == hcl.DiagError })
	if at < 0 {
		return nil
	}
	d := x.diagnostic(&eval.Problem{Diagnostic: diags[at], Count: 1}, false)
	if x.Conceals(scope) {
		d.Detail = hiddenDetail
	}
	return &d
}

// Taken lists the operands of a node that are evaluated in its own scope and
// count toward its value: of a conditional or a try, only the one that is chosen.
func (x *Explainer) Taken(n trace.Node) []expr.Expr {
	switch e := expr.Unwrap(n.Expr).(type) {
	case *expr.For:
		return []expr.Expr{e.CollExpr}
	case *expr.Splat:
		return []expr.Expr{e.Source}
	case *expr.Conditional:
		switch truth, known := x.Truth(n.With(e.Condition)); {
		case x.Masks(x.Value(n.With(e.Condition))):
			return nil
		case known && truth:
			return []expr.Expr{e.TrueResult, e.Condition}
		case known:
			return []expr.Expr{e.FalseResult, e.Condition}
		}
	case *expr.Call:
		for _, arg := range e.Args {
			if e.Function != "try" {
				break
			}
			if _, diags := x.Evaluate(n.With(arg)); !diags.HasErrors() {
				return []expr.Expr{arg}
			}
		}
	}
	return expr.Children(expr.Unwrap(n.Expr))
}

// Definition gives the expression of a local or an output, or the one that set
// a variable. It gives false if there is none that can be evaluated.
func (x *Explainer) Definition(cell *eval.Cell) (trace.Node, bool) {
	switch {
	case cell.HasSyntaxError || x.Result.Config.InCycle(cell.Module.Tree, cell.Decl):
		return trace.Node{}, false
	case cell.Kind == model.BlockVariable:
		return x.Given(cell)
	}
	return x.In(cell.Module, cell.Expr), cell.Expr != nil
}
