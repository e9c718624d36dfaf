package computedpolicy

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// Google gives the document of a google_iam_policy, or nil. The arguments must hold no marks.
func Google(arguments cty.Value) *Part {
	ok := true
	written := read(arguments, Origin{}, &ok)
	if !ok || written.get("audit_config").orNil() != nil {
		return nil
	}
	// Bindings with one role and condition become one, and that key also orders them.
	bindings, holes := object(), []*Part(nil)
	for _, block := range written.get("binding").list() {
		role, conditions := block.get("role"), block.get("condition").list()
		if role == nil || role.isHole() || len(conditions) > 0 && !conditions[0].Value().IsWhollyKnown() {
			holes = append(holes, holeOver(block))
			continue
		}
		key, binding := role.text(), object()
		for _, condition := range conditions {
			key = strings.Join([]string{key, condition.get("expression").text(), condition.get("title").text(),
				condition.get("description").text()}, "\x00")
			binding.set("condition", object().set("description", condition.get("description").orNil()).
				set("expression", condition.get("expression").orNil()).set("title", condition.get("title").orNil()))
		}
		members := append(bindings.get(key).get("members").list(), block.get("members").list()...)
		slices.SortStableFunc(members, func(a, b *Part) int { return strings.Compare(a.text(), b.text()) })
		bindings.setSorted(key, binding.set("members", (&Part{items: members}).orNil()).set("role", role.orNil()))
	}
	return object().set("bindings", (&Part{items: append(bindings.items, holes...)}).orNil())
}
