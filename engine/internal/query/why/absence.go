package why

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/unknowns"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// shownReasons bounds the operands named in one sentence.
const shownReasons = 4

var noInstances = map[model.Repetition]string{model.Count: "0", model.ForEach: "empty", model.Enabled: "false"}

// Absence says why a resource or a call has no instance.
func Absence(q *query.Query, cell *eval.Cell) *model.Absence {
	absence := &model.Absence{Address: cell.Address(), Place: syntax.PlaceOf(cell.Range)}
	if cell.State == model.Failed || cell.Repeat == nil {
		absence.Text = "an error keeps it from being expanded"
		for _, problem := range q.Result.Problems {
			if problem.Cell == cell && problem.Subject != nil {
				absence.Text, absence.Place = absence.Text+": "+problem.Summary, syntax.PlaceOf(*problem.Subject)
				break
			}
		}
		return absence
	}
	absence.Place = syntax.PlaceOf(cell.Repeat.Range())
	repeat := q.Trace.In(cell.Module, cell.Repeat)
	if cell.State == model.Waiting {
		describeWait(q, absence, cell, repeat)
		return absence
	}
	absence.Text = string(cell.Repetition) + " is " + noInstances[cell.Repetition]
	var clauses []string
	deciders := deciders(q, repeat, nil)
	for _, n := range deciders[:min(len(deciders), shownReasons)] {
		value, name := q.Trace.Value(n), q.Show.Snippet(n.Expr.Range())
		path := address.Path{{Kind: address.Shape}}
		if address.IsLeaf(value) {
			path = nil
		}
		absence.Reasons = append(absence.Reasons, Provenance(q, name, value, path, q.NodeTraceFunc(n)))
		if _, literal := expr.Unwrap(n.Expr).(*hclsyntax.LiteralValueExpr); !literal {
			clauses = append(clauses, name+" is "+q.Show.Brief(value))
		}
	}
	if len(clauses) > 0 {
		absence.Text += " because " + strings.Join(clauses, " and ")
	}
	return absence
}

// deciders finds the operands that made an expression false, 0 or empty, looking
// through the locals and module inputs that only combine others.
func deciders(q *query.Query, n trace.Node, found []trace.Node) []trace.Node {
	q.Run.Spend(1)
	if len(found) > shownReasons {
		return found
	}
	switch e := expr.Unwrap(n.Expr).(type) {
	case *expr.Conditional:
		taken := q.Trace.Operands(n)[0].Node
		if len(expr.OuterRefs(taken.Expr)) == 0 {
			return deciders(q, n.With(e.Condition), found)
		}
		return deciders(q, taken, found)
	case *hclsyntax.UnaryOpExpr:
		return deciders(q, n.With(e.Val), found)
	case *expr.Binary:
		return decidingOperands(q, n, e, found)
	case *expr.Call:
		if len(e.Args) == 1 && e.Traits.Has(funcs.EmptyWithArgument) {
			return deciders(q, n.With(e.Args[0]), found)
		}
	case *expr.For:
		if loop := q.Trace.Loop(n.With(e), e); len(loop.Iterations) == 0 {
			return deciders(q, n.With(e.CollExpr), found)
		} else if e.CondExpr != nil && len(expr.LoopRefs(e.CondExpr)) == 0 {
			return deciders(q, n.With(e.CondExpr), found)
		}
	case *expr.Ref:
		if definition, ok := definitionOf(q, n, e); ok {
			return deciders(q, definition, found)
		}
	}
	text := q.Show.Snippet(n.Expr.Range())
	if slices.ContainsFunc(found, func(other trace.Node) bool { return q.Show.Snippet(other.Expr.Range()) == text }) {
		return found
	}
	return append(found, n)
}

func decidingOperands(q *query.Query, n trace.Node, e *expr.Binary, found []trace.Node) []trace.Node {
	if e.Op != hclsyntax.OpLogicalAnd && e.Op != hclsyntax.OpLogicalOr {
		if len(expr.OuterRefs(e.RHS)) == 0 && neverEqual(q, n) == "" {
			return deciders(q, n.With(e.LHS), found)
		}
		return append(found, n)
	}
	for _, operand := range q.Trace.Operands(n) {
		if operand.Use == trace.Taken {
			found = deciders(q, operand.Node, found)
		}
	}
	return found
}

// definitionOf gives the expression of a local or of a module input, if it says more
// than the name does.
func definitionOf(q *query.Query, n trace.Node, ref *expr.Ref) (trace.Node, bool) {
	if ref.Kind != expr.RefDeclared || len(ref.Rest) > 0 || n.Module().Target(ref) == nil {
		return n, false
	}
	cell := n.Module().Cell(ref.Name)
	isInput := cell.Kind == model.BlockVariable && cell.Origin == eval.FromCaller
	if cell.Kind != model.BlockLocal && !isInput || cell.State != model.Evaluated || cell.Value.IsMarked() {
		return n, false
	}
	definition, _ := q.Definition(cell) // an evaluated cell has one
	switch expr.Unwrap(definition.Expr).(type) {
	case *expr.Binary, *expr.Conditional, *expr.Ref, *expr.For, *hclsyntax.UnaryOpExpr:
		return definition, len(expr.OuterRefs(definition.Expr)) > 0
	}
	return n, false
}

func describeWait(q *query.Query, absence *model.Absence, cell *eval.Cell, repeat trace.Node) {
	var names []string
	for _, hole := range q.Holes(cell) {
		if name := hole.Name + " (" + hole.Note + ")"; len(names) < shownReasons && !slices.Contains(names, name) {
			names = append(names, strings.TrimSpace(name))
		}
		if assume := unknowns.Assumption(hole); assume != "" && !slices.Contains(absence.Assume, assume) {
			absence.Assume = append(absence.Assume, assume)
		}
	}
	absence.Text = string(cell.Repetition) + " cannot be expanded yet"
	if len(names) > 0 {
		absence.Text += ": it waits for " + strings.Join(names, ", ")
	}
	reason := Provenance(q, q.Show.Snippet(repeat.Expr.Range()), cty.DynamicVal, nil, q.TraceFunc(query.Target{Cell: cell}))
	if !cell.Value.IsKnown() && !cell.Value.IsMarked() {
		reason.Partial = Partial(q, nil, q.NodeTraceFunc(repeat))
	}
	absence.Reasons = []model.Provenance{reason}
}
