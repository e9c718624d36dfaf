package app

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/views/page"
)

// splitKeys undoes what a fast link does to typing: several letters arrive as
// one message, and esc before a letter arrives as alt.
func (m *Model) splitKeys(msg tea.KeyMsg) {
	if msg.Type != tea.KeyRunes || m.typing() && m.replies == nil {
		m.routeKey(msg)
		return
	}
	if msg.Paste {
		return
	}
	if msg.Alt {
		m.routeKey(tea.KeyMsg{Type: tea.KeyEsc})
	}
	for _, r := range msg.Runes {
		m.routeKey(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{plainKey(r)}})
	}
}

// plainKey undoes what a Chinese or Japanese input method does to punctuation.
func plainKey(r rune) rune {
	if at := slices.Index([]rune("【】「」『』《》。、"), r); at >= 0 {
		return rune("[][]{}<>./"[at])
	}
	if r >= '！' && r <= '～' {
		return r - '！' + '!'
	}
	return r
}

func (m *Model) routeKey(msg tea.KeyMsg) {
	if m.takeKey(msg) {
		return
	}
	name := msg.String()
	if name == " " {
		name = "space"
	}
	replies := m.replies
	m.message, m.replies = nil, nil
	switch {
	case name == "ctrl+c":
		m.askToQuit()
	case name == "ctrl+z" && !m.tour.editing():
		view.Press(m.helpAndQuitKeys(), name)
	case replies != nil:
		view.Press(replies, name)
	case m.question != nil && m.question.Done == nil && (name == "up" || name == "down"):
		// The arrows move through a list while its filter is being typed.
		view.Press(m.nav.current.Bindings(), name)
	case m.question != nil:
		m.answer(msg)
	case m.typing():
		if msg.Type == tea.KeyRunes || !view.Press(m.nav.current.Bindings(), name) {
			m.nav.current.View.(view.TextInput).Type(msg)
		}
	default:
		view.Press(m.bindings(), name)
	}
}

// bindings gives every key in order of precedence, which is also that of the hints.
func (m *Model) bindings() []view.Binding {
	var own []view.Binding
	if m.nav.current != nil {
		own = m.nav.current.Bindings()
	}
	if m.typing() {
		return own
	}
	inputs := inputActions{m.shell}
	actions := slices.Concat(inputs.whatIfKeys(), selectionActions{m.shell}.keys())
	if m.nav.current != nil && m.nav.current.tab == nil {
		// They work on a page too, but its own keys are the ones to point out.
		for n := range actions {
			actions[n].Hint = ""
		}
	}
	own = append(own, selectionActions{m.shell}.copyKey(), m.actionsKey())
	if m.nav.zoomed { // The way out comes first, so that a narrow screen has room for it.
		own = slices.Insert(own, 0, m.zoomKey().Hinted("unzoom"))
	}
	return slices.Concat(inputs.layerKeys(), own, m.navigationKeys(), actions, m.tour.keys(), m.presenter.keys(), m.helpAndQuitKeys())
}

// globalSections groups the keys that work in every view, for the help page and docs/keys.md.
func (m *Model) globalSections() []page.Section {
	inputs := inputActions{m.shell}
	return []page.Section{
		{Title: "Getting around", Bindings: slices.Concat(inputs.layerKeys(), m.navigationKeys(), []view.Binding{m.actionsKey()}, m.helpAndQuitKeys())},
		page.Lists(),
		{Title: "On the selection", Bindings: selectionActions{m.shell}.keys()},
		{Title: "What if", Bindings: inputs.whatIfKeys()},
		{Title: "Tours and workshops", Bindings: slices.Concat(m.tour.keys(), m.presenter.keys())},
	}
}

func (m *Model) navigationKeys() []view.Binding {
	bindings := []view.Binding{view.Key("go back", func() { m.Back() }, "esc", "backspace").Hinted("back").When(len(m.nav.history)+len(m.leftRoots) > 0)}
	for _, s := range m.nav.tabs {
		bindings = append(bindings, view.Key("show "+s.tab.title, func() { m.nav.restartAt(view.Target{View: s.tab.name}) }, s.tab.key))
	}
	showUnknowns := func() { m.Open(page.NewUnknowns(m.shell, m.access.SaveAssumptions)) }
	unknowns := view.Key("list what is unknown offline, to assume it", showUnknowns, "U").When(m.nav.scene != nil)
	if m.nav.scene != nil && m.nav.scene.Waiting > 0 && m.nav.current.tab != nil {
		unknowns.Hint = "unknowns"
	}
	whole := view.Key("show this environment in every root, and search them all", m.showWhole, "O").When(m.nav.scene != nil)
	picker := view.Key("choose another module or environment", m.opener.showPicker, "m").When(m.opener.hasPicker() && m.nav.scene != nil)
	return append(bindings, m.reviewKey().When(m.nav.scene != nil), m.zoomKey(), unknowns, whole, picker)
}

func (m *Model) zoomKey() view.Binding {
	toggle := func() { m.nav.zoomed = !m.nav.zoomed }
	return view.Key("give the pane the whole screen, or undo that", toggle, "Z").Hinted("zoom").When(m.nav.scene != nil)
}

func (m *Model) helpAndQuitKeys() []view.Binding {
	return []view.Binding{
		view.Key("show the keys", m.showHelp, "?"),
		view.Key("quit, asking first if what-ifs would be lost", func() { m.unlessUnsaved("quit", m.askToQuit) }, "q"),
		view.Key("quit, asking first only if a class or an edit would end", m.askToQuit, "ctrl+c"),
		view.Key("suspend, until fg in the shell", func() { m.jobs.Send(tea.Suspend) }, "ctrl+z").When(m.opener.config.Suspend),
	}
}

func (m *Model) showHelp() {
	if m.nav.current == nil {
		return
	}
	own := page.Section{Title: "In this view", Bindings: m.nav.current.Bindings()}.Without(page.Lists())
	m.Open(page.NewHelp(m.shell, hinted(m.bindings()), append([]page.Section{own}, m.globalSections()...)))
}
