package present

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// Diagnostic explains an error or a finding, below its summary: what is wrong and in which value,
// the other places involved, and what to do. Then it lists up to most of the other values concerned.
func (f Form) Diagnostic(d *model.Diagnostic, most int) (facts []Fact) {
	label := func(style draw.Style, word string) draw.Line { return draw.Text(style, word).Fit(len("fixed  ")) }
	prose := func(label draw.Line, text string) {
		for line := range strings.Lines(strings.TrimSpace(text)) {
			facts = append(facts, Fact{Label: label, Row: Row{Line: draw.Text(draw.Plain, strings.TrimRight(line, "\r\n"))}})
			label = draw.Space(label.Width())
		}
	}
	prose(nil, d.Detail)
	first := Fact{Row: Row{Line: draw.Text(draw.Plain, d.Address), Address: d.Address}, Label: label(draw.Dim, "in")}
	if d.Count > 1 {
		first.Line = joined(first.Line, " ", draw.Text(draw.Dim, "("+strconv.Itoa(d.Count)+" times in all)"))
	}
	if first.Line != nil {
		facts = append(facts, first)
	}
	prose(label(draw.Dim, "with"), d.Iteration)
	for _, related := range d.Related {
		row := Row{Line: draw.Text(draw.Plain, related.Text), Place: related.Place}
		facts = append(facts, Fact{Row: row, Label: label(draw.Dim, "see"), Where: f.Place(related.Place, related.Layer)})
	}
	if d.CuredBy > 0 {
		prose(label(draw.Layer(d.CuredBy), "fixed"), "by layer "+strconv.Itoa(d.CuredBy))
	}
	prose(label(draw.Good, "fix"), d.Mend)
	others := slices.DeleteFunc(slices.Clone(d.Affected), func(address string) bool { return address == d.Address })
	for _, address := range others[:min(len(others), most)] {
		facts = append(facts, Fact{Row: Row{Line: draw.Text(draw.Plain, address), Address: address}, Label: label(draw.Dim, "also")})
	}
	if most > 0 && len(others) > most {
		prose(label(draw.Dim, ""), "and "+strconv.Itoa(len(others)-most)+" more")
	}
	return facts
}
