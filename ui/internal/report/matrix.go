package report

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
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
	rows := engine.Matrix(m.names, snapshots, address)
	if p.JSON {
		return p.document(struct {
			allHeader
			Environments []string        `json:"environments"`
			Rows         []matrixRowJSON `json:"rows"`
		}{allHeaderOf(mergeCauses(answers)), orEmpty(m.names), each(rows, func(r model.MatrixRow) matrixRowJSON { return m.rowJSON(ctx, r) })})
	}
	p.prose(dim("Environments  "), strings.Join(m.names, ", "))
	if len(failed) > 0 {
		p.prose(draw.Text(draw.Bad, "Not loaded    "), strings.Join(failed, ", "))
	}
	var table []row
	for i, r := range rows {
		if i == 0 || rows[i-1].Parent != r.Parent {
			p.table(2, table)
			p.section(bold(r.Parent))
			table = nil
		}
		table = append(table, m.rows(ctx, r)...)
		if err := cmp.Or(p.err(), ctx.Err()); err != nil {
			return err
		}
	}
	p.table(2, table)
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
func (m matrixReport) origins(ctx context.Context, r model.MatrixRow, names []string) (all []model.Origin) {
	if r.Kind == model.MatrixInstance || r.Kind == model.MatrixDisk {
		return nil
	}
	seen := map[string]bool{}
	for _, name := range names {
		leaves, err := m.answers[name].Value.Why(ctx, r.Address)
		if !m.succeeded(err) {
			continue
		}
		for _, leaf := range leaves {
			for _, origin := range originsFromRoot(m.answers[name].Root, leaf.Origins) {
				if !seen[originName(origin)] {
					seen[originName(origin)], all = true, append(all, origin)
				}
			}
		}
	}
	return all
}

// rows gives a line for each value. With many environments it gives the commonest values, and names a few that have each.
func (m matrixReport) rows(ctx context.Context, r model.MatrixRow) (rows []row) {
	mostValues, mostNames, valueWidth := 6, 4, 44
	if m.whole {
		mostValues, mostNames, valueWidth = len(r.Values), len(m.names), valueLimit
	}
	name := strings.TrimLeft(strings.TrimPrefix(r.Address, r.Parent), ". ")
	add := func(cells ...draw.Line) {
		rows, name = append(rows, append(row{plain(name)}, cells...)), ""
	}
	// The largest group is told by its size where all the others are listed.
	largest := len(r.Absent)
	if len(r.Values) > 0 {
		largest = max(largest, len(r.Values[0].Environments))
	}
	who := func(names []string) draw.Line {
		if len(names) > mostNames && len(names) == largest && len(m.names)-largest <= mostNames {
			return plain("the other " + strconv.Itoa(largest))
		}
		return plain(Some(names, mostNames))
	}
	for i, v := range r.Values {
		if rest := len(r.Values) - i; i == mostValues-1 && rest > 1 {
			add(dim(draw.SignCut+" "+strconv.Itoa(rest)+" more values"), dim("give the address to see all"))
			break
		}
		value := draw.Text(draw.ValueStyle(v.Value), briefWhereDifferent(v.Value, r.Values, valueWidth))
		if r.Kind == model.MatrixInstance {
			value = draw.Text(draw.Good, "exists")
			if v.Value.Kind() == model.KindUnknown {
				value = draw.Text(draw.Unknown, "may exist")
			}
		}
		add(value, who(v.Environments), accent(originList(m.origins(ctx, r, v.Environments[:min(len(v.Environments), mostNames)]))))
	}
	if len(r.Absent) > 0 {
		add(dim("absent"), who(r.Absent))
	}
	return rows
}

// briefWhereDifferent cuts a long value, and first leaves out the start that it shares with all the others.
func briefWhereDifferent(value model.Value, all []model.MatrixValue, width int) string {
	const longest, context = 4096, 12
	text := value.Brief(longest)
	if len(text) <= width {
		return text
	}
	shared := len(text)
	for _, other := range all {
		if otherText := other.Value.Brief(longest); otherText != text && len(otherText) > width {
			at := 0
			for at < min(len(text), len(otherText)) && text[at] == otherText[at] {
				at++
			}
			shared = min(shared, at)
		}
	}
	if shared < len(text) && shared > width-context {
		text = draw.SignCut + strings.ToValidUTF8(text[min(shared-context, len(text)-width+len(draw.SignCut)):], "")
	}
	if len(text) > width {
		text = strings.ToValidUTF8(text[:width], "") + draw.SignCut
	}
	return text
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

func (m matrixReport) rowJSON(ctx context.Context, r model.MatrixRow) matrixRowJSON {
	values := each(r.Values, func(v model.MatrixValue) matrixValueJSON {
		return matrixValueJSON{toValueJSON(v.Value), v.Environments, each(m.origins(ctx, r, v.Environments), toOriginJSON)}
	})
	return matrixRowJSON{r.Address, r.Kind, values, orEmpty(r.Absent)}
}
