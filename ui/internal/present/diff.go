package present

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// Diff lays out the changes between two snapshots, under the lines that cause them.
type Diff struct {
	// Before is nil for a real plan, and for a module that is new.
	Before, After         *engine.Snapshot
	BeforeName, AfterName string
	// MostTraced, unless it is 0, bounds the leaves whose cause is looked for.
	MostTraced int

	traced int
	files  map[sourceFile][]string
}

type sourceFile struct {
	snapshot *engine.Snapshot
	name     string
}

// Paragraphs lists a changed instance under each line that makes some of its leaves differ, and then
// what is on one side only.
func (d *Diff) Paragraphs(ctx context.Context, changes []*model.Change) ([]Paragraph, error) {
	titles := map[model.ChangeKind]string{
		model.Changed: "Other differences", model.Added: "Only in " + d.AfterName, model.Removed: "Only in " + d.BeforeName,
		model.Moved: "The same values under another key",
	}
	var paragraphs []Paragraph
	index := map[string]int{}
	// under gives a change's row under a heading. It adds whichever of the two is not there yet.
	under := func(heading, row ChangeRow) *ChangeRow {
		key := heading.Line.String()
		if _, seen := index[key]; !seen {
			index[key], paragraphs = len(paragraphs), append(paragraphs, Paragraph{heading})
		}
		rows := paragraphs[index[key]]
		if rows[len(rows)-1].Change != row.Change {
			rows = append(rows, row)
		}
		paragraphs[index[key]] = rows
		return &rows[len(rows)-1]
	}
	for _, change := range MovedFirst(changes, func(c *model.Change) bool { return c.Kind == model.Changed }) {
		row, title := Changed(change), textRow(0, draw.Text(draw.Bold, titles[change.Kind]))
		leaves := row.Leaves
		if row.Leaves = nil; len(leaves) == 0 {
			under(title, row)
		}
		for _, leaf := range leaves {
			cause, origins, err := d.cause(ctx, change, leaf)
			if err != nil {
				return nil, err
			}
			heading := title
			if cause != (model.Cause{}) {
				heading = causeRow(cause, cause.File, "in "+d.BeforeName)
			}
			part := under(heading, row)
			part.Leaves, part.Origins = append(part.Leaves, leaf), append(part.Origins, origins)
		}
	}
	return paragraphs, nil
}

// FindCauses gives lines to a real plan's effects, which have at most a place. The line is that of the gravest leaf.
func (d *Diff) FindCauses(ctx context.Context, effects []model.Effect) error {
	for n := range effects {
		e := &effects[n]
		if len(e.Causes) > 0 {
			cause := e.Causes[0]
			cause.Text = d.lineAt(ctx, d.After, cause)
			e.Causes = []model.Cause{cause}
		} else if leaves := EffectRow(e).Leaves; len(leaves) > 0 {
			cause, _, err := d.cause(ctx, &model.Change{Address: e.Address}, leaves[0])
			if err != nil {
				return err
			}
			if cause != (model.Cause{}) {
				e.Causes = []model.Cause{cause}
			}
		}
	}
	return nil
}

// cause finds a line that one side reads for a leaf and the other does not, and is zero if there is none. What
// has no line, such as a flag, has only a Text. It gives the leaf's origins before and after as well.
func (d *Diff) cause(ctx context.Context, change *model.Change, leaf model.LeafChange) (cause model.Cause, origins [2][]model.Origin, err error) {
	if d.traced++; d.MostTraced > 0 && d.traced > d.MostTraced {
		return cause, origins, ctx.Err()
	}
	before, after, err := d.Why(ctx, change, leaf)
	origins = [2][]model.Origin{before.Origins, after.Origins}
	readBefore, readAfter := slices.Concat(before.Origins, before.SelectedBy), slices.Concat(after.Origins, after.SelectedBy)
	onlyAfter := originsNotIn(readAfter, readBefore)
	candidates := slices.Concat(onlyAfter, originsNotIn(readBefore, readAfter))
	if len(candidates) == 0 {
		return cause, origins, err
	}
	// A var-file's line explains more than a default, and a default more than a line that is in no layer.
	best := 0
	for n, origin := range candidates {
		if min(origin.Layer, 1) > min(candidates[best].Layer, 1) {
			best = n
		}
	}
	origin, snapshot := candidates[best], d.After
	if cause.InBase = best >= len(onlyAfter); cause.InBase {
		snapshot = d.Before
	}
	if origin.Place.IsZero() || origin.Kind == model.FromUnknown {
		cause.Text = cmp.Or(origin.Name, string(origin.Kind))
	} else {
		cause.File, cause.Line = origin.Place.File, origin.Place.Start.Line
		cause.Text = d.lineAt(ctx, snapshot, cause)
	}
	return cause, origins, err
}

