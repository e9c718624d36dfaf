package expr

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
)

// Layout is what is known of a body's names.
type Layout struct {
	// Schema is nil if nothing is.
	Schema *schema.Block
	// Exact is set if Schema is of the user's own provider version.
	Exact    bool
	Provider string
}

// Body prepares a block's content, from which meta-arguments have been removed.
func (c *Compiler) Body(src *hclsyntax.Body, header hcl.Range, layout Layout) *Body {
	body := &Body{LiteralValueExpr: &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal, SrcRange: header}, layout: layout}
	blocks := slices.Clone(src.Blocks)
	for _, attr := range syntax.Attributes(src) {
		if nested := layout.nested(attr.Name); nested != nil && layout.Schema.Blocks[attr.Name] != nil {
			if syntax.IsJSON(attr.NameRange.Filename) {
				labels := 0
				if nested.Nesting == schema.Map {
					labels = 1
				}
				if override, ok := attr.Expr.(*Override); ok {
					attr.Expr = override.Expression
				}
				more, diags := syntax.JSONBlocks(attr, labels)
				blocks, c.Diags = append(blocks, more...), append(c.Diags, diags...)
				continue
			}
			body.schemaErrors = body.schemaErrors.Append(syntax.Errorf(attr.NameRange, "Unsupported argument",
				"%q is a block here, and takes no =. To make blocks from a collection, write dynamic %[1]q.", attr.Name))
			if nested.MinItems > 0 {
				body.schemaErrors = body.schemaErrors.Append(tooFew(header, attr.Name, nested))
			}
		} else if layout.Schema != nil && layout.Schema.Attributes[attr.Name] == nil {
			c.unsupported(layout, attr.NameRange, "Unsupported argument", "The provider's schema has no argument named %q here.", attr.Name)
		}
		argument := &Argument{Name: attr.Name, Range: attr.SrcRange, layout: layout}
		if layout.Schema != nil {
			argument.Schema = layout.Schema.Attributes[attr.Name]
		}
		argument.Expr, argument.Invariant = c.CompileInvariant(attr.Expr)
		if argument.Schema != nil && !argument.Schema.Type.HasDynamicTypes() {
			setUse(usedConverted, argument.Expr)
		}
		body.Arguments = append(body.Arguments, argument)
	}
	for _, block := range blocks {
		c.nestedBlock(body, block, layout)
	}
	if layout.Exact && layout.Schema != nil {
		for _, name := range slices.Sorted(maps.Keys(layout.Schema.Attributes)) {
			if layout.Schema.Attributes[name].Required && body.Argument(name) == nil && body.Group(name) == nil {
				c.invalid(header, "Missing required argument", "The argument %q is required here, and is not set.", name)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(layout.Schema.Blocks)) {
			if nested := layout.Schema.Blocks[name]; nested.MinItems > 0 && body.Argument(name) == nil && body.Group(name) == nil {
				c.report(tooFew(header, name, nested))
			}
		}
	}
	return body
}

func tooFew(header hcl.Range, name string, nested *schema.Nested) *hcl.Diagnostic {
	return syntax.Errorf(header, "Insufficient "+name+" blocks", "At least %d %q block(s) must be written here.", nested.MinItems, name)
}

// unsupported is an error only against the user's own schema.
func (c *Compiler) unsupported(layout Layout, at hcl.Range, summary, detail, name string) {
	diag := syntax.Errorf(at, summary, detail, name)
	if !layout.Exact {
		diag.Severity = hcl.DiagWarning
		diag.Detail += " The bundled schema may be of another version than yours; --schema checks against your own."
	}
	c.report(diag)
}

