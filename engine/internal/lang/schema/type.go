package schema

import "github.com/zclconf/go-cty/cty"

// ParseType reads a type as schemas and state files write it, such as ["set","string"].
func ParseType(text string) (cty.Type, error) { return typeCache{}.parse(text) }
