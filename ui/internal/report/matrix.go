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
	rows, err := engine.Matrix(ctx, m.names, snapshots, address)
	if err != nil {
		return err
	}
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
	var lacking []string // the environments without the instance
	for i, r := range rows {
		if i == 0 || rows[i-1].Parent != r.Parent {
			p.section(bold(r.Parent))
			lacking = nil
		}
		if r.Kind == model.MatrixInstance {
			lacking = r.Absent
		} else if slices.Equal(r.Absent, lacking) {
			r.Absent = nil
		}
		indent := 2
		if name := strings.TrimLeft(strings.TrimPrefix(r.Address, r.Parent), ". "); name != "" {
			p.line(draw.Space(indent), plain(name))
			indent += 2
		}
		p.table(indent, m.rows(ctx, r))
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
	mostValues, valueWidth := 6, 40
	if m.whole {
		mostValues, valueWidth = len(r.Values), valueLimit
	}
	for i, v := range r.Values {
		if rest := len(r.Values) - i; i == mostValues-1 && rest > 1 {
			rows = append(rows, row{dim(draw.SignCut + " " + strconv.Itoa(rest) + " more values"), dim("give the address to see all")})
			break
		}
		value := draw.Text(draw.ValueStyle(v.Value), briefWhereDifferent(v.Value, r.Values, valueWidth))
		if r.Kind == model.MatrixInstance {
			value = draw.Text(draw.Good, "exists")
			if v.Value.Kind() == model.KindUnknown {
				value = draw.Text(draw.Unknown, "may exist")
			}
		}
		rows = append(rows, row{value, plain(m.who(r, v.Environments)), accent(m.originText(ctx, r, v.Environments))})
	}
	if len(r.Absent) > 0 {
		rows = append(rows, row{dim("absent"), plain(m.who(r, r.Absent))})
	}
	return rows
}

// who names as many environments as fit a column. Most of them are "the other 27", where the few that differ are listed.
func (m matrixReport) who(r model.MatrixRow, names []string) string {
	const few, width = 4, 36
	listed := len(r.Absent)
	for _, v := range r.Values {
		listed += len(v.Environments)
	}
	switch rest := len(m.names) - len(names); {
	case m.whole:
		return strings.Join(names, ", ")
	case len(names) > few && rest <= few && rest > 0 && listed == len(m.names):
		return "the other " + strconv.Itoa(len(names))
	}
	most := len(names)
	for most > 2 && len(Some(names, most)) > width {
		most--
	}
	return Some(names, most)
}

// originText gives the first line that sets a value, and a sign if there are others. It traces only a few environments.
func (m matrixReport) originText(ctx context.Context, r model.MatrixRow, names []string) string {
	if m.whole {
		return originList(m.origins(ctx, r, names))
	}
	origins := m.origins(ctx, r, names[:min(len(names), 3)])
	if len(origins) == 0 {
		return ""
	}
	first := origins[max(0, slices.IndexFunc(origins, func(o model.Origin) bool { return o.Layer > 0 }))]
	if len(origins) > 1 {
		return originName(first) + " " + draw.SignCut
	}
	return originName(first)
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
