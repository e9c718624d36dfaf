package schema

import (
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
)

// Block is the content of a resource, or of a block nested in one.
type Block struct {
	Attributes map[string]*Attribute
	Blocks     map[string]*Nested

	once    sync.Once
	implied cty.Type
	// dynamic is implied.HasDynamicTypes(), which would walk a shared block
	// once for each place that it appears.
	dynamic bool
	// approximate is implied, with every object an approximate one.
	approximate cty.Type
	sensitive   bool
}

// Attribute is one named value of a block.
type Attribute struct {
	// Type is the target for converting a written value. With Nested set, its
	// objects mark as optional the attributes that may be left out.
	Type cty.Type

	Required, Optional, Computed, Sensitive, WriteOnly bool

	// Nested describes one element of an attribute whose parts have flags of
	// their own. It is nil for all others.
	Nested  *Block
	Nesting Nesting
}

// Nesting is the way that repeated blocks are gathered into a value.
type Nesting int

// The nestings. A provider's "group" counts as Single.
const (
	Single Nesting = iota + 1
	List
	Set
	Map
)

// Nested is a type of block inside another. A MaxItems of zero means no limit.
type Nested struct {
	*Block
	Nesting            Nesting
	MinItems, MaxItems int
}

// ImpliedType returns the object type of the block's value, with no optional
// attribute markers. Repeated blocks that hold a dynamic type are dynamic as a
// whole, since their elements need not agree.
func (b *Block) ImpliedType() cty.Type {
	b.once.Do(b.imply)
	return b.implied
}

// TypeOf gives the type of an attribute or of nested blocks, as a reference sees it. If the
// schema is not exact, its objects may have more attributes.
func (b *Block) TypeOf(name string, exact bool) cty.Type {
	if b.once.Do(b.imply); exact {
		return b.implied.AttributeType(name)
	}
	return b.approximate.AttributeType(name)
}

// HoldsSensitive reports whether an attribute at any depth is sensitive or write-only.
func (b *Block) HoldsSensitive() bool {
	b.once.Do(b.imply)
	return b.sensitive
}

func (b *Block) imply() {
	loose := make(map[string]cty.Type, len(b.Attributes)+len(b.Blocks)+1)
	types := make(map[string]cty.Type, len(b.Attributes)+len(b.Blocks))
	for name, attr := range b.Attributes {
		types[name] = attr.Type
		if attr.Nested != nil {
			types[name] = attr.Type.WithoutOptionalAttributesDeep()
		}
		loose[name] = approximate(attr.Type)
		b.sensitive = b.sensitive || attr.Sensitive || attr.WriteOnly || attr.Nested != nil && attr.Nested.HoldsSensitive()
		b.dynamic = b.dynamic || attr.Type.HasDynamicTypes()
	}
	for name, nested := range b.Blocks {
		types[name] = nested.Nesting.of(nested.ImpliedType())
		loose[name] = nested.Nesting.of(nested.approximate)
		if nested.dynamic && nested.Nesting != Single {
			types[name], loose[name] = cty.DynamicPseudoType, cty.DynamicPseudoType
		}
		b.sensitive = b.sensitive || nested.sensitive
		b.dynamic = b.dynamic || nested.dynamic
	}
	b.implied, b.approximate = cty.Object(types), open.ApproximateType(loose)
}

func approximate(ty cty.Type) cty.Type {
	switch {
	case ty.IsListType():
		return cty.List(approximate(ty.ElementType()))
	case ty.IsSetType():
		return cty.Set(approximate(ty.ElementType()))
	case ty.IsMapType():
		return cty.Map(approximate(ty.ElementType()))
	case ty.IsObjectType():
		parts := map[string]cty.Type{}
		for name, part := range ty.AttributeTypes() {
			parts[name] = approximate(part)
		}
		return open.ApproximateType(parts)
	}
	return ty
}

// IndexesSet reports whether a path into the block's value picks from blocks that are kept in a set.
func (b *Block) IndexesSet(path address.Path) bool {
	if len(path) < 2 || path[0].Kind != address.Attr {
		return false
	}
	switch nested := b.Blocks[path[0].Name]; {
	case nested == nil:
		return false
	case nested.Nesting == Single:
		return nested.IndexesSet(path[1:])
	case nested.Nesting == Set:
		return path[1].Kind != address.Attr
	default:
		return nested.IndexesSet(path[2:])
	}
}

// targetType is the type of one element of a nested attribute as it is written.
func (b *Block) targetType() cty.Type {
	types := make(map[string]cty.Type, len(b.Attributes))
	var optional []string
	for name, attr := range b.Attributes {
		types[name] = attr.Type
		if !attr.Required {
			optional = append(optional, name)
		}
	}
	return cty.ObjectWithOptionalAttrs(types, optional)
}

func (n Nesting) of(element cty.Type) cty.Type {
	switch n {
	case List:
		return cty.List(element)
	case Set:
		return cty.Set(element)
	case Map:
		return cty.Map(element)
	default:
		return element
	}
}
