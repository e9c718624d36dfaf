package explain

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// shownReasons bounds the operands named in one sentence.
const shownReasons = 4

// WhyNot says why a resource or a call has no instance.
func (x *Explainer) WhyNot(cell *eval.Cell) *model.Absence {
	absence := &model.Absence{Address: cell.Address(), Place: syntax.PlaceOf(cell.Range)}
	if cell.State == model.Failed || cell.Repeat == nil {
		absence.Text = "an error keeps it from being expanded"
		for _, problem := range x.Result.Problems {
			if problem.Cell == cell && problem.Subject != nil {
				absence.Text, absence.Place = absence.Text+": "+problem.Summary, syntax.PlaceOf(*problem.Subject)
				break
			}
		}
		return absence
	}
	absence.Place = syntax.PlaceOf(cell.Repeat.Range())
	repeat := x.In(cell.Module, cell.Repeat)
	if cell.State == model.Waiting {
		x.waitsFor(absence, cell, repeat)
		return absence
	}
	absence.Text = string(cell.Repetition) + map[model.Repetition]string{model.Count: " is 0", model.ForEach: " is empty", model.Enabled: " is false"}[cell.Repetition]
	var clauses []string
	deciders := x.deciders(repeat, nil)
	for _, n := range deciders[:min(len(deciders), shownReasons)] {
		value, name := x.Value(n), x.Snippet(n.Expr.Range())
		path := address.Path{{Kind: address.Shape}}
		if address.IsLeaf(value) {
			path = nil
		}
		absence.Reasons = append(absence.Reasons, x.Provenance(name, value, path, x.NodeAsker(n)))
		if _, literal := expr.Unwrap(n.Expr).(*hclsyntax.LiteralValueExpr); !literal {
			clauses = append(clauses, name+" is "+x.Brief(value))
		}
	}
	if len(clauses) > 0 {
		absence.Text += " because " + strings.Join(clauses, " and ")
	}
	return absence
}

// deciders finds the operands that made an expression false, 0 or empty, looking
// through the locals and module inputs that only combine others.
func (x *Explainer) deciders(n trace.Node, found []trace.Node) []trace.Node {
	x.Run.Spend(1)
	if len(found) > shownReasons {
		return found
	}
	switch e := expr.Unwrap(n.Expr).(type) {
	case *expr.Conditional:
		taken := e.FalseResult
		if truth, _ := x.Truth(n.With(e.Condition)); truth {
			taken = e.TrueResult
		}
		if len(expr.OuterRefs(taken)) == 0 {
			return x.deciders(n.With(e.Condition), found)
		}
		return x.deciders(n.With(taken), found)
	case *hclsyntax.UnaryOpExpr:
		return x.deciders(n.With(e.Val), found)
	case *expr.Binary:
		return x.decidingOperands(n, e, found)
	case *expr.Call:
		if len(e.Args) == 1 && slices.Contains([]string{"length", "toset", "tolist", "tomap", "keys", "nonsensitive"}, e.Function) {
			return x.deciders(n.With(e.Args[0]), found)
		}
	case *expr.For:
		if loop := x.Loop(n.With(e), e); len(loop.Iterations) == 0 {
			return x.deciders(n.With(e.CollExpr), found)
		} else if e.CondExpr != nil && len(expr.LoopRefs(e.CondExpr)) == 0 {
			return x.deciders(n.With(e.CondExpr), found)
		}
	case *expr.Ref:
		if behind, ok := x.behind(n, e); ok {
			return x.deciders(behind, found)
		}
	}
	if slices.ContainsFunc(found, func(other trace.Node) bool { return x.Snippet(other.Expr.Range()) == x.Snippet(n.Expr.Range()) }) {
		return found
	}
	return append(found, n)
}

func (x *Explainer) decidingOperands(n trace.Node, e *expr.Binary, found []trace.Node) []trace.Node {
	left, right := n.With(e.LHS), n.With(e.RHS)
	if e.Op != hclsyntax.OpLogicalAnd && e.Op != hclsyntax.OpLogicalOr {
		if len(expr.OuterRefs(e.RHS)) == 0 {
			return x.deciders(left, found)
		}
		return append(found, n)
	}
	result, _ := x.Truth(n)
	settlesAlone := result == (e.Op == hclsyntax.OpLogicalOr)
	for _, operand := range []trace.Node{left, right} {
		if truth, known := x.Truth(operand); known && truth == result {
			if found = x.deciders(operand, found); settlesAlone {
				break
			}
		}
	}
	return found
}

// behind gives the expression of a local or of a module input, if it says more
// than the name does.
func (x *Explainer) behind(n trace.Node, ref *expr.Ref) (trace.Node, bool) {
	if ref.Kind != expr.RefDeclared || len(ref.Rest) > 0 || n.Module().Target(ref) == nil {
		return n, false
	}
	cell := n.Module().Cell(ref.Name)
	behind := x.In(cell.Module, cell.Expr)
	if cell.Kind == model.BlockVariable && cell.Origin == eval.FromCaller {
		behind, _ = x.Given(cell)
	} else if cell.Kind != model.BlockLocal {
		return n, false
	}
	if cell.State != model.Evaluated || cell.Value.IsMarked() || len(expr.OuterRefs(behind.Expr)) == 0 {
		return n, false
	}
	switch expr.Unwrap(behind.Expr).(type) {
	case *expr.Binary, *expr.Conditional, *expr.Ref, *expr.For, *hclsyntax.UnaryOpExpr:
		return behind, true
	}
	return n, false
}

// Holes lists what a waiting block's repetition waits for.
func (x *Explainer) Holes(cell *eval.Cell) []trace.Source {
	return x.Cell(cell, nil, trace.Query{HolesOnly: true}).Origins
}

func (x *Explainer) waitsFor(absence *model.Absence, cell *eval.Cell, repeat trace.Node) {
	var names []string
	for _, hole := range x.Holes(cell) {
		if name := hole.Name + " (" + hole.Note + ")"; len(names) < shownReasons && !slices.Contains(names, name) {
			names = append(names, strings.TrimSpace(name))
		}
		if assume := assumptionFor(hole); assume != "" && !slices.Contains(absence.Assume, assume) {
			absence.Assume = append(absence.Assume, assume)
		}
	}
	absence.Text = string(cell.Repetition) + " cannot be expanded yet"
	if len(names) > 0 {
		absence.Text += ": it waits for " + strings.Join(names, ", ")
	}
	ask := func(path address.Path, query trace.Query) *trace.Trail { return x.Cell(cell, path, query) }
	reason := x.Provenance(x.Snippet(repeat.Expr.Range()), cty.DynamicVal, nil, ask)
	if !cell.Value.IsKnown() && !cell.Value.IsMarked() {
		reason.Partial = x.Partial(nil, x.NodeAsker(repeat))
	}
	absence.Reasons = []model.Provenance{reason}
}
