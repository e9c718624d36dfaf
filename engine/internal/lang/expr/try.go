package expr

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
)

// HCL's try evaluates each argument twice, which is exponential when nested.

func (e *Call) try(scope Scope) (cty.Value, hcl.Diagnostics) {
	var failures hcl.Diagnostics
	for i, arg := range e.Args {
		result := evaluate(arg, scope)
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
		if !knownEnoughForTry(scope, arg, result.value) {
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
	switch result := evaluate(e.Args[0], scope); {
	case result.diags.HasErrors():
		return cty.False, nil
	case knownEnoughForTry(scope, e.Args[0], result.value):
		return cty.True, nil
	default:
		return cty.UnknownVal(cty.Bool), nil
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