func originsNotIn(origins, others []model.Origin) []model.Origin {
	return slices.DeleteFunc(slices.Clone(origins), func(a model.Origin) bool {
		return slices.ContainsFunc(others, func(b model.Origin) bool { return a.Place == b.Place && a.Name == b.Name && a.Value.Equal(b.Value) })
	})
}

// Why traces a leaf on both sides. A side that lacks it, or where it cannot be traced, is left empty.
func (d *Diff) Why(ctx context.Context, change *model.Change, leaf model.LeafChange) (before, after model.Provenance, bug error) {
	trace := func(snapshot *engine.Snapshot, value model.Value, whole, path string) model.Provenance {
		if snapshot == nil || value.Kind() == model.KindAbsent {
			return model.Provenance{}
		}
		found, err := snapshot.Why(ctx, LeafAddress(snapshot, whole, path))
		if _, isBug := errors.AsType[*engine.InternalError](err); isBug {
			bug = err
		}
		if len(found) == 0 {
			return model.Provenance{}
		}
		return found[0]
	}
	before = trace(d.Before, leaf.Before, cmp.Or(change.From, change.Address), cmp.Or(leaf.From, leaf.Path))
	after = trace(d.After, leaf.After, change.Address, leaf.Path)
	return before, after, cmp.Or(bug, ctx.Err())
}

// LeafAddress joins an address and a path. It names an input of a loaded module by its variable, as in
// module.net.var.cidr, since module.net.cidr could be an output.
func LeafAddress(snapshot *engine.Snapshot, whole, path string) string {
	if block, _, _, err := snapshot.Locate(whole + ".var" + path); err == nil && strings.HasPrefix(block, whole+".var.") {
		return whole + ".var" + path
	}
	return whole + path
}

// lineAt gives the text of a cause's line, with secrets masked.
func (d *Diff) lineAt(ctx context.Context, snapshot *engine.Snapshot, cause model.Cause) string {
	const longest = 500 // keeps a file that is all on one line out of the headings
	file := sourceFile{snapshot, cause.File}
	if d.files == nil {
		d.files = map[sourceFile][]string{}
	}
	if _, read := d.files[file]; !read {
		d.files[file] = nil
		if source, err := snapshot.Source(ctx, cause.File); err == nil {
			d.files[file] = source.Lines
		}
	}
	lines := d.files[file]
	if cause.Line < 1 || cause.Line > len(lines) || len(lines[cause.Line-1]) > longest {
		return draw.SignCut
	}
	return oneLineCollection.ReplaceAllString(strings.Join(strings.Fields(lines[cause.Line-1]), " "), "${1}"+draw.SignCut)
}

// oneLineCollection matches a line such as apps = ["a", "b", "c"]. It is quoted as apps = […, since
// most of its elements did not change, and the rows under it show those that did.
var oneLineCollection = regexp.MustCompile(`^([^=]+= ?[\[{]).*,.*`)

// causeRow gives the heading for a line, with its file spelled as given. A line that only the earlier side has
// is marked with the given words, and has no place to go to.
func causeRow(cause model.Cause, file, earlier string) ChangeRow {
	row := textRow(0, draw.Text(draw.Accent, cause.Text))
	if cause.File != "" {
		place := model.Place{File: file, Start: model.Position{Line: cause.Line, Column: 1}}
		row.Line = draw.Text(draw.Accent, place.String())
		row.Place = model.Place{File: cause.File, Start: place.Start}
	}
	if cause.InBase {
		row.Line, row.Place = row.Line.Add(draw.Dim, " ("+earlier+")"), model.Place{}
	}
	if cause.File != "" {
		row.Line = row.Line.Add(draw.Bold, "  "+cause.Text)
	}
	return row
}
