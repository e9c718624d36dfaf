package why

import (
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// findConditions lists the tests of the conditionals and for expressions that a leaf passes through.
func findConditions(q *query.Query, path address.Path, ask query.TraceFunc) (found []trace.Node) {
	tests := map[expr.Expr]bool{}
	ask(path, trace.Query{SelectedBy: true, Observe: func(v trace.Visit) bool {
		if v.Role == trace.Selects {
			if v.Node.Expr != nil && tests[v.Node.Expr] && !q.Show.MasksVisit(v) {
				found = append(found, v.Node)
			}
			return false
		}
		switch e := expr.Unwrap(v.Node.Expr).(type) {
		case *expr.Conditional:
			tests[e.Condition] = true
		case *expr.For:
			tests[e.CondExpr] = true
		}
		return !q.Show.MasksVisit(v)
	}})
	return found
}

// shownConditions bounds those of one leaf, each of which is traced.
const shownConditions = 12

// conditionSteps gives each condition once, with the place of the input that decides it.
func conditionSteps(q *query.Query, conditions []trace.Node) (shown []model.Step) {
	for _, n := range conditions {
		at := n.Expr.Range()
		step := model.Step{
			Kind: model.StepVia, Text: q.Show.Snippet(at), Note: q.Show.Brief(q.Trace.Value(n)), Place: syntax.PlaceOf(at), Layer: model.NoLayer,
		}
		if len(shown) == shownConditions || slices.ContainsFunc(shown, func(s model.Step) bool { return s.Text == step.Text && s.Note == step.Note }) {
			continue
		}
		sources := q.Trace.Node(n, nil, trace.Query{}).Origins
		if i := slices.IndexFunc(sources, func(s trace.Source) bool { return s.Range.Filename != "" && !s.Range.Overlaps(at) }); i >= 0 {
			step.Place, step.Layer = syntax.PlaceOf(sources[i].Range), sources[i].Layer
		}
		shown = append(shown, step)
	}
	return shown
}
