// Package page holds the small views that open over a tab and close with esc:
// menus, help, files, values, uses and unknowns.
package page

import (
	"slices"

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
	shell     view.Shell
	title     string
	all, rows []Choice
	list      widget.List
	filter    widget.Filter
}

// NewMenu returns a menu with its cursor on the first choice.
func NewMenu(shell view.Shell, title string, choices []Choice) *Menu {
	return &Menu{shell: shell, title: title, all: choices, rows: choices}
}

// Show implements [view.View].
func (m *Menu) Show(*view.Scene) {}

// Here implements [view.View].
func (m *Menu) Here() view.Spot { return view.Spot{} }

// Bindings implements [view.View].
func (m *Menu) Bindings() []view.Binding {
	choose := func() {
		m.shell.Back()
		m.rows[m.list.Cursor].Do()
	}
	narrow := func() {
		m.rows = widget.Keep(&m.filter, m.all, func(c Choice) string { return c.Name + " " + c.About })
		m.list.Cursor = 0
	}
	return slices.Concat(
		[]view.Binding{view.Key("choose", choose, "enter").Hinted("choose").When(len(m.rows) > 0)},
		m.list.Bindings(len(m.rows), nil), m.filter.Bindings(m.shell, narrow))
}

// Draw implements [view.View].
func (m *Menu) Draw(size draw.Size) draw.Block {
	body := func(size draw.Size) draw.Block {
		if len(m.rows) == 0 {
			return m.filter.Empty("There is nothing to choose from.", size)
		}
		return m.list.DrawTable(size, len(m.rows), true, func(n int) []draw.Line {
			return []draw.Line{draw.Text(draw.Bold, m.rows[n].Name), draw.Text(draw.Dim, m.rows[n].About)}
		}, draw.Path, draw.Prose)
	}
	panes := []draw.Pane{{Title: m.filter.Title(m.title), Note: m.list.Position(len(m.rows)), Focused: true, Rows: len(m.all), Body: body}}
	if len(m.rows) > 0 {
		// What the row has no room for is repeated in full.
		if choice := m.rows[m.list.Cursor]; draw.Text(draw.Plain, choice.About).Width() > size.Width/2 {
			panes = append(panes, draw.Message(choice.Name, draw.Plain, choice.About))
		}
	}
	return draw.Stack(size, panes...)
}
