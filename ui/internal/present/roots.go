package present

import (
	"path"
	"slices"
	"strconv"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// fromRoot marks an origin that is in another root.
func (f Form) fromRoot(origin model.Origin) draw.Line {
	other := origin.In
	if f == Short {
		return draw.Text(draw.Keyword, "from "+path.Base(other.Name))
	}
	where := draw.Text(draw.Accent, origin.Name)
	if origin.In = (model.OtherRoot{}); origin.Kind != model.FromRoot {
		where = f.Origin(origin)
	}
	return where.Add(draw.Keyword, " (from "+other.Name+")")
}

// applyOrder numbers the environments whose edits reach each other, each after those that it reads.
func (r Review) applyOrder() []Paragraph {
	after := func(reader int) (read []int) {
		for _, other := range r.Environments[reader].After {
			if at := slices.IndexFunc(r.Environments, func(e model.EnvironmentReview) bool { return other.Is(e.Environment) }); at >= 0 {
				read = append(read, at)
			}
		}
		return read
	}
	var readers []int
	for i, e := range r.Environments {
		if len(after(i)) > 0 && (hasEditedEffect(e) || len(e.Errors)+len(e.Outputs)+len(editedOf(e.Gaps)) > 0) {
			readers = append(readers, i)
		}
	}
	var order Paragraph
	for n, i := range model.InOrder(readers, after) {
		line := draw.Text(draw.Dim, strconv.Itoa(n+1)+". ").Add(draw.Bold, r.Names(i))
		if read := after(i); len(read) > 0 {
			line = line.Add(draw.Dim, "  after "+r.Names(read...))
		}
		order = append(order, textRow(0, line))
	}
	if order == nil {
		return nil
	}
	return []Paragraph{order}
}
