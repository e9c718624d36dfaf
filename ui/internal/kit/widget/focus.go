package widget

import "github.com/tfpeel/tfpeel/ui/internal/kit/view"

// While makes bindings idle unless they apply, such as while their pane has the focus.
func While(applies bool, groups ...[]view.Binding) []view.Binding {
	var all []view.Binding
	for _, group := range groups {
		for _, binding := range group {
			all = append(all, binding.When(applies))
		}
	}
	return all
}
