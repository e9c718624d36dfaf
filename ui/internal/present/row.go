// Package present decides each answer's order, groups and words, once for text and screen. It has a file
// for each answer. The commands print its rows, and a view adds the cursor, folding and width.
package present

import (
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// Row is one line of an answer.
type Row struct {
	Line draw.Line
	// Depth is 0 for a heading, and one more for each row that this one is under.
	Depth int
	// Address and Place are what the row is about, for a view to jump to. Either may be empty.
	Address string
	Place   model.Place
}

// A Fact is a row in parts. Text aligns the parts in columns, and a view fits them to its width.
type Fact struct {
	Row
	// Label goes before the line, as in "overrides" or "fix".
	Label draw.Line
	// Suffix ends the line, as in " is true", and Note is a remark after it. Both stay when the line is cut.
	Suffix, Note draw.Line
	// Where names the place or the origin.
	Where draw.Line
	// Layer is that of the place. Only [Form.Reasons] sets it.
	Layer int
}

// Form says how much room an answer has for a place or an origin.
type Form int

const (
	// Long is for text: whole paths and addresses, to be copied.
	Long Form = iota
	// Short is for the screen: the end of a path, in the colour of its layer.
	Short
)

// Place names a place, which is in a layer or in [model.NoLayer].
func (f Form) Place(place model.Place, layer int) draw.Line {
	if f == Short {
		return draw.Place(place, layer)
	}
	return draw.Text(draw.Accent, place.String())
}
