// Package page holds the small views that open over a tab and close with esc:
// menus, help, files, values, uses and unknowns.
package page

import (
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// Choice is one row of a menu. Do runs after the menu has closed.
type Choice struct {
	Name, About string
	Do          func()
}

// Menu is a list to filter and choose from. It needs no scene.
type Menu struct {
	view.Base
	title string
	list  widget.FilterList[Choice]
}

// NewMenu returns a menu with its cursor on the first choice.
func NewMenu(shell view.Shell, title string, choices []Choice) *Menu {
	text := func(c Choice) string { return c.Name + " " + c.About }
	return &Menu{view.Base{Shell: shell}, title, widget.FilterList[Choice]{Key: text, All: choices, Rows: choices}}
}

// Bindings implements [view.View].
func (m *Menu) Bindings() []view.Binding {
	choose := func() {
		m.Shell.Back()
		m.list.Current().Do()
	}
	return append(
		[]view.Binding{view.Key("choose", choose, "enter").Hinted("choose").When(len(m.list.Rows) > 0)},
		m.list.Bindings(m.Shell)...)
}

// Draw implements [view.View].
func (m *Menu) Draw(size draw.Size) draw.Block {
	cells := func(c Choice) []draw.Line {
		return []draw.Line{draw.Text(draw.Bold, c.Name), draw.Text(draw.Dim, c.About)}
	}
	list := m.list.Pane(m.title, "There is nothing to choose from.", true, cells, draw.Path, draw.Prose)
	list.Rows = len(m.list.All)
	// What the row has no room for is repeated in full.
	if choice := m.list.Current(); draw.Text(draw.Plain, choice.About).Width() > size.Width/2 {
		return draw.Stack(size, list, draw.Message(choice.Name, draw.Plain, choice.About))
	}
	return draw.Stack(size, list)
}
