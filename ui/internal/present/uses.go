package present

import (
	"slices"

	"github.com/tfpeel/tfpeel/model"
)

// NoUses follows the name of an input that reaches nothing.
const NoUses = " reaches no instance and no output."

// roles lists what an input can do in a leaf, in the order shown.
var roles = []string{"value", "selects", "overridden"}

// UseVerbs has the words for each role, as in "var.size chooses 3 values".
var UseVerbs = map[string]string{"value": "is in", "selects": "chooses", "overridden": "is overridden in"}

// Uses groups the leaves that an input reaches by its role in them.
func Uses(uses []model.Use) [][]model.Use {
	byRole := func(a, b model.Use) int { return slices.Index(roles, a.Role) - slices.Index(roles, b.Role) }
	return GroupBy(slices.SortedStableFunc(slices.Values(uses), byRole), func(use model.Use) string { return use.Role })
}
