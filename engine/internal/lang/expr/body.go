package expr

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
)

// Body is the content of a resource or of a nested block. As an expression it
// gives an object of what is written, shaped as in a JSON plan.
type Body struct {
	// The embedded node only gives the range of the block's header.
	*hclsyntax.LiteralValueExpr
	Arguments []*Argument
	Groups    []*Group

	layout Layout
	// schemaErrors are reported unless the user's provider is of another major version than the schema.
	schemaErrors hcl.Diagnostics
}

// Argument is one name = expression.
type Argument struct {
	Name  string
	Expr  Expr
	Range hcl.Range
	// Schema is nil where the argument's type is not known.
	Schema *schema.Attribute
	// Invariant is set if Expr is the same in every instance.
	Invariant bool

	layout Layout
}

// Group holds the nested blocks of one type, static and dynamic, as written.
type Group struct {
	Name    string
	Nesting schema.Nesting
	Blocks  []*Block

	// Schema is that of one block, or nil.
	Schema *schema.Block
	// most is the number of blocks allowed, or 0 for any.
	most int
}

// Block is one nested block.
type Block struct {
	Body *Body
	// Loop is set for a dynamic block.
	Loop *Loop
	// Label keys a block whose nesting is a map.
	Label Expr

	// contentErrors are in a dynamic block's content, and are reported only if it makes a block.
	contentErrors hcl.Diagnostics
}

// Item is one block as it appears in the value.
type Item struct {
	Block *Block
	Scope Scope
	Label string
	Value cty.Value
}

// Argument finds an argument by name.
func (b *Body) Argument(name string) *Argument {
	if i := slices.IndexFunc(b.Arguments, func(a *Argument) bool { return a.Name == name }); i >= 0 {
		return b.Arguments[i]
	}
	return nil
}

// Group finds the nested blocks of a type.
func (b *Body) Group(name string) *Group {
	if i := slices.IndexFunc(b.Groups, func(g *Group) bool { return g.Name == name }); i >= 0 {
		return b.Groups[i]
	}
	return nil
}

func (b *Body) children() []Expr {
	var children []Expr
	for _, argument := range b.Arguments {
		children = append(children, argument.Expr)
	}
	for _, group := range b.Groups {
		for _, block := range group.Blocks {
			if block.Loop != nil {
				children = append(children, block.Loop.Collection)
			}
			children = append(children, block.Body)
		}
	}
	return children
}

// Value implements hcl.Expression.
func (b *Body) Value(scope Scope) (cty.Value, hcl.Diagnostics) {
	var diags, countErrors hcl.Diagnostics
	written := make(map[string]cty.Value, len(b.Arguments)+len(b.Groups))
	for _, argument := range b.Arguments {
		value, more := argument.value(scope)
		written[argument.Name], diags = value, append(diags, more...)
	}
	for _, group := range b.Groups {
		items, complete, more := group.Items(scope)
		written[group.Name], diags = cty.DynamicVal, append(diags, more...)
		if complete {
			written[group.Name] = group.gather(items)
		}
		countErrors = append(countErrors, group.checkCount(items)...)
	}
	if len(countErrors)+len(b.schemaErrors) > 0 && !FrameOf(scope).Run.OtherMajor[b.layout.Provider] {
		diags = slices.Concat(diags, b.schemaErrors, countErrors)
	}
	value, _ := secret.Mark("", cty.ObjectVal(written))
	return value, diags
}

func (a *Argument) value(scope Scope) (cty.Value, hcl.Diagnostics) {
	value, diags := a.Expr.Value(scope)
	if a.Schema == nil {
		return value, diags
	}
	if a.Schema.Type != cty.DynamicPseudoType {
		converted, err := open.Convert(value, a.Schema.Type, nil)
		switch {
		case err == nil:
			value = converted
		case a.mayDiffer(scope, value):
		default:
			diag := syntax.Errorf(a.Expr.Range(), "Incorrect attribute value type", "Inappropriate value for attribute %q: %s.",
				a.Name, fastcty.Describe(err))
			diag.Expression, diag.EvalContext, diag.Extra = a.Expr, scope, a
			value, diags = cty.UnknownVal(a.Schema.Type.WithoutOptionalAttributesDeep()), append(diags, diag)
		}
	}
	return markAttribute(value, a.Schema), diags
}

