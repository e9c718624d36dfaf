package present

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// Contrast fits values that are compared into a width each. The start that they share tells them apart least, so
// it is cut first: "projects/shop/zones/a" and "projects/shop/zones/b" become …/zones/a" and …/zones/b".
func Contrast(width int, values ...model.Value) []draw.Line {
	width = max(width, 0)
	texts := make([]string, len(values))
	for n, value := range values {
		texts[n] = value.String()
	}
	skip := skippedStart(texts, width)
	lines := make([]draw.Line, len(values))
	for n, text := range texts {
		if values[n].Kind() == model.KindAbsent {
			lines[n] = absent.Cut(width)
			continue
		}
		if len(text) > width && skip > 0 {
			lines[n], text = draw.Text(draw.Dim, draw.SignCut), text[skip:]
		}
		enough := strings.ToValidUTF8(text[:min(len(text), (width+1)*utf8.UTFMax)], "")
		lines[n] = lines[n].Add(draw.ValueStyle(values[n]), enough).Cut(width)
	}
	return lines
}

var absent = draw.Text(draw.Dim, "absent")

// SharedStart gives the bytes that all of some texts start with. There must be at least one text.
func SharedStart(texts []string) string {
	// In sorted order, the first and the last have the least in common.
	first, last, shared := slices.Min(texts), slices.Max(texts), 0
	for shared < min(len(first), len(last)) && first[shared] == last[shared] {
		shared++
	}
	return first[:shared]
}

// skippedStart gives the number of bytes to leave out so that the first difference between long texts shows.
func skippedStart(texts []string, width int) int {
	long := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return len(text) <= width/2 })
	if len(long) == 0 {
		return 0
	}
	shared, longest := len(SharedStart(long)), slices.MaxFunc(long, func(a, b string) int { return len(a) - len(b) })
	if allEqual := shared == len(longest); allEqual || shared <= width/2 {
		return 0
	}
	skip := max(min(shared-width/4, len(longest)-width+1), 0)
	for skip > 0 && !utf8.RuneStart(longest[skip]) {
		skip--
	}
	return skip
}

// LeafName gives a leaf's path as it is shown under its instance, as in metadata[0].name.
func LeafName(leaf model.LeafChange) string {
	if leaf.Path == "" {
		return "value"
	}
	return strings.TrimPrefix(leaf.Path, ".")
}

// leafValues gives "old → new", with each side in a width, or the only side after its sign.
func leafValues(leaf model.LeafChange, width int) draw.Line {
	switch leaf.Kind {
	case model.Added:
		return draw.Text(draw.Good, draw.SignAdded+" ").Join(Contrast(2*width, leaf.After)...)
	case model.Removed:
		return draw.Text(draw.Bad, draw.SignRemoved+" ").Join(Contrast(2*width, leaf.Before)...)
	}
	sides := Contrast(width, leaf.Before, leaf.After)
	if leaf.After.Kind() == model.KindUnknown && leaf.Before.String() == leaf.After.String() {
		return sides[1].Add(draw.Dim, " gets a new value")
	}
	return draw.Text(draw.Dim, sides[0].String()+" "+draw.SignTo+" ").Join(sides[1])
}
