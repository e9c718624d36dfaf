package expr

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
)

// RefKind is the sort of thing that a reference names.
type RefKind int

// The kinds of reference.
const (
	// RefDeclared is a variable, local, resource, data source or module call.
	RefDeclared RefKind = iota
	// RefBuiltin is under path, terraform or tofu.
	RefBuiltin
	// RefLoop is a loop's variable, each, count or self.
	RefLoop
	// RefTemplate is a variable passed to a template.
	RefTemplate
)

// Ref is a reference, with the literal steps that follow it.
type Ref struct {
	*hclsyntax.ScopeTraversalExpr
	Kind RefKind
	// Name is as in var.x, data.t.n, each.value or a loop variable's own.
	Name string
	Rest hcl.Traversal
	// Loop binds a RefLoop.
	Loop *Loop
	// InDynamic is set in a dynamic block's content, which Terraform checks only if it makes a block.
	// Uncertain is set there too, and wherever the reference may go unread or its error be swallowed.
	InDynamic, Uncertain bool
	// InConsole is set for a reference that a user typed, which may name an output too.
	InConsole bool
	// SetOf is the provider of a set of blocks that one of the steps indexes, if one does.
	SetOf string
	// Declared is the position of what it names among its module's declarations. It only spares a lookup, and may be wrong.
	Declared int

	depth int
}

func (c *Compiler) reference(e *hclsyntax.ScopeTraversalExpr) Expr {
	root := e.Traversal.RootName()
	ref := &Ref{ScopeTraversalExpr: e, Name: root, Rest: e.Traversal[1:], depth: c.depth}
	ref.InDynamic, ref.Uncertain = c.postponed != nil, c.postponed != nil || c.uncertain > 0
	if c.bind(ref) {
		return ref
	}
	if c.Foreign != nil {
		return c.Foreign(ref)
	}
	switch c.Mode {
	case Constant:
		return c.invalid(e.Traversal[0].SourceRange(), "Variables not allowed",
			"Only constants can be used here. If %s is meant as text, put it in quotes.", root)
	case InTemplate:
		ref.Kind = RefTemplate
		c.Refs = append(c.Refs, ref)
		return ref
	}
	if root == "self" {
		return c.invalid(e.SrcRange, `Invalid "self" reference`, "self is available only in provisioner, connection and postcondition blocks.")
	}
	if root == "resource" && ref.extend() {
		ref.Name = ref.Name[len("resource."):]
	}
	if !ref.extend() || (root == "data" || root == "ephemeral") && !ref.extend() {
		return c.invalid(e.SrcRange, "Invalid reference", "%s must be followed by a dot and a name. If it is meant as text, put it in quotes.",
			ref.Name)
	}
	return c.named(ref, root)
}

// extend moves the next attribute step into the name.
func (r *Ref) extend() bool {
	if len(r.Rest) == 0 {
		return false
	}
	attr, ok := r.Rest[0].(hcl.TraverseAttr)
	if ok {
		r.Name, r.Rest = r.Name+"."+attr.Name, r.Rest[1:]
	}
	return ok
}

func (c *Compiler) bind(ref *Ref) bool {
	for loop := c.Loop; loop != nil; loop = loop.Outer {
		if ref.Name == loop.KeyVar || ref.Name == loop.ValVar {
			ref.Kind, ref.Loop = RefLoop, loop
			c.outermost = min(c.outermost, loop.level)
			return true
		}
	}
	return false
}

// assumable is the Extra of an error in a reference that an assumption may yet give a value, and which is therefore kept.
type assumable interface{ MayBeAssumed() }

