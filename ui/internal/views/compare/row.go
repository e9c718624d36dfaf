package compare

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// row is a heading, or a change under one. Only the latter has a Change.
type row struct {
	present.ChangeRow
	// key finds the row again in a new list, and searched is the text that the filter looks in.
	key, searched string
	// about is a heading's details, and members the number of changes under it.
	about   draw.Block
	members int
}

// add lists a paragraph. Details are left to the panes under the list.
func (c *comparison) add(paragraph present.Paragraph) {
	var headings []*row
	var headingText string
	var addresses []string
	for _, line := range paragraph {
		r := &row{ChangeRow: line}
		switch {
		case r.Address != "":
			if r.Change == nil {
				r.Change = cmp.Or(c.changes.At(r.Address), &model.Change{Address: r.Address})
			}
			r.Place, r.key = paragraph[0].Place, headingText+r.Address
			r.searched, addresses = r.key, append(addresses, r.Address)
			c.rows = append(c.rows, r)
		case r.Folds:
			r.Place, r.key = paragraph[0].Place, headingText+r.Line.String()
			r.Line, headings, c.rows = draw.Space(2).Join(r.Line), append(headings, r), append(c.rows, r)
		case r.Depth == 0:
			r.key, headingText = fmt.Sprint(len(c.rows), r.Line.String()), headingText+r.Line.String()+"\n"
			headings, c.rows = append(headings, r), append(c.rows, r)
		case len(addresses) == 0:
			last := headings[len(headings)-1]
			last.about = append(last.about, r.Line)
		}
	}
	members := strings.Join(addresses, "\n")
	for _, heading := range headings {
		heading.members, heading.searched = len(addresses), members+"\n"+heading.Line.String()
	}
}

func (r *row) line(width int) draw.Line {
	if r.Change == nil {
		return r.Line.Cut(width)
	}
	indent := 2
	if r.IsFolded {
		indent = 4
	}
	return draw.Space(indent).Join(r.Fit(width - indent))
}

// aboutPane gives a heading in full, with its details.
func (r *row) aboutPane(width int) draw.Pane {
	title, text := "About", append(r.Line.Wrap(width), r.about.Wrap(width)...)
	if r.members > 0 {
		title = draw.Count(r.members, "change")
	}
	return draw.TextPane(draw.Text(draw.Plain, title), len(text), text)
}

// text is the whole comparison, for a chat.
func (c *comparison) text() string {
	const mostRows, mostLeaves = 200, 5
	lines := []string{c.title + ": " + c.changes.Tally().String()}
	for _, r := range c.rows[:min(len(c.rows), mostRows)] {
		lines = append(lines, r.Indented().String())
		for _, leaf := range r.LeafRows(mostLeaves) {
			lines = append(lines, leaf.Indented().String())
		}
	}
	if more := len(c.rows) - mostRows; more > 0 {
		lines = append(lines, "and "+draw.Count(more, "more row"))
	}
	return strings.Join(lines, "\n")
}
