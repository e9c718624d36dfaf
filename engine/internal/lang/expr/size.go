package expr

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/limits"
)

// countNodes refuses a value that is small in memory, by sharing, but would take too
// long to walk. It gives an estimate of the number of its parts.
func countNodes(v cty.Value, at hcl.Range) int {
	s := scale{left: limits.ValueNodes}
	if s.value(v, limits.ValueDepth); s.left < 0 {
		AbortOverLimit(at, "This value passes the size limit of %d parts, or the depth limit of %d levels.", limits.ValueNodes, limits.ValueDepth)
	}
	return limits.ValueNodes - s.left
}

type scale struct{ left int }

// value goes by the type where it can, which is much quicker. A type does not
// tell lengths, so it looks into the value where collections hold collections,
// and takes their first element as typical.
func (s *scale) value(v cty.Value, depth int) {
	ty, before := v.Type(), s.left
	nesting := s.kind(ty, depth)
	if v, _ = v.Unmark(); s.left < 0 || nesting == 0 || !v.IsKnown() || v.IsNull() || ty.IsSetType() && nesting == 1 {
		return
	}
	if !ty.IsCollectionType() && nesting < shallowCollections {
		return
	}
	s.left = before - 1
	for it := v.ElementIterator(); s.left >= 0 && it.Next(); {
		_, part := it.Element()
		if s.value(part, depth-1); ty.IsCollectionType() && nesting < shallowCollections {
			s.left = before - (before-s.left)*v.LengthInt()
			return
		}
	}
}

// shallowCollections is the nesting of lists, maps and sets from which every
// element is weighed.
const shallowCollections = 4

// kind weighs a type, and gives the deepest nesting of collections in it.
func (s *scale) kind(ty cty.Type, depth int) (nesting int) {
	if s.left--; depth < 0 {
		s.left = -1
	}
	switch {
	case s.left < 0 || ty.IsPrimitiveType():
	case ty.IsObjectType():
		for _, part := range ty.AttributeTypes() {
			nesting = max(nesting, s.kind(part, depth-1))
		}
	case ty.IsTupleType():
		for _, part := range ty.TupleElementTypes() {
			nesting = max(nesting, s.kind(part, depth-1))
		}
	case ty.IsCollectionType():
		return s.kind(ty.ElementType(), depth-1) + 1
	}
	return nesting
}
