// Package draw builds the explorer's screens and the commands' text out of
// styled text. It holds the one theme: colours in theme.go, signs in signs.go.
//
// Text enters only through [Text] and [Line.Add], which make it printable, so
// nothing from a module can act on the terminal. Styles name roles, and become
// escape codes only in [Theme.Render], once for each client.
package draw

import (
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// Style is one colour combined with any attributes, as in Accent | Bold.
type Style uint16

// The colours.
const (
	Plain Style = iota
	Dim
	Border
	Accent
	Good
	Warning
	Bad
	String
	Number
	Keyword
	Function
	Unknown
	firstLayer
)

// The attributes.
const (
	Bold Style = 1 << (8 + iota)
	Underline
	Strike
	Selected          // the cursor's row in the focused pane
	SelectedUnfocused // the cursor's row in another pane
	Emphasis          // the part of a source file that is being explained
	Caret             // reverse video, which is kept even without colour

	colourMask Style = 0xff
)

var palette = [...]lipgloss.TerminalColor{
	Plain: lipgloss.NoColor{}, Dim: colour("246", "242", ""), Border: colour("240", "249", "8"), Accent: colour("75", "26", "6"),
	Good: colour("114", "28", "2"), Warning: colour("221", "130", "3"), Bad: colour("203", "160", "1"),
	String: colour("151", "22", "2"), Number: colour("216", "94", "3"), Keyword: colour("176", "90", "5"),
	Function: colour("111", "25", "6"), Unknown: colour("183", "97", "5"),
	firstLayer: colour("109", "66", ""),
	colour("80", "30", "6"), colour("215", "166", "3"), colour("212", "162", "5"), colour("149", "64", "2"),
	colour("141", "56", "4"), colour("186", "100", "11"), colour("117", "31", "14"),
}

// colour takes one of the 256 colours for each background, and one of the basic 16 (or none).
func colour(dark, light, basic string) lipgloss.TerminalColor {
	return lipgloss.CompleteAdaptiveColor{
		Dark:  lipgloss.CompleteColor{TrueColor: dark, ANSI256: dark, ANSI: basic},
		Light: lipgloss.CompleteColor{TrueColor: light, ANSI256: light, ANSI: basic},
	}
}

// Layer gives a layer's colour. Layer 0, the defaults, has its own, and the rest cycle.
func Layer(index int) Style {
	switch {
	case index < 0:
		return Dim
	case index == 0:
		return firstLayer
	}
	return firstLayer + 1 + Style((index-1)%(len(palette)-int(firstLayer)-1))
}

// Theme renders styles for one terminal. It is for one goroutine at a time.
type Theme struct {
	renderer *lipgloss.Renderer
	// allowed masks out what the terminal should not be sent.
	allowed Style
	// codes caches what lipgloss puts around a text, since rendering every span with it is slow.
	codes map[Style]escapeCodes
}

type escapeCodes struct{ before, after string }

// NewTheme takes the colour profile and the background from a client's renderer.
func NewTheme(renderer *lipgloss.Renderer) Theme {
	if renderer.ColorProfile() == termenv.Ascii {
		return BasicTheme(false)
	}
	renderer.HasDarkBackground() // This may ask the terminal, so it must happen before keys are read.
	return Theme{renderer, ^Plain, map[Style]escapeCodes{}}
}

// BasicTheme uses the terminal's own 16 colours, or none. These suit any
// background, so the terminal is asked nothing.
func BasicTheme(coloured bool) Theme {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(termenv.ANSI)
	renderer.SetHasDarkBackground(true)
	theme := NewTheme(renderer)
	if !coloured {
		theme.allowed = Caret
	}
	return theme
}

func (t Theme) lipglossStyle(s Style) lipgloss.Style {
	style := t.renderer.NewStyle().Foreground(palette[s&colourMask]).
		Bold(s&(Bold|Emphasis) != 0).Underline(s&Underline != 0).Strikethrough(s&Strike != 0).Reverse(s&Caret != 0)
	// None of the 16 colours is a good background or a readable grey in every palette.
	basic := t.renderer.ColorProfile() == termenv.ANSI
	if !basic && s&colourMask == Plain && s&(Emphasis|Selected|SelectedUnfocused) != 0 {
		// The terminal's own text colour may not show on a background of ours.
		style = style.Foreground(colour("255", "233", ""))
	}
	switch {
	case basic && s&Selected != 0:
		return style.UnsetForeground().Reverse(true)
	case basic:
		return style.Underline(s&(Underline|Emphasis) != 0).Faint(s&colourMask == Dim)
	case s&Emphasis != 0:
		return style.Background(colour("238", "229", ""))
	case s&Selected != 0:
		return style.Background(colour("237", "189", ""))
	case s&SelectedUnfocused != 0:
		return style.Background(colour("235", "255", ""))
	}
	return style
}

func (t Theme) escapeCodes(style Style) escapeCodes {
	codes, cached := t.codes[style]
	if !cached {
		codes.before, codes.after, _ = strings.Cut(t.lipglossStyle(style).Render("x"), "x")
		t.codes[style] = codes
	}
	return codes
}

// Render gives the text to send to the terminal.
func (t Theme) Render(block Block) string {
	var b strings.Builder
	if len(block) > 0 {
		b.Grow(len(block) * block[0].Width() * 2) // Borders take three bytes a cell, and styles some more.
	}
	for n, line := range block {
		if n > 0 {
			b.WriteByte('\n')
		}
		current, codes := Plain, escapeCodes{}
		for _, span := range line {
			if style := span.style & t.allowed; style != current {
				b.WriteString(codes.after)
				current, codes = style, t.escapeCodes(style)
				b.WriteString(codes.before)
			}
			b.WriteString(span.text)
		}
		b.WriteString(codes.after)
	}
	return b.String()
}
