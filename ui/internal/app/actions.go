package app

import (
	"slices"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/views/page"
)

func (m *Model) actionsKey() view.Binding {
	return view.Key("search the actions that apply here, and run one", m.showActions, ";").Hinted("actions").When(m.nav.scene != nil)
}

// showActions lists what the keys would do now, to search and to run: first those of the view, then those of the selection.
func (m *Model) showActions() {
	reached, taken := map[string]string{}, map[string]bool{}
	for _, binding := range m.bindings() {
		for _, key := range binding.Keys() {
			if action := binding.Help().Desc; binding.Enabled() && !taken[key] {
				taken[key] = true
				if reached[action] == "" {
					reached[action] = key
				}
			}
		}
	}
	for _, move := range page.Lists().Bindings {
		if key := move.Keys()[0]; key != "/" && key != "esc" {
			delete(reached, move.Help().Desc)
		}
	}
	var choices []page.Choice
	for _, binding := range slices.Concat(m.nav.current.Bindings(), selectionActions{m.shell}.applying(), inputActions{m.shell}.whatIfKeys(),
		inputActions{m.shell}.layerKeys(), m.navigationKeys(), m.tour.keys(), m.presenter.keys(), m.helpAndQuitKeys()) {
		if action := binding.Help().Desc; binding.Enabled() && reached[action] != "" {
			choices = append(choices, page.Choice{Name: action, Remark: reached[action], Do: binding.Do})
			delete(reached, action)
		}
	}
	title := "Actions"
	if address := m.nav.here().Address; address != "" {
		title += " on " + address
	}
	m.Open(page.NewMenu(m.shell, title, choices))
}

// applying leaves out the keys that would only say that the selection is of the wrong sort.
func (a selectionActions) applying() []view.Binding {
	here := a.nav.here()
	hasAddress, hasPlace := here.Address != "", !here.Place.IsZero()
	applies := map[string]bool{
		"F": here.Fetchable && a.access.Fetch != nil, "D": a.nav.scene.NotLoaded > 0 && a.access.FetchAll != nil,
		"I": a.instance() != "", "v": here.Value.Kind() != model.KindAbsent, "x": hasAddress, "t": hasAddress && !a.nav.scene.Empty[view.Templates],
		"u": hasAddress || hasPlace, "Y": hasAddress || hasPlace, "o": hasPlace, "e": hasPlace && a.access.OSPath != nil,
	}
	return slices.DeleteFunc(a.keys(), func(binding view.Binding) bool {
		does, depends := applies[binding.Keys()[0]]
		return depends && !does
	})
}

// instance gives the instance that is selected, or that the selected attribute is in, or nothing.
func (a selectionActions) instance() string {
	if a.nav.scene == nil {
		return ""
	}
	_, instance, _, _ := a.nav.scene.Snapshot.Locate(a.nav.here().Address) // what names nothing is no instance
	return instance
}

func (a selectionActions) showInstance() {
	if instance := a.instance(); instance != "" {
		a.Open(page.NewInstance(a.shell, instance))
	} else {
		a.Say("Select an instance first.")
	}
}

// firstError gives where a broken module opens. What the user can supply has its own rows in Instances, and does not count.
func firstError(scene *view.Scene) view.Target {
	for n, d := range scene.Problems.All {
		if d.Severity == model.Error && d.Summary != model.UnsetVariable && d.Summary != model.MissingCheckout {
			return view.Target{View: view.Findings, Address: view.DiagnosticID(&scene.Problems.All[n])}
		}
	}
	return view.Target{}
}
