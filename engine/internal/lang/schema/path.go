package schema

import "github.com/tfpeel/tfpeel/engine/internal/lang/address"

// AttributeAt gives the innermost attribute that a path into the block's value ends at or passes through.
// It is nil if there is none, or if the block is nil.
func (b *Block) AttributeAt(path address.Path) (found *Attribute) {
	for b != nil && len(path) > 0 {
		var nesting Nesting
		if attr := b.Attributes[path[0].Name]; attr != nil {
			found, b, nesting = attr, attr.Nested, attr.Nesting
		} else if nested := b.Blocks[path[0].Name]; nested != nil {
			b, nesting = nested.Block, nested.Nesting
		} else {
			break
		}
		if path = path[1:]; nesting != Single && len(path) > 0 {
			path = path[1:]
		}
	}
	return found
}
