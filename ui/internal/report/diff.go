package report

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// A Side is one half of a comparison.
type Side struct {
	// Name says what it puts on top of the common inputs, if anything.
	Name     string
	Snapshot *engine.Snapshot
}

// Diff prints the changes from left to right, with the origins on both sides.
func (p *Printer) Diff(ctx context.Context, left, right Side, changes []model.Change) error {
	if p.JSON {
		return p.document(struct {
			header
			Left    string       `json:"left"`
			Right   string       `json:"right"`
			Changes []changeJSON `json:"changes"`
		}{
			headerWith(slices.Concat(left.Snapshot.Diagnostics, right.Snapshot.Diagnostics)), left.Name, right.Name,
			each(changes, func(change model.Change) changeJSON {
				if change.Kind != model.Changed {
					return toChangeJSON(change)
				}
				return tracedChangeJSON(change, p.originsUnder(ctx, left.Snapshot, change.Address), p.originsUnder(ctx, right.Snapshot, change.Address))
			}),
		})
	}
	diff := present.Diff{Before: left.Snapshot, After: right.Snapshot, BeforeName: "left", AfterName: "right"}
	shown := shownChanges(right.Snapshot, changes)
	paragraphs, err := diff.Paragraphs(ctx, shown)
	if err != nil {
		return err
	}
	p.table(0, []row{sideRow(removed(diff.BeforeName), left), sideRow(added(diff.AfterName), right)})
	for _, paragraph := range paragraphs {
		p.line()
		for _, change := range paragraph {
			p.line(change.Indented())
			p.table(6, tracedLeafRows(change))
		}
	}
	p.sideDiagnostics(ctx, "On the left", left)
	p.sideDiagnostics(ctx, "On the right", right)
	p.section(bold(cmp.Or(strings.Join(present.ChangeTally(shown), ", "), "No instance and no output differs.")))
	return nil
}

func removed(text string) draw.Line { return draw.Text(draw.Bad, draw.SignRemoved+" "+text) }
func added(text string) draw.Line   { return draw.Text(draw.Good, draw.SignAdded+" "+text) }

func sideRow(label draw.Line, side Side) row {
	return row{label, bold(cmp.Or(side.Name, "the common inputs")), dim(draw.Count(side.Snapshot.Instances, "instance"))}
}

func (p *Printer) sideDiagnostics(ctx context.Context, heading string, side Side) {
	if len(side.Snapshot.Diagnostics) > 0 {
		p.section(bold(heading))
		p.diagnostics(ctx, side.Snapshot, side.Snapshot.Diagnostics)
	}
}

// tracedLeafRows gives a row for each side of each leaf, with its origins. A name that both have is not repeated.
func tracedLeafRows(change present.ChangeRow) (rows []row) {
	for n, origins := range change.Origins {
		leaf := change.Leaves[n]
		values, name := present.Contrast(present.ValueLimit, leaf.Before, leaf.After), present.LeafName(leaf)
		if leaf.Kind != model.Added {
			oldName := cmp.Or(strings.TrimPrefix(leaf.From, "."), name)
			rows = append(rows, row{plain(oldName), removed(values[0].String()), present.Long.Origins(origins[0])})
			if oldName == name {
				name = ""
			}
		}
		if leaf.Kind != model.Removed {
			rows = append(rows, row{plain(name), added(values[1].String()), present.Long.Origins(origins[1])})
		}
	}
	return rows
}
