package expr

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
)

// secretMeetsGuess reports whether the call makes a secret that could confirm a guest's guess, and so must be unknown.
func (e *Call) secretMeetsGuess(scope Scope) bool {
	if !e.Traits.Has(funcs.MarksSensitive) && !e.encodesSecret {
		return false
	}
	host := FrameOf(scope).Host
	return host != nil && host.MeetsGuess(e)
}

// MarkSecrets marks the attributes that a schema calls sensitive, at any depth of
// one object or of a collection of them. A null holds no secret.
func MarkSecrets(v cty.Value, block *schema.Block, nesting schema.Nesting) cty.Value {
	if block == nil || !block.HoldsSensitive() || address.IsLeaf(v) {
		return v
	}
	return open.MapParts(v, func(name string, _ int, part cty.Value) cty.Value {
		switch attr, nested := block.Attributes[name], block.Blocks[name]; {
		case nesting != schema.Single:
			return MarkSecrets(part, block, schema.Single)
		case nested != nil:
			return MarkSecrets(part, nested.Block, nested.Nesting)
		case attr != nil:
			return markAttribute(part, attr)
		}
		return part
	})
}

func markAttribute(v cty.Value, attr *schema.Attribute) cty.Value {
	if (attr.Sensitive || attr.WriteOnly) && !v.IsNull() {
		return v.Mark(funcs.Sensitive)
	}
	return MarkSecrets(v, attr.Nested, attr.Nesting)
}
