package schema

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfpeel/tfpeel/engine/internal/lang/schema/internal/wire"
)

// decode builds a table's blocks, each once however often it is nested, and
// returns the outermost.
func decode(table wire.Table, types typeCache) (*Block, error) {
	blocks := make([]*Block, len(table))
	for i, row := range table {
		block := &Block{
			Attributes: make(map[string]*Attribute, len(row)),
			Blocks:     map[string]*Nested{},
		}
		for _, field := range row {
			if field.Flags&wire.IsBlock != 0 {
				block.Blocks[field.Name] = &Nested{
					Block:    blocks[field.Row],
					Nesting:  Nesting(field.Nesting),
					MinItems: field.MinItems,
					MaxItems: field.MaxItems,
				}
				continue
			}
			attr, err := decodeAttribute(field, blocks, types)
			if err != nil {
				return nil, fmt.Errorf("attribute %q: %w", field.Name, err)
			}
			block.Attributes[field.Name] = attr
		}
		blocks[i] = block
	}
	return blocks[len(blocks)-1], nil
}

func decodeAttribute(field wire.Field, blocks []*Block, types typeCache) (*Attribute, error) {
	attr := &Attribute{
		Required:  field.Flags&wire.Required != 0,
		Optional:  field.Flags&wire.Optional != 0,
		Computed:  field.Flags&wire.Computed != 0,
		Sensitive: field.Flags&wire.Sensitive != 0,
		WriteOnly: field.Flags&wire.WriteOnly != 0,
	}
	if field.Nesting != wire.NotNested {
		attr.Nested, attr.Nesting = blocks[field.Row], Nesting(field.Nesting)
		attr.Type = attr.Nesting.of(attr.Nested.targetType())
		return attr, nil
	}
	var err error
	attr.Type, err = types.parse(field.Type)
	return attr, err
}

// typeCache maps a type's JSON to the type. A handful of types cover most
// attributes, and parsing one is slow.
type typeCache map[string]cty.Type

func (c typeCache) parse(text string) (ty cty.Type, err error) {
	if ty, ok := c[text]; ok {
		return ty, nil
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