// nested gives the schema for blocks of a type. A list or set of objects may be
// written as blocks too.
func (l Layout) nested(name string) *schema.Nested {
	if l.Schema == nil {
		return nil
	}
	attr := l.Schema.Attributes[name]
	if attr == nil {
		return l.Schema.Blocks[name]
	}
	if !attr.Type.IsListType() && !attr.Type.IsSetType() || !attr.Type.ElementType().IsObjectType() {
		return nil
	}
	nested := &schema.Nested{Block: &schema.Block{Attributes: map[string]*schema.Attribute{}}, Nesting: schema.List}
	if attr.Type.IsSetType() {
		nested.Nesting = schema.Set
	}
	for part, ty := range attr.Type.ElementType().AttributeTypes() {
		nested.Attributes[part] = &schema.Attribute{Type: ty, Optional: true, Sensitive: attr.Sensitive}
	}
	return nested
}

func (c *Compiler) nestedBlock(body *Body, src *hclsyntax.Block, layout Layout) {
	name, dynamic := src.Type, src.Type == "dynamic"
	if dynamic {
		if len(src.Labels) != 1 {
			c.invalid(src.OpenBraceRange, "Missing type for dynamic", "A dynamic block has one label: the type of the blocks that it makes.")
			return
		}
		name = src.Labels[0]
	}
	group := body.Group(name)
	if group == nil {
		group = &Group{Name: name, Nesting: schema.List}
		if !dynamic && len(src.Labels) > 0 { // with no schema, only a label shows that the blocks make a map
			group.Nesting = schema.Map
		}
		if nested := layout.nested(name); nested != nil {
			group.Nesting, group.Schema, group.most = nested.Nesting, nested.Block, nested.MaxItems
		} else if layout.Schema != nil {
			c.unsupported(layout, src.TypeRange, "Unsupported block type", "The provider's schema has no block named %q here.", name)
		}
		body.Groups = append(body.Groups, group)
	}
	inner := Layout{group.Schema, layout.Exact, layout.Provider}
	if dynamic {
		group.Blocks = append(group.Blocks, c.dynamic(src, inner))
		return
	}
	block := &Block{Body: c.Body(src.Body, src.DefRange(), inner)}
	if len(src.Labels) > 0 {
		block.Label = &hclsyntax.LiteralValueExpr{Val: cty.StringVal(src.Labels[0]), SrcRange: src.LabelRanges[0]}
	}
	group.Blocks = append(group.Blocks, block)
}

func (c *Compiler) dynamic(src *hclsyntax.Block, layout Layout) *Block {
	loop := &Loop{Kind: LoopDynamic, KeyVar: keyVar, ValVar: src.Labels[0], Range: src.Range()}
	var labels Expr
	outer := c.postponed
	c.postponed = nil // a for_each is checked however deep it is
	defer func() { c.postponed = outer }()
	for _, attr := range syntax.Attributes(src.Body) {
		switch attr.Name {
		case "for_each":
			if outer != nil {
				loop.Collection = c.compileUncertain(attr.Expr)
			} else {
				loop.Collection = c.Compile(attr.Expr)
			}
		case "labels":
			if list, ok := attr.Expr.(*hclsyntax.TupleConsExpr); ok && len(list.Exprs) > 0 {
				labels = list.Exprs[0]
			}
		case "iterator":
			if loop.ValVar = hcl.ExprAsKeyword(syntax.Bare(attr.Expr)); loop.ValVar == "" {
				c.invalid(attr.Expr.Range(), "Invalid dynamic iterator name", "An iterator is a single name, with no quotes.")
			}
		default:
			c.invalid(attr.NameRange, "Unsupported argument", "%q belongs inside this dynamic block's content block.", attr.Name)
		}
	}
	if loop.Collection == nil {
		loop.Collection = c.invalid(src.DefRange(), "Missing required argument", "A dynamic block needs a for_each.")
	}
	content := &hclsyntax.Body{}
	if i := slices.IndexFunc(src.Body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == "content" }); i >= 0 {
		content = src.Body.Blocks[i].Body
	} else {
		loop.Collection = c.invalid(src.DefRange(), "Missing dynamic content block",
			"A dynamic block needs a content block, which is repeated for each element.")
		layout.Exact = false
	}
	c.Enter(loop)
	defer c.Leave()
	block := &Block{Loop: loop}
	c.postponed = &block.contentErrors
	block.Body, block.Label = c.Body(content, src.DefRange(), layout), c.Compile(labels)
	return block
}
