package expr

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
)

// HCL's try evaluates each argument twice, which is exponential when nested.

func (e *Call) try(scope Scope) (cty.Value, hcl.Diagnostics) {
	var failures hcl.Diagnostics
	for i, arg := range e.Args {
		result, mayFail := attempt(arg, scope)
		if e.ExpandFinal && i == len(e.Args)-1 {
			if len(result.diags) > 0 || !result.value.IsKnown() {
				return cty.DynamicVal, result.diags
			}
			if ctyval.Len(result.value) == 0 {
				break
			}
			list, marks := result.value.Unmark()
			result.value = list.AsValueSlice()[0].WithMarks(marks)
		}
		if result.diags.HasErrors() {
			failures = append(failures, result.diags[0])
			continue
		}
		if mayFail || !knownEnoughForTry(scope, arg, result.value) {
			if last := e.Args[len(e.Args)-1]; mayFail && FrameOf(scope).Taint(last)&Offline != 0 {
				FrameOf(scope).Run.untried++ // every argument may fail
			}
			return cty.DynamicVal, nil
		}
		return result.value, nil
	}
	var text strings.Builder
	for _, failure := range failures {
		summary, _, _ := strings.Cut(failure.Detail, "\n")
		text.WriteString("\n- " + failure.Summary + ": " + summary)
	}
	return e.fail(scope, "Call to function \"try\" failed: no expression succeeded:%s", text.String())
}

func (e *Call) can(scope Scope) (cty.Value, hcl.Diagnostics) {
	if len(e.Args) != 1 {
		return e.wrongCount(scope, 1)
	}
	switch result, mayFail := attempt(e.Args[0], scope); {
	case result.diags.HasErrors():
		return cty.False, nil
	case !mayFail && knownEnoughForTry(scope, e.Args[0], result.value):
		return cty.True, nil
	default:
		return cty.UnknownVal(cty.Bool), nil
	}
}

// attempt evaluates an argument, and reports whether it may fail once Terraform has read what is unknown offline.
// { id = data.a.b.id } cannot, and { port = jsondecode(data.a.b.text).port } may.
func attempt(arg Expr, scope Scope) (result evaluation, mayFail bool) {
	frame := FrameOf(scope)
	result, untried := frame.Run.evaluateApart(arg, scope)
	isUntried := untried > 0 || !result.diags.HasErrors() && negatesUnread(arg, frame) && !result.value.IsWhollyKnown()
	return result, isUntried && frame.Taint(arg)&Offline != 0
}

// negatesUnread looks for a ! or a - before what is unknown offline. HCL evaluates those, so they do not count themselves as untried.
func negatesUnread(arg Expr, frame *Frame) (found bool) {
	Walk(arg, func(e Expr) bool {
		_, isUnary := e.(*hclsyntax.UnaryOpExpr)
		found = found || isUnary && frame.Taint(e)&Offline != 0
		return !found
	})
	return found
}

// evaluateApart gives an operand's untried operations to the caller, who knows whether their errors would count.
func (r *Run) evaluateApart(e Expr, scope Scope) (result evaluation, untried int) {
	before := r.untried
	result = evaluate(e, scope)
	untried, r.untried = r.untried-before, before
	return result, untried
}

// noteUntried counts an operation as untried if a value that it needs or gives is unknown.
func noteUntried(scope Scope, v cty.Value) {
	if !v.IsKnown() {
		FrameOf(scope).Run.untried++
	}
}

// knownEnoughForTry reports whether try may return a value. Terraform wants it wholly
// known, but would have had real values in the holes that are ours alone.
func knownEnoughForTry(scope Scope, arg Expr, v cty.Value) bool {
	if !v.IsKnown() || v.Type().IsPrimitiveType() {
		return v.IsKnown()
	}
	taint := FrameOf(scope).Taint(arg)
	return taint&Offline != 0 || taint&AfterApply == 0 || v.IsWhollyKnown()
}
