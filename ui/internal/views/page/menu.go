// Package page holds the small views that open over a tab and close with esc:
// menus, help, files, values, uses and unknowns.
package page

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// Choice is one row of a menu. Do runs after the menu has closed.
type Choice struct {
	// Group, if set, goes before the name, as a root module does before its environment.
	Group, Name string
	// Remark is a word or two, and About may be long.
	Remark, About string
	Do            func()
	// Members stand in for Do. Choosing the row lists them, and typing searches them.
	Members []Choice
}

// Menu is a list to choose from, which narrows as letters are typed. It needs no scene.
type Menu struct {
	view.Base
	// Other, if set, turns what is typed into one more choice, such as a path.
	Other func(text string) Choice
	// Warning, if set, goes above the list.
	Warning string

	title     string
	all, rows []Choice
	// inside is the choice whose members are listed, if any.
	inside *Choice
	// widest is the width that the rows need.
	widest int
	field  widget.Field
	list   widget.List
}

// NewMenu returns a menu with its cursor on the first choice.
func NewMenu(shell view.Shell, title string, choices []Choice) *Menu {
	m := &Menu{Base: view.Base{Shell: shell}, title: title, all: choices}
	m.listMembers(nil)
	return m
}

// Set replaces the title and the choices, and keeps what is typed and selected.
func (m *Menu) Set(title string, choices []Choice) {
	selected := widget.At(m.rows, m.list.Cursor)
	m.title, m.all = title, choices
	m.narrow()
	m.list.Select(slices.IndexFunc(m.rows, func(c Choice) bool { return c.Group == selected.Group && c.Name == selected.Name }), len(m.rows))
}

// Find narrows the list as if text had been typed.
func (m *Menu) Find(text string) {
	m.field.Set(text)
	m.narrow()
}

func (m *Menu) listMembers(of *Choice) {
	m.inside = of
	m.Find("")
}

// Typing implements [view.TextInput].
func (m *Menu) Typing() bool { return true }

// Type implements [view.TextInput].
func (m *Menu) Type(key tea.KeyMsg) {
	before := m.field.Text()
	m.field.Type(key)
	if m.field.Text() != before {
		m.narrow()
	}
}

func (m *Menu) narrow() {
	m.rows, m.list = m.all, widget.List{}
	if m.inside != nil {
		m.rows = m.inside.Members
	}
	text := strings.TrimSpace(m.field.Text())
	// A / starts the filter of any other list, so people type one here too.
	if words := strings.Fields(strings.ToLower(strings.TrimPrefix(text, "/"))); len(words) > 0 {
		m.rows = search(m.rows, words)
	}
	if m.Other != nil && text != "" && !slices.ContainsFunc(m.rows, func(c Choice) bool { return c.Name == text }) {
		m.rows = append(slices.Clip(m.rows), m.Other(text))
	}
	var widths [4]int
	for _, c := range m.rows {
		for n, cell := range []string{c.Group, c.Name, c.Remark, c.About} {
			widths[n] = max(widths[n], draw.Text(draw.Plain, cell).Width()+2)
		}
	}
	m.widest = widths[0] + widths[1] + widths[2] + widths[3]
}

// search gives the choices that hold every word, the closest first.
func search(choices []Choice, words []string) []Choice {
	byDistance, seen := make([][]Choice, len(words)*inAbout+1), map[[2]string]bool{}
	for _, choice := range choices {
		members := choice.Members
		if members == nil {
			members = []Choice{choice}
		}
		for _, member := range members {
			if distance, found := member.distance(words); found && !seen[[2]string{member.Group, member.Name}] {
				seen[[2]string{member.Group, member.Name}] = true
				byDistance[distance] = append(byDistance[distance], member)
			}
		}
	}
	return slices.Concat(byDistance...)
}

// How closely a word matches, so that "prod" finds prod, then production, then nonprod.
const (
	wholeName = iota
	wholePart
	startOfPart
	inName
	inAbout
)

