package report

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// A Side is one half of a comparison.
type Side struct {
	// Name says what it puts on top of the common inputs, if anything.
	Name     string
	Snapshot *engine.Snapshot
}

// Diff prints the changes from left to right, with the origins on both sides.
func (p *Printer) Diff(ctx context.Context, left, right Side, changes []model.Change) error {
	origins := func(change model.Change) (before, after map[string][]model.Origin) {
		if change.Kind != model.Changed {
			return nil, nil
		}
		return p.originsUnder(ctx, left.Snapshot, change.Address), p.originsUnder(ctx, right.Snapshot, change.Address)
	}
	if p.JSON {
		return p.document(struct {
			header
			Left    string       `json:"left"`
			Right   string       `json:"right"`
			Changes []changeJSON `json:"changes"`
		}{
			headerWith(slices.Concat(left.Snapshot.Diagnostics, right.Snapshot.Diagnostics)), left.Name, right.Name,
			each(changes, func(change model.Change) changeJSON {
				before, after := origins(change)
				return tracedChangeJSON(change, before, after)
			}),
		})
	}
	p.table(0, []row{sideRow(removed("left"), left), sideRow(added("right"), right)})
	changes = shownChanges(right.Snapshot, changes)
	for i, change := range changes {
		if i == 0 || change.Kind == model.Changed || changes[i-1].Kind == model.Changed {
			p.line()
		}
		p.line(changeHeading(change))
		before, after := origins(change)
		p.table(4, tracedLeafRows(change, before, after))
		if err := cmp.Or(p.err(), ctx.Err()); err != nil {
			return err
		}
	}
	p.sideDiagnostics(ctx, "On the left", left)
	p.sideDiagnostics(ctx, "On the right", right)
	p.section(bold(cmp.Or(strings.Join(changeTally(changes), ", "), "No instance and no output differs.")))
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

func tracedLeafRows(change model.Change, before, after map[string][]model.Origin) []row {
	var rows []row
	for _, leaf := range change.Leaves() {
		was := cmp.Or(leaf.From, leaf.Path)
		old, now := leaf.Briefs(valueLimit)
		if leaf.Kind != model.Added {
			rows = append(rows, row{plain(strings.TrimPrefix(was, ".")), removed(old), accent(originList(before[change.Address+was]))})
		}
		name := strings.TrimPrefix(leaf.Path, ".")
		if leaf.Kind == model.Changed && leaf.From == "" {
			name = ""
		}
		if leaf.Kind != model.Removed {
			rows = append(rows, row{plain(name), added(now), accent(originList(after[change.Address+leaf.Path]))})
		}
	}
	return rows
}
