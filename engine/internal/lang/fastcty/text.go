package fastcty

import (
	"maps"
	"math/big"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

// NumberText is the string that a known, unmarked, non-null number converts to.
func NumberText(v cty.Value) string {
	f := v.AsBigFloat()
	// The library prints the fewest digits that identify the number at its
	// precision, so a large integer of low precision ends in zeros. Zero may
	// have a sign.
	if n, accuracy := f.Int64(); accuracy == big.Exact && f.MantExp(nil) <= int(f.Prec()) && (n != 0 || !f.Signbit()) {
		return strconv.FormatInt(n, 10)
	}
	return f.Text('f', -1)
}

// Keys returns the sorted keys of a known, unmarked, non-null map or object.
func Keys(v cty.Value) []string {
	keys := make([]string, 0, v.LengthInt())
	if ty := v.Type(); ty.IsObjectType() {
		keys = slices.AppendSeq(keys, maps.Keys(ty.AttributeTypes()))
		slices.Sort(keys)
		return keys
	}
	for key := range v.Elements() {
		keys = append(keys, key.AsString())
	}
	return keys
}

// entries returns the elements of a known, unmarked, non-null collection, and those of a map or object with their Keys.
func entries(v cty.Value) (keys []string, elems []cty.Value) {
	switch ty := v.Type(); {
	case ty.IsMapType():
		return Keys(v), v.AsValueSlice()
	case !ty.IsObjectType():
		return nil, v.AsValueSlice()
	}
	keys = Keys(v)
	elems = make([]cty.Value, len(keys))
	for i, key := range keys {
		elems[i] = v.GetAttr(key)
	}
	return keys, elems
}
