package expr

import (
	"strconv"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
)

// Conditional is c ? a : b, or a template's if directive.
type Conditional struct {
	*hclsyntax.ConditionalExpr
	use resultUse
}

// Value implements hcl.Expression.
func (e *Conditional) Value(scope Scope) (cty.Value, hcl.Diagnostics) {
	run, condition := FrameOf(scope).Run, evaluate(e.Condition, scope)
	yes, untriedInYes := run.evaluateApart(e.TrueResult, scope)
	no, untriedInNo := run.evaluateApart(e.FalseResult, scope)
	value, diags := e.choose(scope, condition, yes, no)
	if len(diags) > 0 && (open.Holds(yes.value) || open.Holds(no.value)) {
		yes.value, no.value = open.Close(yes.value), open.Close(no.value)
		value, diags = e.choose(scope, condition, yes, no)
	}
	truth, err := fastcty.Convert(ctyval.Unmarked(condition.value), cty.Bool)
	if err != nil || !ctyval.HasValue(truth) {
		run.untried++
		return value, diags
	}
	untried, otherExpr, other := untriedInYes, e.FalseResult, no
	if truth.False() {
		untried, otherExpr, other = untriedInNo, e.TrueResult, yes
	}
	if run.untried += untried; typeIsHidden(scope, otherExpr, other) {
		value = e.besideHiddenType(value, other.value)
	}
	return value, diags
}

func (e *Conditional) choose(scope Scope, condition, yes, no evaluation) (cty.Value, hcl.Diagnostics) {
	decided := condition.plain() && condition.value.Type() == cty.Bool
	taken, other := yes, no
	if decided && condition.value.False() {
		taken, other = no, yes
	}
	// Where Terraform has real values, a hole of no type can make the branches
	// look inconsistent, or swallow the known parts of the one taken.
	doubtful := func() bool {
		both := cty.TupleVal([]cty.Value{yes.value, no.value})
		return !both.IsWhollyKnown() && FrameOf(scope).Taint(e).LacksType(both)
	}
	if decided {
		value, ok := unified(yes.value, no.value, condition.value.True())
		if (!ok || !value.IsKnown() && taken.value.IsKnown()) && doubtful() {
			value, ok = taken.value, true
		}
		if ok {
			return value.WithSameMarks(other.value), taken.diags
		}
	}
	hclNode := *e.ConditionalExpr
	hclNode.Condition = &evaluatedExpr{e.Condition, condition}
	hclNode.TrueResult, hclNode.FalseResult = &evaluatedExpr{e.TrueResult, yes}, &evaluatedExpr{e.FalseResult, no}
	value, diags := hclNode.Value(scope)
	if len(diags) == 1 && KindOf(diags[0]) == InconsistentBranches && doubtful() {
		return cty.DynamicVal.WithSameMarks(condition.value, yes.value, no.value), condition.diags
	}
	return value, diags
}

func unified(yes, no cty.Value, takeYes bool) (value cty.Value, ok bool) {
	ok = true
	if ty := yes.Type(); !ty.IsPrimitiveType() || ty != no.Type() {
		yes, no, ok = fastcty.Unify(yes, no)
	}
	if takeYes {
		return yes, ok
	}
	return no, ok
}

// Binary is an expression with a binary operator.
type Binary struct{ *hclsyntax.BinaryOpExpr }

// Value implements hcl.Expression.
func (e *Binary) Value(scope Scope) (value cty.Value, diags hcl.Diagnostics) {
	run := FrameOf(scope).Run
	untried := run.untried
	left, right := e.operand(e.LHS, scope), e.operand(e.RHS, scope)
	value, ok := e.quick(scope, left, right)
	if !ok {
		wanted := e.Op.Impl.Params()[0].Type
		if fastcty.MakesHugeNumber(left.value, wanted) || fastcty.MakesHugeNumber(right.value, wanted) {
			AbortOverLimit(e.SrcRange, numberLimit, limits.Exponent)
		}
		if !left.value.IsNull() && !right.value.IsNull() {
			left.value, right.value = open.Close(left.value), open.Close(right.value)
		}
		hclNode := *e.BinaryOpExpr
		hclNode.LHS, hclNode.RHS = &evaluatedExpr{e.LHS, left}, &evaluatedExpr{e.RHS, right}
		value, diags = hclNode.Value(scope)
	}
	if e.Op.ShortCircuit != nil && value.IsKnown() && (!left.value.IsKnown() || !right.value.IsKnown()) {
		run.untried = untried // the known side settles it, and the other's errors are dropped
	} else if !e.isEquality() {
		noteUntried(scope, value)
	}
	if e.Op.Type == cty.Bool {
		return secret.Cleared(value), diags // var.password != null tells nothing of the password
	}
	if e.Op.Type == cty.Number && fastcty.OutOfRange(value) {
		AbortOverLimit(e.SrcRange, numberLimit, limits.Exponent)
	}
	return value, diags
}

