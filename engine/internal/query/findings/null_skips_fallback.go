package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

var nullSkipsFallback = &Rule{
	Code: "null-skips-fallback", Severity: model.Note,
	Description: "lookup or try gives the null of an unset optional attribute, not its fallback.",
	Help:        "The attribute exists, as null. Give the default as the second argument of optional(), or use coalesce.",
	Run: func(p *Pass) {
		if hasBareOptional(p) {
			p.Inspect(hasFallback, findSkippedFallback)
		}
	},
}

func hasFallback(e expr.Expr) bool {
	call := callOf(e, funcs.PicksByKey, funcs.FirstValid)
	return call != nil && !call.ExpandFinal && slices.ContainsFunc(fallbacksOf(call), func(fallback expr.Expr) bool {
		literal, ok := fallback.(*hclsyntax.LiteralValueExpr)
		return !ok || !literal.Val.IsNull()
	})
}

func fallbacksOf(call *expr.Call) []expr.Expr {
	if functionOf(call).Flow == funcs.PicksByKey {
		return call.Args[min(2, len(call.Args)):]
	}
	return call.Args[min(1, len(call.Args)):]
}

// encloses picks the x of try(x.a, x), which is there for an x of another type
// and is no default for a.
func encloses(whole, attribute expr.Expr) bool {
	outer, isRef := whole.(*expr.Ref)
	inner, isPart := attribute.(*expr.Ref)
	return isRef && isPart && outer.Name == inner.Name &&
		strings.HasPrefix(pathKey(address.FromTraversal(inner.Rest)), pathKey(address.FromTraversal(outer.Rest)))
}

func findSkippedFallback(p *Pass, n occurrence) {
	if !p.Trace.Value(n.Node).IsNull() {
		return
	}
	call := callOf(n.Expr, funcs.PicksByKey, funcs.FirstValid)
	skipped := fallbacksOf(call)
	if functionOf(call).Flow == funcs.FirstValid {
		taken := max(trace.FirstTaken(p.Trace.Operands(n.Node)), 0)
		skipped = slices.DeleteFunc(slices.Clone(call.Args[taken+1:]), func(e expr.Expr) bool { return encloses(e, call.Args[taken]) })
	}
	i := slices.IndexFunc(skipped, func(e expr.Expr) bool { return !p.fails(n.With(e)) && !p.Trace.Value(n.With(e)).IsNull() })
	if i < 0 {
		return
	}
	null, isUnset := unsetOptional(p, part{node: n.Node})
	if !isUnset {
		return
	}
	fallback := part{node: n.With(skipped[i])}
	p.Propose(candidate{in: n, isWrong: isExact, describe: func() model.Diagnostic {
		shown := p.show(fallback)
		if !p.valueOf(fallback).IsKnown() {
			shown = p.nameOf(skipped[i])
		}
		return model.Diagnostic{
			Summary: fmt.Sprintf("%s gives null, not its fallback %s", call.Function, shown),
			Detail: fmt.Sprintf("%s is optional and not set. Such an attribute still exists, as null, "+
				"so %s finds it and never comes to %s.", upperFirst(nameOfUnset(p, null)), call.Function, shown),
			Mend:      "Give the default in the type, as the second argument of optional(), or use coalesce, which passes over a null.",
			Iteration: p.loopKeys(n.Node),
			Related:   append(placesOfUnset(p, null), p.written(fallback, "the fallback %s is not used", shown)),
		}
	}})
}
