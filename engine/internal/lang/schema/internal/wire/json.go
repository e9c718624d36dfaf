package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// Document is the content of "providers schema -json" output. Providers go by
// the last part of their source.
type Document struct {
	Providers map[string]bool
	Tables    map[Key]Table
}

type jsonDocument struct {
	FormatVersion string `json:"format_version"`
	Providers     map[string]struct {
		Managed   map[string]jsonBlockType `json:"resource_schemas"`
		Data      map[string]jsonBlockType `json:"data_source_schemas"`
		Ephemeral map[string]jsonBlockType `json:"ephemeral_resource_schemas"`
	} `json:"provider_schemas"`

	// Plans and states have a format_version too, but only they have this.
	TerraformVersion string `json:"terraform_version"`
}

type jsonBlockType struct {
	Block struct {
		Attributes map[string]jsonAttribute `json:"attributes"`
		BlockTypes map[string]jsonBlockType `json:"block_types"`
	} `json:"block"`
	NestingMode string `json:"nesting_mode"`
	MinItems    int    `json:"min_items"`
	MaxItems    int    `json:"max_items"`
}

type jsonAttribute struct {
	Type       json.RawMessage `json:"type"`
	NestedType *struct {
		Attributes  map[string]jsonAttribute `json:"attributes"`
		NestingMode string                   `json:"nesting_mode"`
	} `json:"nested_type"`
	Required  bool `json:"required"`
	Optional  bool `json:"optional"`
	Computed  bool `json:"computed"`
	Sensitive bool `json:"sensitive"`
	WriteOnly bool `json:"write_only"`
}

// Read parses "providers schema -json" output.
func Read(src []byte) (*Document, error) {
	var in jsonDocument
	if err := json.Unmarshal(bytes.TrimPrefix(src, []byte("\ufeff")), &in); err != nil {
		return nil, fmt.Errorf(`not the output of "providers schema -json": %w`, err)
	}
	if in.FormatVersion == "" || (in.Providers == nil && in.TerraformVersion != "") {
		return nil, errors.New(`not the output of "providers schema -json"`)
	}
	if major, _, _ := strings.Cut(in.FormatVersion, "."); major != "0" && major != "1" {
		return nil, fmt.Errorf("the schemas have format version %q, which is too new for this tfpeel", in.FormatVersion)
	}
	doc := &Document{Providers: map[string]bool{}, Tables: map[Key]Table{}}
	// In order, so that the outcome is fixed where two sources end alike.
	for _, source := range slices.Sorted(maps.Keys(in.Providers)) {
		name, p := path.Base(source), in.Providers[source]
		doc.Providers[name] = true
		for kind, types := range map[Kind]map[string]jsonBlockType{Managed: p.Managed, Data: p.Data, Ephemeral: p.Ephemeral} {
			for typeName, t := range types {
				f := folder{rows: map[string]int{}}
				if _, err := f.add(t.Block.Attributes, t.Block.BlockTypes); err != nil {
					return nil, fmt.Errorf("schema of %s: %w", typeName, err)
				}
				doc.Tables[Key{name, kind, typeName}] = f.table
			}
		}
	}
	return doc, nil
}

// folder turns a tree of blocks into a table of the distinct ones.
type folder struct {
	table Table
	rows  map[string]int // by encoded content
}

// add returns the index of the row for a block.
func (f *folder) add(attrs map[string]jsonAttribute, blocks map[string]jsonBlockType) (int, error) {
	row := make(Row, 0, len(attrs)+len(blocks))
	for _, name := range slices.Sorted(maps.Keys(attrs)) {
		field, err := f.attribute(name, attrs[name])
		if err != nil {
			return 0, fmt.Errorf("attribute %q: %w", name, err)
		}
		row = append(row, field)
	}
	for _, name := range slices.Sorted(maps.Keys(blocks)) {
		field, err := f.block(name, blocks[name])
		if err != nil {
			return 0, fmt.Errorf("block %q: %w", name, err)
		}
		row = append(row, field)
	}
	content := string(row.appendTo(nil))
	index, seen := f.rows[content]
	if !seen {
		index = len(f.table)
		f.rows[content] = index
		f.table = append(f.table, row)
	}
	return index, nil
}

func (f *folder) attribute(name string, a jsonAttribute) (field Field, err error) {
	field = Field{Name: name, Type: string(a.Type)}
	field.Flags = Required.when(a.Required) | Optional.when(a.Optional) | Computed.when(a.Computed) |
		Sensitive.when(a.Sensitive) | WriteOnly.when(a.WriteOnly)
	if a.NestedType == nil {
		if field.Type == "" {
			err = errors.New("it has no type")
		}
		return field, err
	}
	if field.Nesting, err = parseNesting(a.NestedType.NestingMode); err != nil {
		return field, err
	}
	field.Row, err = f.add(a.NestedType.Attributes, nil)
	return field, err
}

func (f *folder) block(name string, b jsonBlockType) (field Field, err error) {
	field = Field{Name: name, Flags: IsBlock, MinItems: b.MinItems, MaxItems: b.MaxItems}
	if field.Nesting, err = parseNesting(b.NestingMode); err != nil {
		return field, err
	}
	field.Row, err = f.add(b.Block.Attributes, b.Block.BlockTypes)
	return field, err
}

func (f Flags) when(set bool) Flags {
	if set {
		return f
	}
	return 0
}

var nestingModes = map[string]Nesting{"single": Single, "group": Single, "list": List, "set": Set, "map": Map}

func parseNesting(mode string) (Nesting, error) {
	if nesting, ok := nestingModes[mode]; ok {
		return nesting, nil
	}
	return NotNested, fmt.Errorf("unknown nesting mode %q", mode)
}
