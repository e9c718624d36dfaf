package review

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
)

// isRetyped reports whether a moved block gives an instance another type, whose provider then translates its state.
func (o *outcome) isRetyped() bool { return o.old.Cell.Type != o.now.Cell.Type }

// compareWithNullResource compares a terraform_data with the null_resource whose state it takes over.
// The triggers become triggers_replace, as an object of strings.
func (c comparison) compareWithNullResource() {
	at := func(whole cty.Value, name string) part {
		path := address.Path{{Name: name}}
		value, _ := address.Follow(whole, path) // cty.NilVal if it is not there
		return part{path, value}
	}
	old, now := c.base.Value(c.old), c.head.Value(c.now)
	c.compare(at(old, "input"), at(now, "input"))
	c.compare(at(old, "triggers"), at(now, "triggers_replace"))
	before, after := at(c.old.Written, "triggers"), at(c.now.Written, "triggers_replace")
	if triggers := ctyval.Unmarked(before.value); before.isSet() && after.isSet() && !address.IsLeaf(triggers) && c.showsTypes() {
		c.compareTypes(after.path, cty.ObjectVal(triggers.AsValueMap()).Type(), after.value.Type())
	}
}
