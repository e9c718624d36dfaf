package why

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// neverEqual explains an == or != whose sides are of types that no content makes equal. Otherwise it is empty.
func neverEqual(q *query.Query, n trace.Node) string {
	e, ok := expr.Unwrap(n.Expr).(*expr.Binary)
	if !ok || e.Op != hclsyntax.OpEqual && e.Op != hclsyntax.OpNotEqual {
		return ""
	}
	left, right := sortOf(q, n.With(e.LHS)), sortOf(q, n.With(e.RHS))
	if left == "" || right == "" || left == right {
		return ""
	}
	return "the sides are never equal, since == does not convert between " + left + " and " + right
}

// sortOf gives the first word of a value's type, or nothing if there is no value to show.
func sortOf(q *query.Query, n trace.Node) string {
	v := q.Trace.Value(n)
	if !v.IsKnown() || v.IsNull() || q.Show.Masks(v) {
		return ""
	}
	return strings.Fields(v.Type().FriendlyName())[0]
}

var paddedNumber = lazy.Pattern(`^-?(0\d+(\.\d+)?|\d+\.\d*0)$`)

// lostDigits explains a number that is written with zeros that it does not keep. Otherwise it is empty.
func lostDigits(q *query.Query, step trace.TrailStep) string {
	if step.Kind != model.StepOrigin || step.Value.Type() != cty.Number || q.Show.Masks(step.Value) {
		return ""
	}
	if written := q.Show.Snippet(step.Range); paddedNumber().MatchString(written) {
		return "written as " + written + ", which only quotes would keep"
	}
	return ""
}
