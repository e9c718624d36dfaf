package schema

import (
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

var nestingModes = map[string]Nesting{"single": Single, "group": Single, "list": List, "set": Set, "map": Map}

// decoder makes blocks from their JSON.
type decoder struct {
	// shared holds what an Entry's Shared refers to.
	shared []*Block
	types  typeCache
}

func (d *decoder) block(in content) (_ *Block, err error) {
	block := &Block{Attributes: make(map[string]*Attribute, len(in.Attributes)), Blocks: map[string]*Nested{}}
	for name, attr := range in.Attributes {
		if block.Attributes[name], err = d.attribute(attr); err != nil {
			return nil, fmt.Errorf("attribute %q: %w", name, err)
		}
	}
	for name, entry := range in.BlockTypes {
		if block.Blocks[name], err = d.nested(entry); err != nil {
			return nil, fmt.Errorf("block %q: %w", name, err)
		}
	}
	return block, nil
}

func (d *decoder) nested(in Entry) (_ *Nested, err error) {
	nested := &Nested{Nesting: nestingModes[in.NestingMode], MinItems: in.MinItems, MaxItems: in.MaxItems}
	switch {
	case nested.Nesting == 0:
		err = fmt.Errorf("unknown nesting mode %q", in.NestingMode)
	case 0 < in.Shared && in.Shared <= len(d.shared):
		nested.Block = d.shared[in.Shared-1]
	default:
		nested.Block, err = d.block(in.Block)
	}
	return nested, err
}

func (d *decoder) attribute(in attribute) (_ *Attribute, err error) {
	attr := &Attribute{Required: in.Required, Optional: in.Optional, Computed: in.Computed, Sensitive: in.Sensitive, WriteOnly: in.WriteOnly}
	if in.NestedType == nil {
		attr.Type, err = d.types.parse(string(in.Type))
		return attr, err
	}
	nested, err := d.nested(Entry{Block: *in.NestedType, NestingMode: in.NestedType.NestingMode})
	if err != nil {
		return nil, err
	}
	attr.Nested, attr.Nesting, attr.Type = nested.Block, nested.Nesting, nested.Nesting.of(nested.targetType())
	return attr, nil
}

// typeCache maps a type's JSON to the type. A handful of types cover most
// attributes, and parsing one is slow.
type typeCache map[string]cty.Type

func (c typeCache) parse(text string) (ty cty.Type, err error) {
	if ty, ok := c[text]; ok {
		return ty, nil
	}
	if text == "" {
		return cty.NilType, errors.New("it has no type")
	}
	// cty panics on some malformed types, such as an optional attribute that
	// the object does not have.
	defer func() {
		if recover() != nil {
			ty, err = cty.NilType, fmt.Errorf("invalid type %.60s", text)
		}
	}()
	if ty, err = ctyjson.UnmarshalType([]byte(text)); err != nil {
		return cty.NilType, err
	}
	// This walks the whole type, so a null within it panics here and not later.
	ty = ty.WithoutOptionalAttributesDeep()
	c[text] = ty
	return ty, nil
}
