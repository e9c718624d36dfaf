package app

import (
	"slices"

	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/views/console"
	"github.com/tfpeel/tfpeel/ui/internal/views/page"
)

const longestTrail = 100

// screen is a view with the scene that it was last shown.
type screen struct {
	view.View
	// tab is nil for a page.
	tab   *tab
	scene *view.Scene
}

// navigator knows which view is on screen, and the way back from it.
type navigator struct {
	scene   *view.Scene
	tabs    []*screen
	console *console.Console
	current *screen
	trail   []crumb
}

type crumb struct {
	screen *screen
	spot   view.Spot
}

// reset starts afresh on the first tab.
func (n *navigator) reset(shell view.Shell, host Host, scene *view.Scene) {
	*n = navigator{scene: scene, console: console.New(shell)}
	for _, t := range newTabs(shell, host) {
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
	if n.current = s; s != nil && s.scene != n.scene {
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
		n.trail = append(n.trail[max(len(n.trail)-longestTrail, 0):], crumb{n.current, n.here()})
	}
}

func (n *navigator) open(page view.View) {
	n.remember()
	n.enter(&screen{View: page})
}

// jump goes to an address in a tab, or to the tab as it was left. It leaves no crumb.
func (n *navigator) jump(name view.Name, address string) {
	s := n.tabs[max(slices.IndexFunc(n.tabs, func(s *screen) bool { return s.tab.name == name }), 0)]
	if n.enter(s); address != "" {
		s.tab.view.Go(address)
	}
}

func (n *navigator) back() bool {
	if len(n.trail) == 0 {
		return false
	}
	last := n.trail[len(n.trail)-1]
	n.trail = n.trail[:len(n.trail)-1]
	n.enter(last.screen)
	switch {
	case last.spot.Return != nil:
		last.spot.Return()
	case last.screen.tab != nil && last.spot.Address != last.screen.Here().Address:
		last.screen.tab.view.Go(last.spot.Address)
	}
	return true
}

// underneath gives the tab on screen, or the one that the page was opened from.
func (n *navigator) underneath() *screen {
	if n.current != nil && n.current.tab != nil {
		return n.current
	}
	for _, c := range slices.Backward(n.trail) {
		if c.screen.tab != nil {
			return c.screen
		}
	}
	return nil
}

func (m *Model) follow(target view.Target) {
	switch {
	case target.IsZero():
		m.say("This leads no further.")
	case target.View == "" && target.Address == "":
		m.nav.open(page.NewFile(m.shell(), target.Place))
	default:
		m.nav.remember()
		m.nav.jump(target.View, target.Address)
	}
}
