package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
)

// Ignores reports whether ignore_changes covers an argument or a type of block.
func (d *Decl) Ignores(name string) bool {
	return slices.Contains(d.ignored, name) || slices.Contains(d.ignored, "all")
}

func (d *decoder) ignoreChanges(lifecycle *hclsyntax.Body) {
	attr := lifecycle.Attributes["ignore_changes"]
	if attr == nil {
		return
	}
	items := []hclsyntax.Expression{inForce(attr.Expr)}
	if list, ok := items[0].(*hclsyntax.TupleConsExpr); ok {
		items = list.Exprs
	}
	for _, item := range items {
		if name := hcl.ExprAsKeyword(syntax.Bare(item)); name != "" {
			d.ignored = append(d.ignored, name)
		} else {
			d.ignored = append(d.ignored, literalText(item))
		}
	}
}