func (c *Compiler) named(ref *Ref, root string) Expr {
	at := ref.SrcRange
	switch root {
	case "each", "count":
		if c.bind(ref) {
			return ref
		}
		switch ref.Name {
		case "each.value":
			return c.invalid(at, "each.value cannot be used in this context",
				"each is available only in a block that has for_each, and not in the for_each itself.")
		case "each.key":
			return c.invalid(at, `Reference to "each" in context without for_each`,
				"each is available only in a block that has for_each, and not in the for_each itself.")
		case "count.index":
			return c.invalid(at, `Reference to "count" in non-counted context`,
				"count.index is available only in a block that has count, and not in the count itself.")
		}
		return c.invalid(at, `Invalid "`+root+`" attribute`, "There is no %s. A block has each.key and each.value, or count.index.", ref.Name)
	case "path", "terraform", "tofu":
		switch ref.Name {
		case "path.module", "path.root", "path.cwd", "terraform.workspace", "terraform.applying", "tofu.workspace", "tofu.applying":
			ref.Kind = RefBuiltin
		default:
			return c.invalid(at, `Invalid "`+root+`" attribute`, "There is no %s.", ref.Name)
		}
	}
	if c.Check != nil && ref.Kind == RefDeclared {
		if diags := c.Check(ref); diags != nil {
			for _, diag := range diags {
				c.report(diag)
			}
			if _, stays := diags[0].Extra.(assumable); !stays {
				return syntax.Unknown(at)
			}
		}
	}
	c.Refs = append(c.Refs, ref)
	return ref
}

func (c *Compiler) splatItem(e *hclsyntax.AnonSymbolExpr) Expr {
	loop := c.Loop
	for loop.item != e {
		loop = loop.Outer
	}
	c.outermost = min(c.outermost, loop.level)
	hclNode := &hclsyntax.ScopeTraversalExpr{Traversal: hcl.Traversal{hcl.TraverseRoot{Name: loop.ValVar}}, SrcRange: e.SrcRange}
	return &Ref{ScopeTraversalExpr: hclNode, Kind: RefLoop, Name: loop.ValVar, Loop: loop}
}

// Value implements hcl.Expression.
func (r *Ref) Value(scope Scope) (cty.Value, hcl.Diagnostics) {
	start, rest, diags := r.Start(scope)
	if len(rest) == 0 || diags != nil {
		return start, diags
	}
	if diags := indexesSet(r, scope, start, r.SetOf); diags != nil {
		return cty.DynamicVal, diags
	}
	return traverse(r, scope, start, rest)
}

// Start gives the value that the reference names, and the steps still to take.
func (r *Ref) Start(scope Scope) (cty.Value, hcl.Traversal, hcl.Diagnostics) {
	if r.Kind == RefLoop || r.Kind == RefTemplate {
		for outer := scope; outer != nil; outer = outer.Parent() {
			if value, ok := outer.Variables[r.Name]; ok {
				return value, r.Rest, nil
			}
		}
		if r.Loop != nil && r.Loop.item != nil {
			value, diags := r.Loop.item.Value(scope)
			return value, nil, diags
		}
		return cty.DynamicVal, nil, nil
	}
	frame := FrameOf(scope)
	frame.Run.Descend(r.depth+2, r.SrcRange)
	value, rest, diags := frame.Host.Read(r)
	frame.Run.Descend(-r.depth-2, r.SrcRange)
	if frame.Run.SecretsAsUnknown && frame.Host.Taint(r)&Secret != 0 {
		value = WithoutSecrets(value)
	}
	return value, rest, diags
}

// WithoutSecrets replaces each sensitive part of a value with a sensitive unknown.
func WithoutSecrets(v cty.Value) cty.Value {
	switch {
	case v.IsMarked():
		return cty.DynamicVal.WithSameMarks(v)
	case !v.ContainsMarked():
		return v
	case ctyval.IsMap(v.Type()):
		parts := v.AsValueMap()
		for name, part := range parts {
			parts[name] = WithoutSecrets(part)
		}
		return cty.ObjectVal(parts)
	default:
		parts := v.AsValueSlice()
		for i, part := range parts {
			parts[i] = WithoutSecrets(part)
		}
		return cty.TupleVal(parts)
	}
}

