package expr

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
)

// countNodes refuses a value that is small in memory, by sharing, but would take too
// long to walk. It gives an estimate of the number of its parts.
func countNodes(v cty.Value, at hcl.Range) int {
	c := nodeCounter{left: limits.ValueNodes}
	if c.countValue(v, limits.ValueDepth); c.left < 0 {
		AbortOverLimit(at, "This value passes the size limit of %d parts, or the depth limit of %d levels.", limits.ValueNodes, limits.ValueDepth)
	}
	return limits.ValueNodes - c.left
}

// nodeCounter counts down from the limit, and stops once left is negative.
type nodeCounter struct{ left int }

// countValue goes by the type where it can, which is much quicker. A type does not
// tell lengths, so it looks into the value where collections hold collections,
// and takes their first element as typical.
func (c *nodeCounter) countValue(v cty.Value, depth int) {
	ty, before := v.Type(), c.left
	nesting := c.countType(ty, depth)
	if v, _ = v.Unmark(); c.left < 0 || nesting == 0 || !v.IsKnown() || v.IsNull() || ty.IsSetType() && nesting == 1 {
		return
	}
	if !ty.IsCollectionType() && nesting < shallowCollections {
		return
	}
	c.left = before - 1
	for it := v.ElementIterator(); c.left >= 0 && it.Next(); {
		_, part := it.Element()
		if c.countValue(part, depth-1); ty.IsCollectionType() && nesting < shallowCollections {
			c.left = before - (before-c.left)*v.LengthInt()
			return
		}
	}
}

// shallowCollections is the nesting of lists, maps and sets from which every
// element is counted.
const shallowCollections = 4

// countType counts the parts of a type, and gives the deepest nesting of collections in it.
func (c *nodeCounter) countType(ty cty.Type, depth int) (nesting int) {
	if c.left--; depth < 0 {
		c.left = -1
	}
	switch {
	case c.left < 0 || ty.IsPrimitiveType():
	case ty.IsObjectType():
		for _, part := range ty.AttributeTypes() {
			nesting = max(nesting, c.countType(part, depth-1))
		}
	case ty.IsTupleType():
		for _, part := range ty.TupleElementTypes() {
			nesting = max(nesting, c.countType(part, depth-1))
		}
	case ty.IsCollectionType():
		return c.countType(ty.ElementType(), depth-1) + 1
	}
	return nesting
}
