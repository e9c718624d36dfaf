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