func (c Choice) distance(words []string) (sum int, found bool) {
	name, group := strings.ToLower(c.Name), strings.ToLower(c.Group)
	parts := strings.FieldsFunc(group+" "+name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for _, word := range words {
		switch {
		case word == name || strings.HasSuffix("/"+group, "/"+word):
			sum += wholeName
		case slices.Contains(parts, word):
			sum += wholePart
		case slices.ContainsFunc(parts, func(part string) bool { return strings.HasPrefix(part, word) }):
			sum += startOfPart
		case strings.Contains(group+" "+name, word):
			sum += inName
		case strings.Contains(strings.ToLower(c.About), word):
			sum += inAbout
		default:
			return 0, false
		}
	}
	return sum, true
}

// Bindings implements [view.View].
func (m *Menu) Bindings() []view.Binding {
	typed := m.field.Text() != ""
	return []view.Binding{
		view.Key("choose", m.choose, "enter").Hinted("choose").When(len(m.rows) > 0),
		view.Key("move down", m.move(1), "down", "ctrl+n", "tab").HintedAs(draw.SignUp+" "+draw.SignDown, "move"),
		view.Key("move up", m.move(-1), "up", "ctrl+p", "shift+tab"),
		view.Key("move ten rows down", m.move(10), "pgdown"),
		view.Key("move ten rows up", m.move(-10), "pgup"),
		view.Key("clear what is typed", func() { m.listMembers(m.inside) }, "esc").Hinted("clear").When(typed),
		view.Key("go back", m.back, "esc").Hinted("back").When(m.inside != nil || m.Scene != nil),
	}
}

func (m *Menu) move(by int) func() { return func() { m.list.Select(m.list.Cursor+by, len(m.rows)) } }

func (m *Menu) choose() {
	choice := m.rows[m.list.Cursor]
	if choice.Members != nil {
		m.listMembers(&choice)
		return
	}
	m.Shell.Back()
	choice.Do()
}

func (m *Menu) back() {
	if m.inside == nil {
		m.Shell.Back()
		return
	}
	group := m.inside.Group
	m.listMembers(nil)
	m.list.Select(slices.IndexFunc(m.rows, func(c Choice) bool { return c.Members != nil && c.Group == group }), len(m.rows))
}

// Draw implements [view.View].
func (m *Menu) Draw(size draw.Size) draw.Block {
	title := m.title
	if m.inside != nil {
		title = m.inside.Group
	}
	panes := []draw.Pane{{
		Title: draw.Text(draw.Plain, title), Note: m.list.Position(len(m.rows)), Focused: true, Rows: size.Height, Body: m.drawRows,
	}}
	// What the row has no room for is repeated in full.
	if choice := widget.At(m.rows, m.list.Cursor); choice.About != "" && m.widest > size.Width {
		panes = append(panes, draw.Message(cmp.Or(choice.Group, choice.Name), draw.Plain, choice.About))
	}
	if m.Warning != "" {
		lines := draw.Wrap(draw.Bad, m.Warning, size.Width-4)
		panes = slices.Insert(panes, 0, draw.TextPane(draw.Text(draw.Bad, draw.SignError+" Error"), len(lines), lines))
	}
	return draw.Stack(size, panes...)
}

func (m *Menu) drawRows(size draw.Size) draw.Block {
	prompt := draw.Text(draw.Accent|draw.Bold, "  find ")
	prompt = prompt.Join(m.field.Line(size.Width - prompt.Width()))
	if m.field.Text() == "" {
		prompt = prompt.Add(draw.Dim, "type a few letters")
	}
	size.Height--
	if len(m.rows) == 0 {
		return append(draw.Block{prompt}, draw.Indent(widget.Empty("Nothing matches.", size))...)
	}
	from, to := m.list.Window(len(m.rows), size.Height)
	var cells [][]draw.Line
	shared := sharedFolder(m.all)
	for _, c := range m.rows[from:to] {
		group := draw.Text(draw.Plain, c.Group)
		if m.inside != nil {
			group = nil
		} else if shared != "" && m.widest > size.Width {
			group = draw.Text(draw.Dim, draw.SignCut+"/").Add(draw.Plain, strings.TrimPrefix(c.Group, shared))
		}
		cells = append(cells, []draw.Line{group, draw.Text(draw.Accent|draw.Bold, c.Name), draw.Text(draw.Dim, c.Remark)})
	}
	// Names come first, and About gets what they leave.
	names := draw.Table(cells, size.Width-widget.Gutter-1, draw.Path, draw.Path, draw.Prose)
	return append(draw.Block{prompt}, m.list.Draw(size, len(m.rows), true, func(n int) draw.Line {
		return names[n-from].Add(draw.Dim, "  "+m.rows[n].About).Cut(size.Width - widget.Gutter - 1)
	})...)
}

// sharedFolder gives the folder that every group is in, with its last slash, or nothing.
func sharedFolder(choices []Choice) string {
	folder, _ := path.Split(widget.At(choices, 0).Group)
	for _, c := range choices {
		for !strings.HasPrefix(c.Group, folder) {
			folder, _ = path.Split(strings.TrimSuffix(folder, "/"))
		}
	}
	return folder
}