// mayDiffer reports whether the user's provider may have a type that suits a
// value. Names in objects change within a major version, and types between two.
func (a *Argument) mayDiffer(scope Scope, value cty.Value) bool {
	return !a.layout.Exact && (holdsObject(a.Schema.Type) && !value.Type().IsPrimitiveType() ||
		FrameOf(scope).Run.OtherMajor[a.layout.Provider])
}

func holdsObject(ty cty.Type) bool {
	return ty.IsObjectType() || ty.IsCollectionType() && holdsObject(ty.ElementType())
}

// Items expands the group's blocks, in the order of the value. If a dynamic
// block cannot be expanded, the items are not complete.
func (g *Group) Items(scope Scope) (items []Item, complete bool, diags hcl.Diagnostics) {
	complete = true
	add := func(block *Block, scope Scope, marks cty.ValueMarks) {
		value, more := block.Body.Value(scope)
		item := Item{Block: block, Scope: scope, Value: value.WithMarks(marks)}
		if block.Label != nil {
			label := evaluate(block.Label, scope)
			if more = append(more, label.diags...); label.plain() && label.value.Type().IsPrimitiveType() {
				item.Label = Text(label.value)
			} else {
				complete = false
			}
		}
		items, diags = append(items, item), append(diags, more...)
	}
	for _, block := range g.Blocks {
		if block.Loop == nil {
			add(block, scope, nil)
			continue
		}
		collection, more := block.collection(scope)
		disordered := g.Nesting != schema.Set && orderIsUnknown(scope, block.Loop.Collection, collection)
		if diags = append(diags, more...); !collection.IsKnown() || disordered {
			complete = false
			continue
		}
		parent := Within(scope, collection)
		collection, marks := collection.Unmark()
		run := FrameOf(scope).Run
		run.Spend(8 * collection.LengthInt())
		run.build(collection.LengthInt()*objectBytes(len(block.Body.Arguments)+len(block.Body.Groups)), block.Body.SrcRange)
		if collection.LengthInt() > 0 {
			diags = append(diags, block.contentErrors...)
		}
		for key, value := range collection.Elements() {
			add(block, block.Loop.Bind(parent, key, value), marks)
		}
	}
	if g.Nesting == schema.Set && len(items) > 1 {
		items = inSetOrder(items, g.Schema)
	}
	return items, complete, diags
}

// collection gives a dynamic block's for_each, or an unknown.
func (b *Block) collection(scope Scope) (cty.Value, hcl.Diagnostics) {
	value, diags := b.Loop.Collection.Value(scope)
	value = open.Listed(value)
	plain, _ := value.Unmark()
	var reason string
	switch ty := plain.Type(); {
	case plain.IsNull():
		reason = "It is null. For no blocks, give an empty collection."
	case ty != cty.DynamicPseudoType && !plain.CanIterateElements():
		reason = "It is a " + ty.FriendlyName() + ", and must be a list, set or map."
	default:
		return value, diags
	}
	diag := syntax.Errorf(b.Loop.Collection.Range(), "Invalid dynamic for_each value", "%s", reason)
	diag.Expression, diag.EvalContext = b.Loop.Collection, scope
	return cty.DynamicVal, append(diags, diag)
}

func (g *Group) checkCount(items []Item) hcl.Diagnostics {
	summary, most := "Too many "+g.Name+" blocks", g.most
	if g.IsSingle() {
		summary, most = "Duplicate "+g.Name+" block", 1
	}
	if most == 0 || len(items) <= most {
		return nil
	}
	return hcl.Diagnostics{syntax.Errorf(items[most].Block.Body.SrcRange, summary,
		"At most %d %q block(s) can be written here, and there are %d.", most, g.Name, len(items))}
}

func (g *Group) gather(items []Item) cty.Value {
	switch {
	case g.Nesting == schema.Single && len(items) == 0:
		return cty.NullVal(cty.DynamicPseudoType)
	case g.Nesting == schema.Single:
		return items[0].Value
	case g.Nesting == schema.Map:
		labelled := make(map[string]cty.Value, len(items))
		for _, item := range items {
			labelled[item.Label] = item.Value
		}
		return cty.ObjectVal(labelled)
	}
	values := make([]cty.Value, len(items))
	for i, item := range items {
		values[i] = item.Value
	}
	return cty.TupleVal(values)
}

// IsSingle reports whether the group's value is its one block, and no collection.
func (g *Group) IsSingle() bool { return g.Nesting == schema.Single }
