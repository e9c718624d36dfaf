package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

var nullSkipsFallback = rule{
	code: "null-skips-fallback", severity: model.Note,
	description: "lookup or try gives the null of an unset optional attribute, not its fallback.",
	help:        "The attribute exists, as null. Give the default as the second argument of optional(), or use coalesce.",
	concerns:    func(c *check, e expr.Expr) bool { return c.hasBareOptional && hasFallback(e) },
	inspect:     (*check).findSkippedFallback,
}

func hasFallback(e expr.Expr) bool {
	call := callTo(e, "lookup", "try")
	return call != nil && !call.ExpandFinal && slices.ContainsFunc(fallbacksOf(call), func(fallback expr.Expr) bool {
		literal, ok := fallback.(*hclsyntax.LiteralValueExpr)
		return !ok || !literal.Val.IsNull()
	})
}

func fallbacksOf(call *expr.Call) []expr.Expr {
	if call.Function == "lookup" {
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

func (c *check) findSkippedFallback(n trace.Node) {
	if !c.Value(n).IsNull() {
		return
	}
	call := callTo(n.Expr, "lookup", "try")
	skipped := fallbacksOf(call)
	if call.Function == "try" {
		taken := slices.IndexFunc(call.Args, func(arg expr.Expr) bool { return !c.fails(n.With(arg)) })
		skipped = slices.DeleteFunc(slices.Clone(call.Args[taken+1:]), func(e expr.Expr) bool { return encloses(e, call.Args[max(taken, 0)]) })
	}
	i := slices.IndexFunc(skipped, func(e expr.Expr) bool { return !c.fails(n.With(e)) && !c.Value(n.With(e)).IsNull() })
	if i < 0 {
		return
	}
	null, isUnset := c.unsetOptional(part{node: n})
	if !isUnset {
		return
	}
	fallback := part{node: n.With(skipped[i])}
	c.suspect(suspect{at: call.Range(), anchor: anchor{node: n}, spoils: isExact, describe: func() model.Diagnostic {
		shown := c.show(fallback)
		if !c.valueOf(fallback).IsKnown() {
			shown = c.nameOf(skipped[i])
		}
		return model.Diagnostic{
			Summary: fmt.Sprintf("%s gives null, not its fallback %s", call.Function, shown),
			Detail: fmt.Sprintf("%s is optional and not set. Such an attribute still exists, as null, so %s finds it and never comes to %s.",
				upperFirst(c.nameOfUnset(null)), call.Function, shown),
			Mend:      "Give the default in the type, as the second argument of optional(), or use coalesce, which passes over a null.",
			Iteration: c.loopKeys(n),
			Related:   append(c.placesOfUnset(null), c.written(fallback, "the fallback %s is not used", shown)),
		}
	}})
}
