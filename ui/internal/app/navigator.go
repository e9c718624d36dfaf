package app

import (
	"slices"

	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/views/console"
)

const maxHistory = 100

// screen is a view with the scene that it was last shown.
type screen struct {
	view.View
	tab   *tab // nil for a page
	scene *view.Scene
}

// navigator knows which view is on screen, and the way back from it.
type navigator struct {
	scene   *view.Scene
	tabs    []*screen
	console *console.Console
	current *screen
	history []historyEntry
	zoomed  bool // the current view shows only its focused pane
}

type historyEntry struct {
	screen   *screen
	selected view.Spot
}

// reset starts afresh on the first tab.
func (n *navigator) reset(shell view.Shell, access host.Access, scene *view.Scene) {
	*n = navigator{scene: scene, console: console.New(shell)}
	for _, t := range newTabs(shell, access) {
		n.tabs = append(n.tabs, &screen{View: t.view, tab: &t})
	}
	n.enter(n.tabs[0])
}

// show changes the scene. Views that are out of sight catch up when entered.
func (n *navigator) show(scene *view.Scene) {
	n.scene = scene
	n.enter(n.current)
}

func (n *navigator) enter(s *screen) {
	n.current, n.zoomed = s, n.zoomed && s == n.current
	if s != nil && s.scene != n.scene {
		s.scene = n.scene
		s.Show(n.scene)
	}
}

func (n *navigator) here() view.Spot {
	if n.current == nil {
		return view.Spot{}
	}
	return n.current.Here()
}

func (n *navigator) remember() {
	if n.current != nil {
		n.history = append(n.history[max(len(n.history)-maxHistory, 0):], historyEntry{n.current, n.here()})
	}
}

func (n *navigator) open(page view.View) {
	n.remember()
	n.enter(&screen{View: page})
}

// jump goes to an address in a tab, or to the tab as it was left. It adds nothing to the history.
func (n *navigator) jump(name view.Name, address string) {
	s := n.tabs[max(slices.IndexFunc(n.tabs, func(s *screen) bool { return s.tab.name == name }), 0)]
	n.enter(s)
	if address != "" {
		s.tab.view.Go(address)
	}
}

// restartAt goes to a tab and forgets the way back.
func (n *navigator) restartAt(target view.Target) {
	n.history = nil
	n.jump(target.View, target.Address)
}

func (n *navigator) back() bool {
	if len(n.history) == 0 {
		return false
	}
	last := n.history[len(n.history)-1]
	n.history = n.history[:len(n.history)-1]
	n.enter(last.screen)
	switch {
	case last.selected.Return != nil:
		last.selected.Return()
	case last.screen.tab != nil && last.selected.Address != last.screen.Here().Address:
		last.screen.tab.view.Go(last.selected.Address)
	}
	return true
}

// currentTab gives the tab on screen, or the one that the page was opened from.
func (n *navigator) currentTab() *screen {
	if n.current != nil && n.current.tab != nil {
		return n.current
	}
	for _, entry := range slices.Backward(n.history) {
		if entry.screen.tab != nil {
			return entry.screen
		}
	}
	return nil
}
