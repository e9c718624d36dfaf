package app

import (
	"slices"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/views/page"
)

// bindings gives every key in order of precedence, which is also that of the hints.
func (m *Model) bindings() []view.Binding {
	var own []view.Binding
	if m.nav.current != nil {
		own = m.nav.current.Bindings()
	}
	if m.typing() {
		return own
	}
	others := slices.Concat(m.selectionKeys(), m.whatIfKeys())
	if m.nav.current != nil && m.nav.current.tab == nil {
		// They work on a page too, but its own keys are the ones to point out.
		for n := range others {
			others[n].Hint = ""
		}
	}
	return slices.Concat(m.layerKeys(), own, m.moveKeys(), others, m.guideKeys(), m.seatKeys(), m.exitKeys())
}

func (m *Model) layerKeys() []view.Binding {
	return widget.While(m.nav.scene != nil, []view.Binding{
		view.Key("peel off a layer", func() { m.stepLayer(-1) }, "[").HintedAs("[ ]", "layer"),
		view.Key("put the next layer on", func() { m.stepLayer(1) }, "]"),
		view.Key("go to the defaults", func() { m.setLayer(0) }, "{"),
		view.Key("go to the last layer", func() { m.setLayer(lastLayer(m.bench.project)) }, "}"),
	})
}

func (m *Model) moveKeys() []view.Binding {
	bindings := []view.Binding{view.Key("go back", func() { m.nav.back() }, "esc", "backspace").Hinted("back").When(len(m.nav.trail) > 0)}
	for _, s := range m.nav.tabs {
		bindings = append(bindings, view.Key("show "+s.tab.title, func() {
			m.nav.trail = nil
			m.nav.enter(s)
		}, s.tab.key))
	}
	unknowns := view.Key("list what is unknown offline, to assume it", func() {
		m.nav.open(page.NewUnknowns(m.shell(), m.host().SaveAssumptions))
	}, "U")
	if m.nav.scene != nil && m.nav.scene.Waiting > 0 && m.nav.current.tab != nil {
		unknowns.Hint = "unknowns"
	}
	return append(bindings,
		unknowns.When(m.nav.scene != nil),
		view.Key("choose another module", m.pick, "m").When(len(m.config.Entries) > 1 && m.nav.scene != nil))
}

func (m *Model) selectionKeys() []view.Binding {
	send := func(to view.Name) func() {
		return func() { m.follow(view.Target{View: to, Address: m.nav.here().Address}) }
	}
	uses := func() {
		if input := m.selection(); input != "" {
			m.nav.open(page.NewUses(m.shell(), input))
		}
	}
	return widget.While(m.nav.scene != nil, []view.Binding{
		view.Key("open the console in the selection's scope", m.openConsole, ":").Hinted("console"),
		view.Key("list what the selection reaches", uses, "u").Hinted("uses"),
		view.Key("go to the loop step that made the selection", send(view.Expand), "x").Hinted("its loop"),
		view.Key("go to the selection's template", send(view.Templates), "t"),
		view.Key("show the value in full", m.showValue, "v"),
		view.Key("show the source file", func() { m.follow(view.Target{Place: m.nav.here().Place}) }, "o"),
		view.Key("open the line in $VISUAL or $EDITOR", m.edit, "e"),
		view.Key("copy the value", m.copyValue, "y"),
		view.Key("copy the address", m.copyAddress, "Y"),
	})
}

func (m *Model) whatIfKeys() []view.Binding {
	workspace := ""
	if m.bench.project != nil && m.bench.project.UsesWorkspace() {
		workspace = "workspace"
	}
	set := func() {
		if input := m.nav.here().Input; input != "" {
			m.set(input)
		} else {
			m.set("var.")
		}
	}
	return widget.While(m.nav.scene != nil, []view.Binding{
		view.Key("override a variable, or assume an unknown", set, "=").Hinted("what if"),
		view.Key("undo the last what-if", func() { m.try(whatIf{}) }, "z"),
		view.Key("switch the workspace", m.chooseWorkspace, "w").Hinted(workspace),
		view.Key("compare with another stack or workspace", m.chooseComparison, "c").Hinted("compare"),
		view.Key("copy the terraform plan command for this stack", func() { m.copy("the plan command", m.bench.project.CommandLine) }, "P"),
		view.Key("read the files again", func() { m.reload("reloaded") }, "r").When(m.host().OSPath != nil),
	})
}

func (m *Model) exitKeys() []view.Binding {
	return []view.Binding{view.Key("show the keys", m.showHelp, "?"), view.Key("quit", m.quit, "q", "ctrl+c")}
}

func (m *Model) openConsole() {
	spot := m.nav.here()
	if spot.Scope.Address == "" {
		spot.Scope.Address = spot.Address
	}
	if _, _, _, err := m.nav.scene.Snapshot.Locate(spot.Scope.Address); err != nil {
		spot.Scope.Address = ""
	}
	m.nav.console.Enter(spot.Scope)
	if m.nav.current.View != view.View(m.nav.console) {
		m.nav.open(m.nav.console)
	}
}

func (m *Model) showValue() {
	if spot := m.nav.here(); spot.Value.Kind() != model.KindAbsent {
		m.nav.open(page.NewValue(m.shell(), spot))
	} else {
		m.say("Select a value first.")
	}
}

// sharedSections groups the keys that work in every view.
func (m *Model) sharedSections() []page.Section {
	return []page.Section{
		{Title: "Getting around", Bindings: slices.Concat(m.layerKeys(), m.moveKeys(), m.exitKeys())},
		page.Lists(),
		{Title: "On the selection", Bindings: m.selectionKeys()},
		{Title: "What if", Bindings: m.whatIfKeys()},
		{Title: "Tours and workshops", Bindings: slices.Concat(m.guideKeys(), m.seatKeys())},
	}
}

func (m *Model) showHelp() {
	if m.nav.current == nil {
		return
	}
	sections := []page.Section{page.Section{Title: "Here", Bindings: m.nav.current.Bindings()}.Without(page.Lists())}
	for _, section := range m.sharedSections() {
		section.Bindings = slices.DeleteFunc(section.Bindings, func(b view.Binding) bool { return !b.Enabled() && b.Keys()[0] != "esc" })
		sections = append(sections, section)
	}
	m.nav.open(page.NewHelp(m.shell(), sections...))
}
