package explain

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// consoleName is the file name in the ranges of a typed expression.
const consoleName = "<console>"

// Position is a place in the evaluation where an expression can be typed.
type Position struct {
	Module *eval.Module
	// Loop is the innermost loop around it, and Scope binds that loop's
	// variables. Both are nil outside any loop.
	Loop  *expr.Loop
	Scope expr.Scope
}

// PositionOf gives the position inside what a target names. A loaded call's
// instance stands for the inside of its module.
func PositionOf(target Target, run *expr.Run) Position {
	switch instance := target.Instance; {
	case instance != nil && instance.Child != nil:
		return Position{Module: instance.Child}
	case instance != nil && instance.Keyed():
		return Position{target.Cell.Module, target.Cell.Loop, instance.Scope(run)}
	default:
		return Position{Module: target.Cell.Module}
	}
}

// Typed is an expression from the console.
type Typed struct {
	Node        trace.Node
	Value       cty.Value
	Diagnostics []model.Diagnostic
}

// Console evaluates text at a position, which may belong to another Run.
func (x *Explainer) Console(text string, at Position) Typed {
	x.Typed, x.snippets = map[string][]byte{consoleName: []byte(text)}, nil
	parsed, diags := syntax.ParseExpression([]byte(text+"\n"), consoleName)
	compiler := expr.Compiler{Loop: at.Loop, Check: at.Module.CheckRef}
	typed := Typed{Node: trace.Node{Expr: compiler.Compile(parsed), Scope: x.Run.Adopt(at.Module, at.Scope)}, Value: cty.DynamicVal}
	if diags = append(diags, compiler.Diags...); !diags.HasErrors() {
		if stop := x.Run.Guard(parsed.Range(), func() {
			value, more := x.Evaluate(typed.Node)
			x.Run.CheckSize(value, 1, parsed.Range())
			typed.Value, diags = value, more
		}); stop != nil {
			diags = hcl.Diagnostics{stop}
		}
	}
	for _, diag := range diags[:min(len(diags), shownOrigins)] {
		typed.Diagnostics = append(typed.Diagnostics, x.diagnostic(&eval.Problem{Diagnostic: diag, Count: 1}, true))
	}
	return typed
}
