package fastcty

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfpeel/tfpeel/model"
)

// mismatch says why no conversion leads from one type to another, as a cty.PathError
// about the first part that has none. The library picks such a part at random.
func mismatch(from, to cty.Type, path cty.Path) error {
	fails := func(from, to cty.Type) bool { return !from.Equals(to) && convert.GetConversionUnsafe(from, to) == nil }
	switch {
	case from.IsObjectType() && (to.IsMapType() || to.IsObjectType() && !lacksAttribute(from, to)):
		for _, name := range slices.Sorted(maps.Keys(from.AttributeTypes())) {
			part, wanted := from.AttributeType(name), PartType(to, name, 0)
			switch {
			case !fails(part, wanted):
			case to.IsMapType():
				return mismatch(part, wanted, path.IndexString(name))
			default:
				return mismatch(part, wanted, path.GetAttr(name))
			}
		}
	case from.IsTupleType() && (to.IsListType() || to.IsSetType() || to.IsTupleType() && to.Length() == from.Length()):
		for i, part := range from.TupleElementTypes() {
			if wanted := PartType(to, "", i); fails(part, wanted) {
				return mismatch(part, wanted, path.IndexInt(i))
			}
		}
	case from.IsCollectionType() && to.IsCollectionType() && from.IsMapType() == to.IsMapType():
		return path.NewErrorf("the elements have the wrong type: %s", Describe(mismatch(from.ElementType(), to.ElementType(), nil)))
	}
	return path.NewErrorf("%s", convert.MismatchMessage(from, to))
}

func lacksAttribute(from, to cty.Type) bool {
	for name := range to.AttributeTypes() {
		if !from.HasAttribute(name) && !to.AttributeOptional(name) {
			return true
		}
	}
	return false
}

// Describe words a conversion's error, with the part of the value that it is about.
func Describe(err error) string {
	located, _ := errors.AsType[cty.PathError](err) // any other error is about the whole
	if len(located.Path) == 0 {
		return err.Error()
	}
	var path strings.Builder
	for _, step := range located.Path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			path.WriteString("." + step.Name)
		case cty.IndexStep:
			path.WriteString("[" + model.Mask(step.Key).Brief(40) + "]")
		}
	}
	return "at " + path.String() + ", " + err.Error()
}
