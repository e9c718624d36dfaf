package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
)

// override applies a declaration in an override file to its base.
func (g *gatherer) override(base, d *rawDecl) {
	base.HasSyntaxError = base.HasSyntaxError || d.HasSyntaxError
	if attr := d.body.Attributes["depends_on"]; attr != nil {
		if list, ok := attr.Expr.(*hclsyntax.TupleConsExpr); ok && len(list.Exprs) > 0 {
			g.errorf(list.Exprs[0].Range(), "Unsupported override", "An override file cannot set depends_on.")
		}
		take(d.body, "depends_on")
	}
	g.refuseConditions(d.body)
	has := func(d *rawDecl, name string) bool { return d.body.Attributes[name] != nil }
	switch {
	case has(d, "default"):
		base.earlierTypes = nil
	case has(d, "type") && has(base, "type"):
		base.earlierTypes = append(base.earlierTypes, inForce(base.body.Attributes["type"].Expr))
	}
	writesBoth := has(base, "count") && has(base, "for_each") || has(d, "count") && has(d, "for_each")
	mergeOverride(base.body, d.body)
	if has(base, "count") && !writesBoth { // Terraform keeps both, and goes by count
		take(base.body, "for_each")
	}
}

func (g *gatherer) refuseConditions(body *hclsyntax.Body) {
	for _, block := range body.Blocks {
		switch block.Type {
		case "lifecycle":
			g.refuseConditions(block.Body)
		case "validation", "precondition", "postcondition":
			g.errorf(block.DefRange(), "Can't override "+block.Type+" blocks", "An override file cannot hold a %s.", block.Type)
		}
	}
}

// mergeOverride replaces arguments one by one, and nested blocks type by type.
// In JSON a provider's block looks like an argument, so each replaces the other.
func mergeOverride(base, override *hclsyntax.Body) {
	if base.Attributes == nil {
		base.Attributes = hclsyntax.Attributes{}
	}
	for name, attr := range override.Attributes {
		if old := base.Attributes[name]; old != nil {
			attr.Expr = &expr.Override{Expression: attr.Expr, Replaced: old.Expr}
		}
		base.Attributes[name] = attr
		base.Blocks = slices.DeleteFunc(base.Blocks, func(b *hclsyntax.Block) bool { return madeType(b) == name })
	}
	var added hclsyntax.Blocks
	for _, block := range override.Blocks {
		same := func(b *hclsyntax.Block) bool { return madeType(b) == madeType(block) }
		if i := slices.IndexFunc(base.Blocks, same); i >= 0 && block.Type == "lifecycle" {
			mergeOverride(base.Blocks[i].Body, block.Body)
			continue
		}
		delete(base.Attributes, madeType(block))
		base.Blocks, added = slices.DeleteFunc(base.Blocks, same), append(added, block)
	}
	base.Blocks = append(base.Blocks, added...)
}

// madeType is the type of the blocks that a static or dynamic block stands for.
func madeType(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) > 0 {
		return block.Labels[0]
	}
	return block.Type
}
