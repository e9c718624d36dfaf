package expr

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
)

// positionAttribute sorts after every name in a schema, so it breaks only ties.
const positionAttribute = "~position"

// inSetOrder sorts blocks as cty sorts the set that a provider keeps them in,
// and drops exact duplicates, as that set does.
func inSetOrder(items []Item, block *schema.Block) []Item {
	members := make([]cty.Value, len(items))
	for i, item := range items {
		plain, _ := item.Value.UnmarkDeep()
		attrs := sortable(plain, block)
		attrs[positionAttribute] = cty.NumberIntVal(int64(i))
		members[i] = cty.ObjectVal(attrs)
	}
	if !cty.CanSetVal(members) {
		return items
	}
	sorted := make([]Item, 0, len(items))
	for _, member := range cty.SetVal(members).AsValueSlice() {
		position, _ := member.GetAttr(positionAttribute).AsBigFloat().Int64()
		item := items[position]
		if n := len(sorted); n == 0 || !item.Value.RawEquals(sorted[n-1].Value) || !item.Value.IsWhollyKnown() {
			sorted = append(sorted, item)
		}
	}
	return sorted
}

// sortable gives every block the same type, by filling in what it leaves out.
func sortable(written cty.Value, block *schema.Block) map[string]cty.Value {
	attrs := map[string]cty.Value{}
	for name, attr := range block.Attributes {
		ty := attr.Type.WithoutOptionalAttributesDeep()
		attrs[name] = cty.NullVal(ty)
		if attr.Computed {
			attrs[name] = cty.UnknownVal(ty)
		}
		if written.Type().HasAttribute(name) {
			if value := written.GetAttr(name); !value.IsNull() && value.Type().Equals(ty) {
				attrs[name] = value
			}
		}
	}
	for name, nested := range block.Blocks {
		ty := nested.ImpliedType()
		var elements []cty.Value
		if written.Type().HasAttribute(name) && written.GetAttr(name).Type().IsTupleType() {
			for _, element := range written.GetAttr(name).AsValueSlice() {
				elements = append(elements, cty.ObjectVal(sortable(element, nested.Block)))
			}
		}
		attrs[name] = cty.ListValEmpty(ty)
		if len(elements) > 0 && cty.CanListVal(elements) {
			attrs[name] = cty.ListVal(elements)
		}
	}
	return attrs
}
