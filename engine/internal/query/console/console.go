// Package console evaluates and completes the expressions that a user types.
package console

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/diagnose"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// consoleName is the file name in the ranges of a typed expression.
const consoleName = "<console>"

// Typed is an expression from the console.
type Typed struct {
	// Query can quote the expression's text.
	Query       *query.Query
	Node        trace.Node
	Value       cty.Value
	Diagnostics []model.Diagnostic
}

// Eval evaluates text at a position, which may belong to another Run.
func Eval(q *query.Query, text string, at query.Position) Typed {
	q = q.WithText(consoleName, text)
	parsed, diags := syntax.ParseExpression([]byte(text+"\n"), consoleName)
	compiler := expr.Compiler{Loop: at.Loop, Check: at.Module.CheckRef}
	typed := Typed{Query: q, Node: trace.Node{Expr: compiler.Compile(parsed), Scope: q.Run.Adopt(at.Module, at.Scope)}, Value: cty.DynamicVal}
	if diags = append(diags, compiler.Diags...); !diags.HasErrors() {
		if stop := q.Run.Guard(parsed.Range(), func() {
			value, more := q.Trace.Evaluate(typed.Node)
			q.Run.CheckSize(value, 1, parsed.Range())
			typed.Value, diags = value, more
		}); stop != nil {
			diags = hcl.Diagnostics{stop}
		}
	}
	typed.Diagnostics = diagnose.Each(q, diags)
	return typed
}
