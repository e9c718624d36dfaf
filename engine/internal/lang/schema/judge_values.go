package schema

import (
	"encoding/json"
	"net/netip"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/model"
)

// These take unmarked values, with cty.NilVal for one that is not there.

func isUnknown(v cty.Value) bool {
	return ctyval.IsPresent(v) && (!v.IsKnown() || v.Type().IsCapsuleType())
}

func isText(v cty.Value) bool { return v.Type() == cty.String && v.IsKnown() }

// isBlank picks nothing, "", 0, false, and a collection with nothing but nulls.
func isBlank(v cty.Value) bool {
	switch {
	case !ctyval.IsPresent(v):
		return true
	case isUnknown(v):
		return false
	case v.Type().IsPrimitiveType():
		return slices.ContainsFunc([]cty.Value{cty.StringVal(""), cty.Zero, cty.False}, v.RawEquals)
	}
	return !slices.ContainsFunc(v.AsValueSlice(), func(element cty.Value) bool { return !element.IsNull() })
}

// equal takes a list, a set and a tuple for the same.
func equal(a, b cty.Value) bool {
	a, _ = a.UnmarkDeep()
	b, _ = b.UnmarkDeep()
	return model.Reveal(a).Equal(model.Reveal(b))
}

// blocksIn gives the blocks of one type, which are a list unless there can only be one.
func blocksIn(v cty.Value) (blocks []cty.Value) {
	switch {
	case !ctyval.IsPresent(v):
		return nil
	case !ctyval.IsListOrSet(v.Type()):
		return []cty.Value{v}
	}
	for _, block := range address.Elements(v) {
		blocks = append(blocks, ctyval.Unmarked(block))
	}
	return blocks
}

// missingFrom gives those of the wanted values that are not among some others.
func missingFrom(others, wanted []cty.Value) []cty.Value {
	return slices.DeleteFunc(slices.Clone(wanted), func(v cty.Value) bool {
		return slices.ContainsFunc(others, func(other cty.Value) bool { return equal(v, other) })
	})
}

func isRange(v cty.Value) bool {
	if !isText(v) {
		return false
	}
	_, err := netip.ParsePrefix(v.AsString())
	return err == nil
}

// exceeds reports whether one known value is greater than another, in the sense of Rule.Grow.
func exceeds(a, b cty.Value) bool {
	switch {
	case a.Type() == cty.Number && b.Type() == cty.Number:
		return a.GreaterThan(b).True()
	case a.Type() == cty.Bool && b.Type() == cty.Bool:
		return a.True() && b.False()
	case isRange(a) && isRange(b):
		x, y := netip.MustParsePrefix(a.AsString()), netip.MustParsePrefix(b.AsString())
		return x.Bits() < y.Bits() && x.Overlaps(y)
	case isText(a) && isText(b):
		x, y := versionOf(a), versionOf(b)
		return x != nil && y != nil && x.GreaterThan(y)
	case a.CanIterateElements() && b.CanIterateElements():
		return a.LengthInt() > b.LengthInt() && len(missingFrom(a.AsValueSlice(), b.AsValueSlice())) == 0
	}
	return false
}

var versionText = regexp.MustCompile(`^[A-Za-z_]*(\d+(?:[._]\d+)*)(?:\.x)?$`)

// versionOf reads "7.1", "6.x" or "REDIS_7_0". It gives nil for any other text.
func versionOf(text cty.Value) *version.Version {
	parsed, _ := version.NewVersion(strings.ReplaceAll(versionText.ReplaceAllString(text.AsString(), "$1"), "_", "."))
	return parsed
}

func sameJSON(a, b string) bool {
	var x, y any
	return json.Unmarshal([]byte(a), &x) == nil && json.Unmarshal([]byte(b), &y) == nil && reflect.DeepEqual(x, y)
}
