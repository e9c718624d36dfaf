// Package draw builds screens out of styled text.
//
// Text enters only through [Text] and [Line.Add], which make it printable, so
// nothing from a module can act on the terminal. Styles name roles, and become
// escape codes only in [Theme.Render], once for each client.
package draw

import (
	"strconv"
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

// The attributes. Selected is the cursor's row in the focused pane, Resting
// its row in another pane, and Lit the part of a source that is being shown.
// Caret is reverse video, and the only style that survives without colour.
const (
	Bold Style = 1 << (8 + iota)
	Underline
	Strike
	Selected
	Resting
	Lit
	Caret

	colourMask Style = 0xff
)

// A shade is a colour of the 256 for each background, and one of the basic 16.
type shade struct{ dark, light, basic int }

var shades = [...]shade{
	Dim: {246, 242, 90}, Border: {240, 249, 90}, Accent: {75, 26, 36},
	Good: {114, 28, 32}, Warning: {221, 130, 33}, Bad: {203, 160, 31},
	String: {151, 22, 32}, Number: {216, 94, 33}, Keyword: {176, 90, 35},
	Function: {111, 25, 36}, Unknown: {183, 97, 35},
	firstLayer: {109, 66, 39},
	{80, 30, 36}, {215, 166, 33}, {212, 162, 35}, {149, 64, 32}, {141, 56, 34}, {186, 100, 93}, {117, 31, 96},
}

// Layer gives a layer's colour. The defaults keep theirs, and the rest cycle.
func Layer(index int) Style {
	switch {
	case index < 0:
		return Dim
	case index == 0:
		return firstLayer
	}
	return firstLayer + 1 + Style((index-1)%(len(shades)-int(firstLayer)-1))
}

// Theme turns styles into the escape codes of one terminal.
type Theme struct {
	profile termenv.Profile
	dark    bool
}

// NewTheme takes the colour profile and the background from a renderer.
func NewTheme(renderer *lipgloss.Renderer) Theme {
	profile := renderer.ColorProfile()
	return Theme{profile, profile == termenv.Ascii || renderer.HasDarkBackground()}
}

// Render gives the text to send to the terminal.
func (t Theme) Render(block Block) string {
	var b strings.Builder
	if len(block) > 0 {
		// Borders take three bytes a cell, and styles some more.
		b.Grow(len(block) * block[0].Width() * 2)
	}
	for n, line := range block {
		if n > 0 {
			b.WriteByte('\n')
		}
		current := Plain
		for _, span := range line {
			style := span.style
			if t.profile == termenv.Ascii {
				style &= Caret
			}
			if style != current {
				t.writeStyle(&b, style)
				current = style
			}
			b.WriteString(span.text)
		}
		if current != Plain {
			t.writeStyle(&b, Plain)
		}
	}
	return b.String()
}

func (t Theme) writeStyle(b *strings.Builder, style Style) {
	b.WriteString("\x1b[0")
	if style&Bold != 0 {
		b.WriteString(";1")
	}
	if style&Underline != 0 {
		b.WriteString(";4")
	}
	if style&Caret != 0 {
		b.WriteString(";7")
	}
	if style&Strike != 0 {
		b.WriteString(";9")
	}
	if t.profile == termenv.ANSI {
		writeBasic(b, style)
	} else {
		t.writeIndexed(b, style)
	}
	b.WriteByte('m')
}

// writeBasic avoids backgrounds, since none of the 16 suits every palette.
func writeBasic(b *strings.Builder, style Style) {
	switch {
	case style&Selected != 0:
		b.WriteString(";7")
		return
	case style&Lit != 0:
		b.WriteString(";1;4")
	}
	if colour := style & colourMask; colour != Plain {
		b.WriteString(";" + strconv.Itoa(shades[colour].basic))
	}
}

func (t Theme) writeIndexed(b *strings.Builder, style Style) {
	if colour := style & colourMask; colour != Plain {
		b.WriteString(";38;5;" + t.pick(shades[colour]))
	}
	switch {
	case style&Lit != 0:
		b.WriteString(";1;48;5;" + t.pick(shade{dark: 238, light: 229}))
	case style&Selected != 0:
		b.WriteString(";48;5;" + t.pick(shade{dark: 237, light: 189}))
	case style&Resting != 0:
		b.WriteString(";48;5;" + t.pick(shade{dark: 235, light: 255}))
	}
}

func (t Theme) pick(s shade) string {
	if t.dark {
		return strconv.Itoa(s.dark)
	}
	return strconv.Itoa(s.light)
}
