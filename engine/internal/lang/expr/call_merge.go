package expr

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
)

func (e *Call) findLastObject() {
	if e.Traits.Flow != funcs.Merges || e.ExpandFinal || len(e.Args) == 0 {
		return
	}
	hasComputedKey := func(item hclsyntax.ObjectConsItem) bool {
		key, ok := item.KeyExpr.(*hclsyntax.LiteralValueExpr)
		return !ok || key.Val.Type() != cty.String || !(evaluation{value: key.Val}).plain()
	}
	if object, ok := e.Args[len(e.Args)-1].(*hclsyntax.ObjectConsExpr); ok && !slices.ContainsFunc(object.Items, hasComputedKey) {
		e.lastObject = object
	}
}

// mergeLastObject ends a call such as merge(var.tags, { name = each.key }) without making an object of the
// last argument. Where it cannot, it gives that argument.
func (e *Call) mergeLastObject(scope Scope, earlier []evaluation) (result evaluation, merged bool) {
	attrs := make(map[string]cty.Value, len(e.lastObject.Items))
	for _, item := range e.lastObject.Items {
		attr := evaluate(item.ValueExpr, scope)
		attrs[evaluate(item.KeyExpr, scope).value.AsString()], result.diags = attr.value, append(result.diags, attr.diags...)
	}
	if args, ready := e.spread(earlier); ready && len(result.diags) == 0 && !slices.ContainsFunc(args, open.MayHaveMore) {
		if result.value, merged = funcs.QuickMergeWith(args, attrs); merged {
			return result, true
		}
	}
	result.value = cty.ObjectVal(attrs)
	return result, false
}
