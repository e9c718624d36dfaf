package fastcty

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
)

// ContainsMarked is v.ContainsMarked, which sorts each object and set, and builds a path to each part.
func ContainsMarked(v cty.Value) bool {
	switch ty := v.Type(); {
	case v.IsMarked():
		return true
	case !v.IsKnown() || v.IsNull():
	case ty.IsObjectType():
		for name := range ty.AttributeTypes() {
			if ContainsMarked(v.GetAttr(name)) {
				return true
			}
		}
	case ctyval.IsList(ty) || ty.IsMapType(): // a set takes the marks of its members
		for parts := v.ElementIterator(); parts.Next(); {
			if _, part := parts.Element(); ContainsMarked(part) {
				return true
			}
		}
	}
	return false
}
