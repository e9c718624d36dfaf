package draw

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
)

func texts(block Block) []string {
	var out []string
	for _, line := range block {
		out = append(out, line.String())
	}
	return out
}

func TestCuttingCountsCells(t *testing.T) {
	line := Text(Plain, "名前 = ").Add(String, `"東京タワー"`)
	for width := range 24 {
		if got := ansi.StringWidth(line.Fit(width).String()); got != width {
			t.Errorf("Fit(%d) is %d cells wide", width, got)
		}
		if got := ansi.StringWidth(line.CutMiddle(width).String()); got > width {
			t.Errorf("CutMiddle(%d) is %d cells wide", width, got)
		}
	}
	if got := Text(Plain, `module.a.aws_instance.web["x"]`).CutMiddle(16).String(); got != `mod…nce.web["x"]` {
		t.Errorf("CutMiddle gave %s", got)
	}
	address := Text(Plain, `module.network["東京"].aws_route_table.private[12].propagating_vgws`)
	for width := 20; width < address.Width(); width++ {
		cut := address.CutMiddle(width)
		if !strings.Contains(cut.String(), `["東京"]`) || !strings.Contains(cut.String(), "[12]") || cut.Width() > width {
			t.Errorf("CutMiddle(%d) gave %s", width, cut)
		}
	}
}

func TestWrap(t *testing.T) {
	for text, want := range map[string][]string{
		"one two three":  {"one two", "three"},
		"abcdefghij k":   {"abcdefg", "hij k"},
		"a\n\nb":         {"a", "", "b"},
		"日本語のテキスト":       {"日本語", "のテキ", "スト"},
		"bell\a":         {`bell\u0`, "007"},
		"1234567 123456": {"1234567", "123456"},
	} {
		if got := texts(Wrap(Plain, text, 7)); !slices.Equal(got, want) {
			t.Errorf("Wrap(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestWrapAtSpacesKeepsALongWordWhole(t *testing.T) {
	got := texts(Text(Plain, "see module.a.output b c").WrapAtSpaces(7).Labelled(Text(Plain, "> ")))
	if want := []string{"> see", "  module.a.output", "  b c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTableNarrowsTheWidestColumn(t *testing.T) {
	rows := [][]Line{
		{Text(Plain, "a"), nil, Text(Plain, "a long piece of prose"), Text(Plain, "5")},
		{Text(Plain, "bcd"), nil, Text(Plain, "short"), Text(Plain, "500")},
	}
	want := []string{"a    a long pi…    5", "bcd  short       500"}
	if got := texts(Table(rows, 20, Prose, Prose, Prose, Figure)); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPanesFillAnySize(t *testing.T) {
	pane := Message("a title", Plain, "some words")
	optional := pane
	optional.Optional = true
	for _, width := range []int{0, 1, 5, 80, 140} {
		for height := range 30 {
			block := ListBeside(Size{Width: width, Height: height, Zoom: height%2 == 0}, pane, pane, optional)
			if len(block) != height || slices.ContainsFunc(block, func(l Line) bool { return l.Width() != width }) {
				t.Fatalf("at %dx%d:\n%s", width, height, strings.Join(texts(block), "\n"))
			}
			if height > 6 && width > 5 && !strings.HasPrefix(block[height-1].String(), "╰") {
				t.Fatalf("at %dx%d the frame is not closed:\n%s", width, height, strings.Join(texts(block), "\n"))
			}
		}
	}
}

func themeFor(profile termenv.Profile, dark bool) Theme {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(profile)
	renderer.SetHasDarkBackground(dark)
	return NewTheme(renderer)
}

func TestThemesSuitTheirTerminals(t *testing.T) {
	for n, c := range []struct {
		theme Theme
		style Style
		want  string
	}{
		{themeFor(termenv.Ascii, true), Accent | Bold, "a b"},
		{themeFor(termenv.Ascii, true), Accent | Caret, "\x1b[7ma b\x1b[0m"},
		{themeFor(termenv.ANSI, true), Accent | Bold, "\x1b[1;36ma b\x1b[0m"},
		{themeFor(termenv.ANSI, true), Accent | Selected, "\x1b[7ma b\x1b[0m"},
		{themeFor(termenv.ANSI256, true), Accent | Bold, "\x1b[1;38;5;75ma b\x1b[0m"},
		{themeFor(termenv.ANSI256, true), Selected, "\x1b[38;5;255;48;5;237ma b\x1b[0m"},
		{themeFor(termenv.TrueColor, false), Accent | Bold, "\x1b[1;38;5;26ma b\x1b[0m"},
		{BasicTheme(true), Dim | Strike, "\x1b[2;9ma b\x1b[0m"},
		{BasicTheme(true), Plain, "a b"},
		{BasicTheme(false), Bad | Bold, "a b"},
	} {
		if got := c.theme.Render(Block{Text(c.style, "a").Add(c.style, " b")}); got != c.want {
			t.Errorf("case %d gave %q, want %q", n, got, c.want)
		}
	}
}