func (e *Binary) isEquality() bool { return e.Op == hclsyntax.OpEqual || e.Op == hclsyntax.OpNotEqual }

// operand keeps the text of a template that failed, which is no bool. As an unknown, && and || would drop its error.
func (e *Binary) operand(operand Expr, scope Scope) (result evaluation) {
	template, ok := Unwrap(operand).(*Template)
	if !ok || e.Op.ShortCircuit == nil {
		return evaluate(operand, scope)
	}
	result.value, result.diags = template.textUpToError(scope)
	return result
}

func (e *Binary) quick(scope Scope, left, right evaluation) (cty.Value, bool) {
	if e.isEquality() {
		equal, ok := e.quickEqual(scope, left, right)
		return cty.BoolVal(equal == (e.Op == hclsyntax.OpEqual)), ok
	}
	a, b := left.value, right.value
	if !left.plain() || !right.plain() || a.Type() != cty.Number || b.Type() != cty.Number {
		return cty.NilVal, false
	}
	switch e.Op {
	case hclsyntax.OpLessThan:
		return a.LessThan(b), true
	case hclsyntax.OpGreaterThan:
		return a.GreaterThan(b), true
	case hclsyntax.OpAdd, hclsyntax.OpSubtract:
		if a.AsBigFloat().IsInf() {
			return cty.NilVal, false
		}
		if e.Op == hclsyntax.OpAdd {
			return a.Add(b), true
		}
		return a.Subtract(b), true
	}
	return cty.NilVal, false
}

func (e *Binary) quickEqual(scope Scope, left, right evaluation) (equal, ok bool) {
	if !left.plain() {
		left, right = right, left
	}
	primitive := left.value.Type().IsPrimitiveType()
	switch {
	case !left.plain() || len(right.diags) > 0 || right.value.IsMarked():
		return false, false
	case right.value.IsNull():
		return false, primitive || FrameOf(scope).Taint(e)&Secret == 0
	case primitive && right.plain() && left.value.Type() == right.value.Type():
		return left.value.RawEquals(right.value), true
	}
	return false, false
}

// negate is unary minus, which may be given a huge number as text.
var negate = sync.OnceValue(func() *hclsyntax.Operation {
	hclNode := hclsyntax.OpNegate
	return &hclsyntax.Operation{Type: hclNode.Type, Impl: function.New(&function.Spec{
		Params: hclNode.Impl.Params(),
		Type:   function.StaticReturnType(hclNode.Type),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if fastcty.OutOfRange(args[0]) {
				return cty.NilVal, fastcty.ErrExponent
			}
			return args[0].Negate(), nil
		},
		RefineResult: (*cty.RefinementBuilder).NotNull,
	})}
})

// Template is a string with interpolations or directives, or a heredoc.
type Template struct{ *hclsyntax.TemplateExpr }

// Value implements hcl.Expression.
func (e *Template) Value(scope Scope) (cty.Value, hcl.Diagnostics) {
	value, diags := e.textUpToError(scope)
	noteUntried(scope, value) // a part may be null
	if diags.HasErrors() {
		return cty.UnknownVal(cty.String).WithSameMarks(value), diags
	}
	return value, diags
}

func (e *Template) textUpToError(scope Scope) (cty.Value, hcl.Diagnostics) {
	var few [8]evaluation
	parts, length, simple := few[:0], 0, true
	for _, part := range e.Parts {
		result := evaluate(part, scope)
		parts = append(parts, result)
		simple = simple && result.plain() && result.value.Type().IsPrimitiveType()
		if text, _ := result.value.Unmark(); text.Type() == cty.String && text.IsKnown() && !text.IsNull() {
			length += len(text.AsString())
		}
	}
	if length > shortText {
		checkText(length, e.SrcRange)
		FrameOf(scope).Run.buildText(length, e.SrcRange)
	}
	if simple {
		var text strings.Builder
		text.Grow(length + 8)
		for _, part := range parts {
			text.WriteString(Text(part.value))
		}
		return cty.StringVal(text.String()), nil
	}
	hclNode := hclsyntax.TemplateExpr{SrcRange: e.SrcRange}
	for i, part := range parts {
		hclNode.Parts = append(hclNode.Parts, &evaluatedExpr{e.Parts[i], part})
	}
	return hclNode.Value(scope)
}

// Text gives a known, unmarked primitive as it appears in a string.
func Text(v cty.Value) string {
	switch v.Type() {
	case cty.Number:
		return fastcty.NumberText(v)
	case cty.Bool:
		return strconv.FormatBool(v.True())
	default:
		return v.AsString()
	}
}
