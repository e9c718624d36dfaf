package schema

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"
)

// Kind tells apart the blocks that may share a type name.
type Kind string

// The kinds.
const (
	Managed   Kind = "resource"
	Data      Kind = "data"
	Ephemeral Kind = "ephemeral"
)

func (k Kind) key(typeName string) string { return string(k) + "/" + typeName }

// Catalog finds the schemas of resource types.
type Catalog struct {
	// providers is keyed as Read's result is. It is nil in the bundled catalog.
	providers map[string]map[string]*Block
}

// Bundled returns the schemas that are built into the program.
func Bundled() *Catalog { return &Catalog{} }

// Parse reads the output of "providers schema -json". The result stands in
// place of the bundled schemas, but always has the built-in provider.
func Parse(providersSchemaJSON []byte) (*Catalog, error) {
	providers, err := Read(providersSchemaJSON)
	if err != nil {
		return nil, err
	}
	c, d := &Catalog{map[string]map[string]*Block{}}, decoder{types: typeCache{}}
	for provider, entries := range providers {
		c.providers[provider] = make(map[string]*Block, len(entries))
		for key, entry := range entries {
			if c.providers[provider][key], err = d.block(entry.Block); err != nil {
				return nil, fmt.Errorf("schema of %s: %w", key, err)
			}
		}
	}
	return c, nil
}

// Lookup returns the schema of a type, or nil if there is none. The provider is
// the last part of its source, such as "aws" or "google-beta".
//
// Where exact is true a missing name, of the type or within it, is an error.
// Otherwise the user's provider may be of a version that has it.
func (c *Catalog) Lookup(provider string, kind Kind, typeName string) (block *Block, exact bool) {
	switch {
	case c.providers[provider] != nil:
		return c.providers[provider][kind.key(typeName)], true
	case provider == builtinProvider:
		return builtins[kind][typeName], true
	case c.providers == nil:
		return bundled(provider, kind.key(typeName)), false
	default:
		return nil, false
	}
}

// Covers reports whether the provider's schema is exact, so that a type name
// that it lacks is an error.
func (c *Catalog) Covers(provider string) bool {
	return provider == builtinProvider || c.providers[provider] != nil
}

const builtinProvider = "terraform"

// The built-in provider is spelled out so that a module that uses only its
// types never reads the bundle.
var builtins = map[Kind]map[string]*Block{
	Managed: {"terraform_data": {Attributes: map[string]*Attribute{
		"id":               {Type: cty.String, Computed: true},
		"input":            {Type: cty.DynamicPseudoType, Optional: true},
		"output":           {Type: cty.DynamicPseudoType, Computed: true},
		"triggers_replace": {Type: cty.DynamicPseudoType, Optional: true},
	}}},
	Data: {"terraform_remote_state": {Attributes: map[string]*Attribute{
		"backend":   {Type: cty.String, Required: true},
		"config":    {Type: cty.DynamicPseudoType, Optional: true},
		"defaults":  {Type: cty.DynamicPseudoType, Optional: true},
		"outputs":   {Type: cty.DynamicPseudoType, Computed: true},
		"workspace": {Type: cty.String, Optional: true},
	}}},
}
