package compare

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// row is a heading, or a change under one.
type row struct {
	key, searched string
	// place is the causing line, if the own side has it.
	place model.Place

	heading draw.Line
	about   string
	members int

	change *model.Change
	// effect is nil where only values are compared.
	effect *model.Effect
	label  draw.Line
	leaves []model.LeafChange
	rank   int
}

func (r *row) count() string {
	if r.members == 0 {
		return ""
	}
	return draw.Count(r.members, "change")
}

func (r *row) line(width int) draw.Line {
	if r.change == nil {
		return r.heading.Cut(width)
	}
	head, remark := draw.Space(2).Join(r.label, draw.Space(1)), r.remark()
	line := head.Join(draw.Text(draw.Plain, r.change.Address).CutMiddle(width-head.Width()-remark.Width()), remark)
	// The first value is added only if enough of it would show.
	if len(r.leaves) == 0 || width-line.Width() < 16 {
		return line
	}
	var more draw.Line
	if len(r.leaves) > 1 {
		more = draw.Text(draw.Dim, " and "+strconv.Itoa(len(r.leaves)-1)+" more")
	}
	room := width - line.Width() - more.Width() - 2
	summary := leafSummary(r.leaves[0], max((room-len(leafName(r.leaves[0]))-4)/2, 12))
	if summary.Width() > room {
		summary = draw.Text(draw.Dim, leafName(r.leaves[0])).CutMiddle(room)
	}
	return line.Join(draw.Space(2), summary, more).Cut(width)
}

// remark is what must not be missed about a change.
func (r *row) remark() draw.Line {
	switch e := cmp.Or(r.effect, &model.Effect{}); {
	case e.Protected:
		return draw.Text(draw.Bad|draw.Bold, "  prevent_destroy")
	case e.HoldsData && view.Destroys(e):
		return draw.Text(draw.Bad|draw.Bold, "  loses its data")
	case e.Possible:
		return draw.Text(draw.Dim, "  possible")
	case e.MayReplace:
		return draw.Text(draw.Dim, "  may replace")
	case cmp.Or(e.RekeyedFrom, e.From, r.change.From) != "":
		return draw.Text(draw.Dim, "  from "+strings.TrimPrefix(cmp.Or(e.RekeyedFrom, e.From, r.change.From), r.change.Parent))
	}
	return nil
}

func leafName(leaf model.LeafChange) string {
	return cmp.Or(strings.TrimPrefix(leaf.Path, "."), "value")
}

func leafSummary(leaf model.LeafChange, limit int) draw.Line {
	before, after := briefs(leaf, limit)
	return draw.Text(draw.Dim, leafName(leaf)+" "+before.String()+" "+draw.SignTo+" ").Join(after)
}

// briefs fits each side of a leaf into a width. What is cut first is the start that they share.
func briefs(leaf model.LeafChange, width int) (before, after draw.Line) {
	const longest, kept = 400, 6
	old, now := leaf.Briefs(longest)
	shared := 0
	for shared < min(len(old), len(now)) && old[shared] == now[shared] {
		shared++
	}
	skip := draw.Text(draw.Plain, strings.ToValidUTF8(old[:shared], "")).Width() - kept
	if old == now {
		skip = 0
	}
	skip = min(skip, max(draw.Text(draw.Plain, old).Width(), draw.Text(draw.Plain, now).Width())-width+1)
	side := func(value model.Value, text string) draw.Line {
		if value.Kind() == model.KindAbsent {
			return draw.Text(draw.Dim, "absent")
		}
		line := draw.Text(draw.ValueStyle(value), text)
		if skip > 1 {
			line = draw.Text(draw.Dim, draw.SignCut).Join(line.Slice(skip, line.Width()))
		}
		return line.Cut(width)
	}
	return side(leaf.Before, old), side(leaf.After, now)
}

// text is the whole comparison, for a chat.
func (c *comparison) text() string {
	const mostRows, mostLeaves = 200, 5
	lines := []string{c.title + ": " + c.changes.Tally().String()}
	for _, r := range c.rows[:min(len(c.rows), mostRows)] {
		if r.change == nil {
			lines = append(lines, r.heading.String())
			continue
		}
		lines = append(lines, "  "+r.label.Add(draw.Plain, " "+r.change.Address).Join(r.remark()).String())
		for _, leaf := range r.leaves[:min(len(r.leaves), mostLeaves)] {
			lines = append(lines, "      "+leafSummary(leaf, 60).String())
		}
		if more := len(r.leaves) - mostLeaves; more > 0 {
			lines = append(lines, "      and "+draw.Count(more, "more value"))
		}
	}
	if more := len(c.rows) - mostRows; more > 0 {
		lines = append(lines, "and "+draw.Count(more, "more row"))
	}
	return strings.Join(lines, "\n")
}
