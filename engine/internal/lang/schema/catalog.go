package schema

import (
	"fmt"

	"github.com/tfpeel/tfpeel/engine/internal/lang/schema/internal/wire"
)

// Kind tells apart the blocks that may share a type name.
type Kind int

// The kinds, for resource, data and ephemeral blocks.
const (
	Managed   = Kind(wire.Managed)
	Data      = Kind(wire.Data)
	Ephemeral = Kind(wire.Ephemeral)
)

// Catalog finds the schemas of resource types.
type Catalog struct {
	// Both are nil in the bundled catalog.
	providers map[string]bool
	blocks    map[wire.Key]*Block
}

// Bundled returns the schemas that are built into the program.
func Bundled() *Catalog { return &Catalog{} }

// Parse reads the output of "providers schema -json". The result stands in
// place of the bundled schemas, but always has the built-in provider.
func Parse(providersSchemaJSON []byte) (*Catalog, error) {
	doc, err := wire.Read(providersSchemaJSON)
	if err != nil {
		return nil, err
	}
	c := &Catalog{providers: doc.Providers, blocks: make(map[wire.Key]*Block, len(doc.Tables))}
	types := typeCache{}
	for key, table := range doc.Tables {
		if c.blocks[key], err = decode(table, types); err != nil {
			return nil, fmt.Errorf("schema of %s: %w", key.Type, err)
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
	key := wire.Key{Provider: provider, Kind: wire.Kind(kind), Type: typeName}
	switch {
	case c.providers[provider]:
		return c.blocks[key], true
	case provider == builtinProvider:
		return builtins[kind][typeName], true
	case c.providers == nil:
		return bundled(key), false
	default:
		return nil, false
	}
}

// Covers reports whether the provider's schema is exact, so that a type name
// that it lacks is an error.
func (c *Catalog) Covers(provider string) bool {
	return provider == builtinProvider || c.providers[provider]
}
