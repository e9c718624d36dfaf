package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Entry is a resource type or a nested block, as "providers schema -json" prints it.
type Entry struct {
	Block       content `json:"block,omitzero"`
	NestingMode string  `json:"nesting_mode,omitzero"`
	MinItems    int     `json:"min_items,omitzero"`
	MaxItems    int     `json:"max_items,omitzero"`
	// Shared stands for Block in the bundle. It counts from 1 in the type's list of blocks.
	Shared int `json:"shared,omitzero"`
}

type content struct {
	Attributes map[string]attribute `json:"attributes,omitzero"`
	BlockTypes map[string]Entry     `json:"block_types,omitzero"`
	// NestingMode is set for the content of an attribute.
	NestingMode string `json:"nesting_mode,omitzero"`
}

type attribute struct {
	Type       json.RawMessage `json:"type,omitzero"`
	NestedType *content        `json:"nested_type,omitzero"`
	Required   bool            `json:"required,omitzero"`
	Optional   bool            `json:"optional,omitzero"`
	Computed   bool            `json:"computed,omitzero"`
	Sensitive  bool            `json:"sensitive,omitzero"`
	WriteOnly  bool            `json:"write_only,omitzero"`
}

// Read gives the types in the output of "providers schema -json", by the last part of
// their provider's source and then as KIND/TYPE.
func Read(src []byte) (map[string]map[string]Entry, error) {
	var in struct {
		FormatVersion string `json:"format_version"`
		Providers     map[string]struct {
			Managed   map[string]Entry `json:"resource_schemas"`
			Data      map[string]Entry `json:"data_source_schemas"`
			Ephemeral map[string]Entry `json:"ephemeral_resource_schemas"`
		} `json:"provider_schemas"`
		// Plans and states have a format_version too, but only they have this.
		TerraformVersion string `json:"terraform_version"`
	}
	if err := json.NewDecoder(transform.NewReader(bytes.NewReader(src), unicode.BOMOverride(transform.Nop))).Decode(&in); err != nil {
		return nil, fmt.Errorf(`not the output of "providers schema -json": %w`, err)
	}
	if in.FormatVersion == "" || (in.Providers == nil && in.TerraformVersion != "") {
		return nil, errors.New(`not the output of "providers schema -json"`)
	}
	if major, _, _ := strings.Cut(in.FormatVersion, "."); major != "0" && major != "1" {
		return nil, fmt.Errorf("the schemas have format version %q, which is too new for this tfpeel", in.FormatVersion)
	}
	providers := map[string]map[string]Entry{}
	// In order, so that the outcome is fixed where two sources end alike.
	for _, source := range slices.Sorted(maps.Keys(in.Providers)) {
		name, p := path.Base(source), in.Providers[source]
		if providers[name] == nil {
			providers[name] = map[string]Entry{}
		}
		for kind, types := range map[Kind]map[string]Entry{Managed: p.Managed, Data: p.Data, Ephemeral: p.Ephemeral} {
			for typeName, entry := range types {
				providers[name][kind.key(typeName)] = entry
			}
		}
	}
	return providers, nil
}
