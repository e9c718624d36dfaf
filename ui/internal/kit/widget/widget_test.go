package widget

import (
	"reflect"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

func TestListDrawsOnlyVisibleRows(t *testing.T) {
	list, drawn := List{Cursor: 50_000}, 0
	block := list.Draw(draw.Size{Width: 20, Height: 10}, 100_000, true, func(int) draw.Line {
		drawn++
		return nil
	})
	if drawn != 10 || !strings.HasPrefix(block[7].String(), "›") {
		t.Errorf("drew %d rows: %v", drawn, block)
	}
}

func TestFieldEditing(t *testing.T) {
	var field Field
	field.Insert("one two\r\n三 four")
	for _, key := range []tea.KeyType{tea.KeyCtrlW, tea.KeyBackspace, tea.KeyHome, tea.KeyBackspace, tea.KeySpace} {
		field.Type(tea.KeyMsg{Type: key})
	}
	field.Insert(strings.Repeat("x", LongestField))
	if line, column := field.Caret(); field.Text() != "one two 三" || line != 0 || column != 8 {
		t.Errorf("got %q with the caret at %d:%d", field.Text(), line, column)
	}
	if got := field.Line(6).String(); got != "wo 三 " {
		t.Errorf("scrolled to %q", got)
	}
}

func TestFieldNeitherReadsTheClipboardNorBlinks(t *testing.T) {
	var field Field
	field.Set("one")
	for _, key := range []tea.KeyType{tea.KeyCtrlV, tea.KeyLeft} {
		if _, cmd := field.input.Update(tea.KeyMsg{Type: key}); cmd != nil {
			t.Errorf("%s starts a command", key)
		}
	}
}

func TestFieldTellsTextFromKeys(t *testing.T) {
	var field Field
	for _, key := range []tea.KeyMsg{
		{Type: tea.KeyRunes, Runes: []rune("home")},
		{Type: tea.KeyLeft},
		{Type: tea.KeyRunes, Runes: []rune("d"), Alt: true},
		{Type: tea.KeyDelete, Alt: true},
		{Type: tea.KeyRunes, Runes: []rune("b"), Alt: true},
		{Type: tea.KeyRunes, Runes: []rune("a\tb\x1b\n"), Paste: true},
		{Type: tea.KeyLeft},
		{Type: tea.KeyDelete},
	} {
		field.Type(key)
	}
	if got := field.Text(); got != "a  bhome" {
		t.Errorf("got %q", got)
	}
}

func FuzzFieldKeepsItsCaretInItsText(f *testing.F) {
	f.Add(" a\n\t名 b\n", []byte("\x02\x17\x01\x08\x05\x04\x82\x0b\x15\x06"))
	f.Fuzz(func(t *testing.T, text string, script []byte) {
		var field Field
		field.Set(text)
		for _, b := range script {
			key := tea.KeyMsg{Type: tea.KeyType(b & 0x1f), Alt: b&0x80 != 0}
			switch b & 0x60 {
			case 0x20:
				key.Type = -key.Type
			case 0x40:
				key.Type, key.Runes = tea.KeyRunes, []rune{rune(b&0x1f) + '`'}
			}
			field.Type(key)
			line, column := field.Caret()
			if lines := strings.Split(field.Text(), "\n"); line >= len(lines) || column > len([]rune(lines[line])) {
				t.Fatalf("the caret is at %d:%d in %q", line, column, lines)
			}
			field.Line(10)
		}
	})
}

func TestHighlightColoursAndLights(t *testing.T) {
	code := Highlight("main.tf", []string{"/* two", "lines */", `名 = max(1, "b")`})
	emphasised := model.Place{Start: model.Position{Line: 3, Column: 9}, End: model.Position{Line: 3, Column: 10}}
	want := draw.Text(draw.Plain, "名 = ").Add(draw.Function, "max").Add(draw.Plain, "(").Add(draw.Number|draw.Emphasis, "1").
		Add(draw.Plain, ", ").Add(draw.String, `"`).Add(draw.String, "b").Add(draw.String, `"`).Add(draw.Plain, ")")
	if got := code.Line(2, emphasised); !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v\nwant %#v", got, want)
	}
	if got := code.Line(1, emphasised); !reflect.DeepEqual(got, draw.Text(draw.Dim, "lines */")) {
		t.Errorf("the comment's second line is %#v", got)
	}
}

func FuzzHighlightKeepsTheText(f *testing.F) {
	f.Add("a = <<E\n${x} %{ if y }\nE\n\n# c", 2)
	f.Add("\ufeffa = \"\xff\t\r", 1)
	f.Fuzz(func(t *testing.T, text string, column int) {
		lines := strings.Split(strings.ToValidUTF8(text, "?"), "\n")
		emphasised := model.Place{Start: model.Position{Line: 1, Column: column}, End: model.Position{Line: 2, Column: column}}
		for _, name := range []string{"a.tf", "a.tftpl"} {
			code := Highlight(name, lines)
			for n, line := range lines {
				if got := code.Line(n, emphasised).String(); got != model.Printable(line) {
					t.Fatalf("%q became %q", line, got)
				}
			}
		}
	})
}
