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
	if ty := v.Type(); ty.IsObjectType() {
		return slices.Sorted(maps.Keys(ty.AttributeTypes()))
	}
	keys := make([]string, 0, v.LengthInt())
	for key := range v.Elements() {
		keys = append(keys, key.AsString())
	}
	return keys
}
