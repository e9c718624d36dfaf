package report

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// A matrixReport prints the rows of the environments that loaded.
type matrixReport struct {
	*Printer
	names   []string
	answers map[string]Answer[*engine.Snapshot]
	// whole is set where an address was given, and nothing is left out.
	whole bool
}

// Matrix prints what differs between environments, which have these labels, at or under an address.
func (p *Printer) Matrix(ctx context.Context, labels []string, answers []Answer[*engine.Snapshot], address string) error {
	m := matrixReport{Printer: p, answers: map[string]Answer[*engine.Snapshot]{}, whole: address != ""}
	var snapshots []*engine.Snapshot
	var failed []string
	for i, a := range answers {
		if a.Value == nil {
			failed = append(failed, labels[i])
			continue
		}
		m.names, snapshots, m.answers[labels[i]] = append(m.names, labels[i]), append(snapshots, a.Value), a
	}
	found, err := engine.Matrix(ctx, m.names, snapshots, address)
	if err != nil {
		return err
	}
	if p.JSON {
		return p.document(struct {
			allHeader
			Environments []string        `json:"environments"`
			Rows         []matrixRowJSON `json:"rows"`
		}{allHeaderOf(mergeCauses(answers)), orEmpty(m.names), each(found, func(r model.MatrixRow) matrixRowJSON { return m.rowJSON(ctx, &present.MatrixRow{MatrixRow: r}) })})
	}
	p.prose(dim("Environments  "), strings.Join(m.names, ", "))
	if len(failed) > 0 {
		p.prose(draw.Text(draw.Bad, "Not loaded    "), strings.Join(failed, ", "))
	}
	rows := present.Matrix(found)
	lacking := map[string]int{} // by instance, how many environments are without it
	heading := ""
	for _, r := range rows {
		indent := 4
		if m.whole && r.Name == r.Address { // what was asked for needs no heading that says its kind
			r.Heading, r.Name, indent = r.Address, "", 2
		}
		if r.Heading != heading {
			heading = r.Heading
			p.section(bold(heading))
		}
		if r.Name != "" {
			p.line(draw.Space(2), plain(r.Name))
		}
		// Where the whole instance is absent, its attributes need not say so again.
		absent := r.AbsentCount()
		if r.Kind == model.MatrixInstance {
			lacking[r.Parent] = absent
		} else if absent == lacking[r.Parent] {
			absent = 0
		}
		p.table(indent, m.rows(ctx, r, absent))
		if err := cmp.Or(p.err(), ctx.Err()); err != nil {
			return err
		}
	}
	switch {
	case len(labels) == 1:
		p.section(plain("There is only one environment, so nothing differs."))
	case len(rows) == 0:
		p.section(bold("Nothing differs"))
	default:
		p.section(bold(draw.Count(len(rows), "difference")))
	}
	return nil
}

// origins traces a row in some of the environments, and lists each place once.
func (m matrixReport) origins(ctx context.Context, r *present.MatrixRow, names []string) (all []model.Origin) {
	if !r.HasOrigins() {
		return nil
	}
	seen := map[string]bool{}
	for _, name := range names {
		leaves, err := m.answers[name].Value.Why(ctx, r.AddressIn(name))
		if !m.succeeded(err) {
			continue
		}
		for _, leaf := range leaves {
			for _, origin := range originsFromRoot(m.answers[name].Root, leaf.Origins) {
				if name := present.Long.Origin(origin).String(); !seen[name] {
					seen[name], all = true, append(all, origin)
				}
			}
		}
	}
	return all
}

// rows gives a line for each value. With many environments it gives the commonest values, and names a few that have each.
func (m matrixReport) rows(ctx context.Context, r *present.MatrixRow, absent int) (rows []row) {
	mostValues, valueWidth, mostNames := 6, 40, namesWidth
	if m.whole {
		mostValues, valueWidth, mostNames = len(r.Values), present.ValueLimit, absent
	}
	cells, isComplete := r.Cells(valueWidth), absent == r.AbsentCount()
	for i, v := range r.Values {
		if rest := len(r.Values) - i; i == mostValues-1 && rest > 1 {
			rows = append(rows, row{dim(draw.SignCut + " " + strconv.Itoa(rest) + " more values"), dim("give the address to see all")})
			break
		}
		rows = append(rows, row{cells[i], plain(m.who(len(v.Environments), v.Environments, isComplete)), accent(m.originText(ctx, r, v.Environments))})
	}
	if absent > 0 {
		rows = append(rows, row{cells[len(r.Values)], plain(m.who(absent, r.Absent(mostNames), isComplete))})
	}
	return rows
}

const namesWidth = 36

// who names as many of count environments as fit a column. Most of them are "the other 27", where the row lists the few that differ.
func (m matrixReport) who(count int, names []string, listsAll bool) string {
	const few = 4
	switch rest := len(m.names) - count; {
	case m.whole:
		return strings.Join(names, ", ")
	case count > few && rest <= few && rest > 0 && listsAll:
		return "the other " + strconv.Itoa(count)
	}
	most := min(count, namesWidth)
	for most > 2 && len(model.SomeOf(count, names, most)) > namesWidth {
		most--
	}
	return model.SomeOf(count, names, most)
}

// originText gives the first line that sets a value, and a sign if there are others. It traces only a few environments.
func (m matrixReport) originText(ctx context.Context, r *present.MatrixRow, names []string) string {
	if m.whole {
		return present.Long.Origins(m.origins(ctx, r, names)).String()
	}
	origins := m.origins(ctx, r, names[:min(len(names), 3)])
	if len(origins) == 0 {
		return ""
	}
	first := origins[max(0, slices.IndexFunc(origins, func(o model.Origin) bool { return o.Layer > 0 }))]
	if len(origins) > 1 {
		return present.Long.Origin(first).String() + " " + draw.SignCut
	}
	return present.Long.Origin(first).String()
}

type matrixRowJSON struct {
	Address string            `json:"address"`
	Kind    model.MatrixKind  `json:"kind"`
	Values  []matrixValueJSON `json:"values"`
	Absent  []string          `json:"absent"`
}

type matrixValueJSON struct {
	valueJSON
	Environments []string     `json:"environments"`
	Origins      []originJSON `json:"origins"`
}

func (m matrixReport) rowJSON(ctx context.Context, r *present.MatrixRow) matrixRowJSON {
	values := each(r.Values, func(v model.MatrixValue) matrixValueJSON {
		return matrixValueJSON{toValueJSON(v.Value), v.Environments, each(m.origins(ctx, r, v.Environments), toOriginJSON)}
	})
	return matrixRowJSON{r.Address, r.Kind, values, orEmpty(r.Absent(len(m.names)))}
}
