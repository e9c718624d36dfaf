// Package query holds what every question about an evaluation needs. Each
// question is a package below it, made of functions over a Query.
package query

import (
	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Query is for one goroutine at a time, inside Run.Do.
type Query struct {
	Result *eval.Result
	Run    *expr.Run
	// Trace gives values with their secrets, so only what Show makes of them goes in an answer.
	Trace *trace.Tracer
	Show  *redact.Redactor
}

// New makes a Query. It calls secrets only if source text is shown.
func New(t *trace.Tracer, policy redact.Policy, secrets func() *redact.Ranges) *Query {
	return &Query{t.Result, t.Run, t, redact.New(t, policy, secrets)}
}

// WithText gives a Query that can also quote text that is in no file, by the name in its ranges.
func (q *Query) WithText(name, text string) *Query {
	return &Query{q.Result, q.Run, q.Trace, q.Show.WithText(name, text)}
}

// EachResult visits what a configuration comes to: each resource instance, each
// instance of a call that is not loaded, and each root output.
func (q *Query) EachResult(visit func(Target)) {
	q.EachCell(func(cell *eval.Cell) {
		if cell.Kind == model.BlockOutput && cell.Module.Instance == nil {
			visit(Target{Cell: cell, Value: cell.Value})
		}
		for _, instance := range cell.Instances {
			if instance.Child == nil {
				q.isolated(cell, func() { visit(Whole(instance)) })
			}
		}
	})
}

// EachCell visits every declaration of every module instance.
func (q *Query) EachCell(visit func(*eval.Cell)) {
	for _, module := range q.Result.Modules {
		for i := range module.Cells {
			cell := &module.Cells[i]
			q.isolated(cell, func() { visit(cell) })
		}
	}
}

// isolated skips a value whose visit passes a limit, so that the others are still
// visited. Once the budget of the whole question is spent, the question fails.
func (q *Query) isolated(cell *eval.Cell, visit func()) {
	if q.Run.Limited(cell.Range, visit) != nil {
		q.Run.Spend(0)
	}
}

// TraceFunc traces a part of one value.
type TraceFunc func(address.Path, trace.Query) *trace.Trail

// TraceFunc gives the way to trace the parts of a target's whole value.
func (q *Query) TraceFunc(target Target) TraceFunc {
	return func(path address.Path, want trace.Query) *trace.Trail {
		switch {
		case target.Instance == nil:
		case !target.Unwritten:
			return q.Trace.Written(target.Instance, path, want)
		case target.Instance.Keyed():
			path = path.Under(address.FromKey(target.Instance.Key))
		}
		return q.Trace.Cell(target.Cell, path, want)
	}
}

// NodeTraceFunc gives the way to trace the parts of an expression's value.
func (q *Query) NodeTraceFunc(n trace.Node) TraceFunc {
	return func(path address.Path, want trace.Query) *trace.Trail { return q.Trace.Node(n, path, want) }
}

// Holes lists the unknowns that keep a block's count or for_each from being expanded.
func (q *Query) Holes(cell *eval.Cell) []trace.Source {
	return q.Trace.Cell(cell, nil, trace.Query{HolesOnly: true}).Origins
}

// Definition gives the expression of a local or an output, or the one that set
// a variable. It gives false if there is none that can be evaluated.
func (q *Query) Definition(cell *eval.Cell) (trace.Node, bool) {
	switch {
	case cell.HasSyntaxError || q.Result.Config.InCycle(cell.Module.Tree, cell.Decl):
		return trace.Node{}, false
	case cell.Kind == model.BlockVariable:
		return q.Trace.Given(cell)
	}
	return q.Trace.In(cell.Module, cell.Expr), cell.Expr != nil
}