func traverse(e Expr, scope Scope, value cty.Value, steps hcl.Traversal) (cty.Value, hcl.Diagnostics) {
	for _, step := range steps {
		if attr, ok := step.(hcl.TraverseAttr); ok && value.Type().IsObjectType() && ctyval.HasValue(value) {
			if _, has := value.Type().AttributeTypes()[attr.Name]; has { // HCL would allocate for an error that does not come
				value = value.GetAttr(attr.Name)
				continue
			}
		}
		noteUntried(scope, value)
		next, diags := step.TraversalStep(value)
		if diags != nil {
			return missing(e, scope, value, diags)
		}
		value = next
	}
	return value, nil
}

// indexesSet gives the error of an expression that has a SetOf, once what it picks from is known. In another major version that may be a list.
func indexesSet(e Expr, scope Scope, from cty.Value, provider string) hcl.Diagnostics {
	if provider == "" || !from.IsKnown() || FrameOf(scope).Run.OtherMajor[provider] {
		return nil
	}
	return hcl.Diagnostics{syntax.Errorf(e.Range(), "Invalid index", "These blocks are a set, which has no order. Pick with a for, or one().")}
}

// missing gives the result of a step that HCL refused.
func missing(e Expr, scope Scope, from cty.Value, diags hcl.Diagnostics) (cty.Value, hcl.Diagnostics) {
	frame := FrameOf(scope)
	// What the bundled schema has as a set may be a list in the user's provider.
	if open.MayHaveMore(from) || isLoneBlock(from) || from.Type().IsSetType() && len(frame.Run.OtherMajor) > 0 && frame.Taint(e)&AfterApply != 0 {
		frame.Run.untried++
		return cty.DynamicVal.WithSameMarks(from), nil
	}
	for _, diag := range diags {
		diag.Expression, diag.EvalContext, diag.Extra = e, scope, Miss{from}
	}
	return cty.DynamicVal, diags
}

// isLoneBlock picks the one nested block of a type that no schema describes. It is
// kept as a list, and the provider may have it as an object.
func isLoneBlock(v cty.Value) bool {
	v, _ = v.Unmark()
	return ctyval.Len(v) == 1 && ctyval.IsList(v.Type()) && open.Is(v.Index(cty.Zero))
}

// Miss is the Extra of a diagnostic about an attribute or key that is not there.
type Miss struct{ From cty.Value }

// Select is a chain of literal steps after any expression.
type Select struct {
	*hclsyntax.RelativeTraversalExpr
	// SetOf is as in Ref.
	SetOf string
}

// Value implements hcl.Expression.
func (e *Select) Value(scope Scope) (cty.Value, hcl.Diagnostics) {
	source, diags := e.Source.Value(scope)
	if more := indexesSet(e, scope, source, e.SetOf); more != nil {
		return cty.DynamicVal, append(diags, more...)
	}
	value, more := traverse(e, scope, source, e.Traversal)
	return value, append(diags, more...)
}

// Index is a[k] with a computed key.
type Index struct {
	*hclsyntax.IndexExpr
	// SetOf is as in Ref.
	SetOf string
}

// Value implements hcl.Expression.
func (e *Index) Value(scope Scope) (cty.Value, hcl.Diagnostics) {
	collection, diags := e.Collection.Value(scope)
	key, more := e.Key.Value(scope)
	diags = append(diags, more...)
	if more := indexesSet(e, scope, collection, e.SetOf); more != nil {
		return cty.DynamicVal, append(diags, more...)
	}
	if ty := collection.Type(); ctyval.IsList(ty) && fastcty.MakesHugeNumber(key, cty.Number) {
		AbortOverLimit(e.SrcRange, numberLimit, limits.Exponent)
	}
	noteUntried(scope, collection)
	noteUntried(scope, key)
	value, more := hcl.Index(collection, key, &e.BracketRange)
	if more != nil {
		value, more = missing(e, scope, collection, more)
	}
	return value, append(diags, more...)
}
