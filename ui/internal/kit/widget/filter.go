package widget

import (
	"strings"

	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// Filter narrows a list to the rows that hold every word typed, in any case.
type Filter struct {
	text  string
	words []string
}

// Set replaces the filter's text.
func (f *Filter) Set(text string) {
	f.text, f.words = text, strings.Fields(strings.ToLower(text))
}

// Text gives the filter as it was typed.
func (f *Filter) Text() string { return f.text }

// On reports whether the filter hides anything.
func (f *Filter) On() bool { return len(f.words) > 0 }

// Match reports whether a row with this text is shown.
func (f *Filter) Match(text string) bool {
	if !f.On() {
		return true
	}
	text = strings.ToLower(text)
	for _, word := range f.words {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}

// Bindings gives the keys that edit and clear the filter, and then call changed.
func (f *Filter) Bindings(shell view.Shell, changed func()) []view.Binding {
	set := func(text string) {
		f.Set(text)
		changed()
	}
	ask := func() { shell.Ask(view.Question{Label: "filter", Text: f.text, Changed: set}) }
	return []view.Binding{
		view.Key("filter the list", ask, "/").Hinted("filter"),
		view.Key("clear the filter", func() { set("") }, "esc").Hinted("unfilter").When(f.On()),
	}
}

// Title gives a pane's title, with the filter if there is one.
func (f *Filter) Title(title string) draw.Line {
	if !f.On() {
		return draw.Text(draw.Plain, title)
	}
	return draw.Text(draw.Plain, title).Add(draw.Warning, " /"+f.text)
}

// Empty is what a list with no rows shows: text, unless the filter is the cause.
func (f *Filter) Empty(text string, size draw.Size) draw.Block {
	if f.On() {
		text = "Nothing matches. esc clears the filter."
	}
	return Empty(text, size)
}
