package present

import (
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// MatrixRow is one thing that differs between environments.
type MatrixRow struct {
	model.MatrixRow
	// The address is shown as a Name under a Heading, which neighbouring rows share: var.size under
	// "variables", or tags.team under its instance.
	Heading, Name string
}

// Matrix names the rows. Whole variables go first, since they explain most of the rest.
func Matrix(found []model.MatrixRow) (rows []*MatrixRow) {
	for _, f := range found {
		r := &MatrixRow{MatrixRow: f, Heading: string(f.Kind) + "s", Name: f.Parent}
		if isPart := r.HasOrigins() && f.Address != f.Parent; isPart {
			r.Heading, r.Name = f.Parent, strings.TrimPrefix(strings.TrimPrefix(f.Address, f.Parent), ".")
		}
		rows = append(rows, r)
	}
	return MovedFirst(rows, func(r *MatrixRow) bool { return r.Kind == model.MatrixVariable && r.Address == r.Parent })
}

// HasOrigins reports whether a line sets the row's values. None sets an instance's presence or a machine's disks.
func (r *MatrixRow) HasOrigins() bool {
	return r.Kind != model.MatrixInstance && r.Kind != model.MatrixDisk
}

// leastCollectionWidth is where part of a map or a list starts to say more than its size does.
const leastCollectionWidth = 40

// Cells fits each of the row's Values into a width. One more cell follows, for the environments that have none.
func (r *MatrixRow) Cells(width int) []draw.Line {
	values := make([]model.Value, len(r.Values)+1)
	for n, v := range r.Values {
		values[n] = v.Value
	}
	cells := Contrast(width, values...)
	for n, value := range values[:len(r.Values)] {
		tooNarrow := width < leastCollectionWidth && strings.HasSuffix(cells[n].String(), draw.SignCut)
		switch kind := value.Kind(); {
		case r.Kind == model.MatrixInstance && kind == model.KindUnknown:
			cells[n] = draw.Text(draw.Unknown, "may exist")
		case r.Kind == model.MatrixInstance:
			cells[n] = draw.Text(draw.Good, "exists")
		case r.Kind == model.MatrixDisk && kind == model.KindString:
			cells[n] = draw.Text(draw.Plain, value.Content())
		case tooNarrow && kind == model.KindMap:
			cells[n] = draw.Text(draw.Plain, "{ "+draw.Count(value.Len(), "key")+" }")
		case tooNarrow && kind == model.KindList:
			cells[n] = draw.Text(draw.Plain, "[ "+draw.Count(value.Len(), "item")+" ]")
		}
		cells[n] = cells[n].Cut(width)
	}
	return cells
}

// CellOf gives the index of an environment's cell.
func (r *MatrixRow) CellOf(environment string) int {
	for n, v := range r.Values {
		if slices.Contains(v.Environments, environment) {
			return n
		}
	}
	return len(r.Values)
}
