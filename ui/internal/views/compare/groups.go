package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

// comparison is the rows of a page. Its changes lead from the other side to the own one.
type comparison struct {
	// other is nil for a real plan, and for a module that is new.
	own, other         *engine.Snapshot
	ownName, otherName string
	title, empty       string
	tally              draw.Line
	command            []string
	changes            view.Changes
	rows               []*row

	groups []*group
	byKey  map[string]*group
	traced int
	files  map[sourceFile][]string
}

type sourceFile struct {
	snapshot *engine.Snapshot
	name     string
}

// group is some changes under the lines that cause them.
type group struct {
	headings, members []*row
	rank              int
}

// mostTraced bounds the leaves whose cause is looked for.
const mostTraced = 5000

func compareWith(ctx context.Context, scene *view.Scene, side Side) (*comparison, error) {
	other, err := side.Evaluate(ctx)
	if err != nil {
		return nil, err
	}
	c := &comparison{own: scene.Snapshot, other: other, ownName: side.OwnLabel(scene), otherName: side.Label}
	c.title, c.empty, c.changes = c.ownName+" compared with "+c.otherName, "The two sides are the same.", view.Compare(other, c.own)
	if side.Command != nil {
		c.command = side.Command(scene)
	}
	c.changes.IsAlternative, c.tally = true, c.changes.Tally()
	for _, change := range view.Outcomes(c.changes.All) {
		r := &row{change: change, label: c.changes.Sign(change.Address), leaves: change.Leaves()}
		switch change.Kind {
		case model.Added:
			c.add(r, 1, plainHeading("Only in "+c.ownName))
		case model.Removed:
			c.add(r, 2, plainHeading("Only in "+c.otherName))
		case model.Moved:
			c.add(r, 3, plainHeading("The same values under another key"))
		default:
			c.addByOrigin(ctx, r, 0)
		}
	}
	c.list()
	return c, ctx.Err()
}

func review(ctx context.Context, scene *view.Scene, command []string) *comparison {
	c := &comparison{own: scene.Snapshot, other: scene.Changes.Before, ownName: "now", changes: scene.Changes, command: command}
	c.title, c.empty, c.otherName = "What a plan would do, "+scene.Cause, "No changes.", strings.TrimPrefix(scene.Cause, "against ")
	isReal := command[0] != "review"
	if isReal {
		c.title, c.ownName, c.otherName = "What the plan does", "planned", "the state"
	}
	predicted := c.changes.Review
	for _, problem := range predicted.Errors {
		heading := draw.Text(draw.Bad|draw.Bold, "New error ").Join(draw.Summary(&problem), draw.Space(2), draw.Place(problem.Place, model.NoLayer))
		c.add(nil, -1, &row{heading: heading, place: problem.Place, about: "  " + problem.Detail})
	}
	for n := range predicted.Effects {
		effect := &predicted.Effects[n]
		change := cmp.Or(c.changes.At(effect.Address), &model.Change{Address: effect.Address})
		r := &row{change: change, effect: effect, label: view.EffectLabel(effect).Fit(len("+ replace")), leaves: forcingFirst(effect)}
		switch {
		case effect.RekeyedTo != "":
		case effect.EveryPlan:
			c.add(r, lastRank, plainHeading("In every plan, with or without these edits"))
		case len(effect.Causes) > 0:
			c.add(r, rank(effect), c.edits(ctx, effect.Causes)...)
		case isReal && len(r.leaves) > 0:
			c.add(r, rank(effect), c.originOf(ctx, change, r.leaves[0]))
		default:
			c.add(r, rank(effect), plainHeading("To "+string(effect.Action)))
		}
	}
	// A plan has no effect to give for these, but their values still show what an edit does.
	for _, change := range view.Outcomes(c.changes.All) {
		if !view.IsInstance(change.Block) && change.Kind == model.Changed {
			c.addByOrigin(ctx, &row{change: change, label: draw.Text(draw.Warning, draw.SignChanged+" value  "), leaves: change.Leaves()}, lastRank-1)
		}
	}
	c.addGaps(predicted)
	c.list()
	return c
}

func (c *comparison) addGaps(predicted *model.Review) {
	warn := func(text, about string) {
		c.add(nil, lastRank+1, &row{heading: draw.Text(draw.Warning, draw.SignUnknown+" Not compared: "+text), about: about})
	}
	var unedited []string
	for _, gap := range predicted.Gaps {
		if gap.Edited {
			warn(gap.Address+", where "+gap.Reason, "")
		} else {
			unedited = append(unedited, gap.Address)
		}
	}
	if len(unedited) > 0 {
		warn(draw.Count(len(unedited), "block")+" that no edit reaches, waiting or not loaded", ": "+strings.Join(unedited, ", "))
	}
	if errors := predicted.BaseErrors; len(errors) > 0 {
		warn("what depends on "+draw.Count(len(errors), "error")+" in "+c.otherName, ". The first is: "+errors[0].Summary)
	}
	if len(c.groups) > 0 && !slices.ContainsFunc(c.groups, func(g *group) bool { return len(g.members) > 0 }) {
		c.add(nil, 0, plainHeading("No changes in what could be compared."))
	}
}

const lastRank = 5

// rank puts what loses data first.
func rank(e *model.Effect) int {
	surely := view.Destroys(e) && !e.Possible
	return slices.Index([]bool{surely && (e.HoldsData || e.Protected), surely, e.HoldsData && e.MayReplace, !e.Possible, true}, true)
}

func forces(effect *model.Effect, leaf model.LeafChange) bool {
	return effect != nil && effect.Action == model.ActionReplace &&
		slices.ContainsFunc(effect.ReplacePaths, func(path string) bool { return model.Overlap(leaf.Path, path) })
}

func forcingFirst(effect *model.Effect) (leaves []model.LeafChange) {
	for _, wanted := range []bool{true, false} {
		for _, leaf := range effect.Leaves {
			if forces(effect, leaf) == wanted {
				leaves = append(leaves, leaf)
			}
		}
	}
	return leaves
}

func plainHeading(text string) *row { return &row{heading: draw.Text(draw.Bold, text)} }

func (c *comparison) edits(ctx context.Context, causes []model.Cause) (headings []*row) {
	const most = 3
	for _, cause := range causes[:min(len(causes), most)] {
		place := model.Place{File: cause.File, Start: model.Position{Line: cause.Line, Column: 1}}
		r := &row{heading: draw.Text(draw.Accent, place.String()), place: place}
		if cause.InBase {
			r.heading, r.place = r.heading.Add(draw.Dim, " (deleted)"), model.Place{}
		}
		if cause.Text == "" && !cause.InBase {
			cause.Text = c.lineAt(ctx, c.own, place)
		}
		r.heading, headings = r.heading.Add(draw.Bold, "  "+strings.Join(strings.Fields(cause.Text), " ")), append(headings, r)
	}
	if last := headings[len(headings)-1]; len(causes) > most {
		last.heading = last.heading.Add(draw.Dim, "  and "+draw.Count(len(causes)-most, "more line"))
	}
	return headings
}

// addByOrigin lists a change under each line that makes some of its leaves differ.
func (c *comparison) addByOrigin(ctx context.Context, whole *row, rank int) {
	parts := map[string]*row{}
	for _, leaf := range whole.leaves {
		heading := c.originOf(ctx, whole.change, leaf)
		key := heading.heading.String()
		if parts[key] == nil {
			parts[key] = &row{change: whole.change, label: whole.label}
			c.add(parts[key], rank, heading)
		}
		parts[key].leaves = append(parts[key].leaves, leaf)
	}
}

// originOf finds a line that one side reads for a leaf and the other does not. A line of a var-file comes before a default.
func (c *comparison) originOf(ctx context.Context, change *model.Change, leaf model.LeafChange) *row {
	if c.traced++; c.traced > mostTraced {
		return plainHeading("Other differences")
	}
	var origins [2][]model.Origin
	for n, why := range c.why(ctx, change, leaf) {
		origins[n] = slices.Concat(why.Origins, why.SelectedBy)
	}
	best, side := model.Origin{Layer: model.NoLayer - 1}, -1
	for n := range origins {
		for _, origin := range origins[n] {
			isShared := slices.ContainsFunc(origins[1-n], func(o model.Origin) bool {
				return o.Place == origin.Place && o.Name == origin.Name && o.Value.Equal(origin.Value)
			})
			if !isShared && min(origin.Layer, 1) > min(best.Layer, 1) {
				best, side = origin, n
			}
		}
	}
	if side < 0 {
		return plainHeading("Other differences")
	}
	r, text := &row{heading: draw.Text(draw.Accent, best.Place.String())}, c.lineAt(ctx, []*engine.Snapshot{c.own, c.other}[side], best.Place)
	if best.Place.IsZero() || best.Kind == model.FromUnknown {
		r.heading, text = draw.Text(draw.Accent, cmp.Or(best.Name, string(best.Kind))), ""
	}
	if r.heading = r.heading.Add(draw.Bold, "  "+text); side == 0 {
		r.place = best.Place
	} else {
		r.heading = r.heading.Add(draw.Dim, "  in "+c.otherName)
	}
	return r
}

// why traces a leaf on the own side and on the other. A side that lacks it is left empty.
func (c *comparison) why(ctx context.Context, change *model.Change, leaf model.LeafChange) (found [2]model.Provenance) {
	trace := func(snapshot *engine.Snapshot, value model.Value, whole, path string) model.Provenance {
		if snapshot == nil || value.Kind() == model.KindAbsent {
			return model.Provenance{}
		}
		all, _ := snapshot.Why(ctx, leafAddress(snapshot, whole, path)) // where it cannot be traced, the value still says enough
		return widget.At(all, 0)
	}
	found[0] = trace(c.own, leaf.After, change.Address, leaf.Path)
	found[1] = trace(c.other, leaf.Before, cmp.Or(change.From, change.Address), cmp.Or(leaf.From, leaf.Path))
	return found
}

func (c *comparison) lineAt(ctx context.Context, snapshot *engine.Snapshot, place model.Place) string {
	file := sourceFile{snapshot, place.File}
	if c.files == nil {
		c.files = map[sourceFile][]string{}
	}
	if _, read := c.files[file]; !read {
		c.files[file] = nil
		if source, err := snapshot.Source(ctx, place.File); err == nil {
			c.files[file] = source.Lines
		}
	}
	line := widget.At(c.files[file], max(place.Start.Line-1, 0))
	if len(line) > longestLine {
		return draw.SignCut
	}
	return strings.Join(strings.Fields(line), " ")
}

// longestLine keeps a file that is all on one line out of the headings.
const longestLine = 500

// add puts a member, which may be nil, under some headings.
func (c *comparison) add(member *row, rank int, headings ...*row) {
	key := ""
	for _, heading := range headings {
		key += heading.heading.String() + "\n"
	}
	if c.byKey == nil {
		c.byKey = map[string]*group{}
	}
	g := c.byKey[key]
	if g == nil {
		g = &group{headings: headings, rank: rank}
		c.byKey[key], c.groups = g, append(c.groups, g)
	}
	if g.rank = min(g.rank, rank); member != nil {
		member.rank, member.place, member.searched = rank, headings[0].place, key+member.change.Address
		member.key, g.members = member.searched, append(g.members, member)
	}
}

func (c *comparison) list() {
	slices.SortStableFunc(c.groups, func(a, b *group) int { return a.rank - b.rank })
	for n, g := range c.groups {
		slices.SortStableFunc(g.members, func(a, b *row) int { return a.rank - b.rank })
		var searched strings.Builder
		for _, member := range g.members {
			searched.WriteString(member.change.Address + "\n")
		}
		for _, heading := range g.headings {
			heading.key, heading.members = fmt.Sprint(n, heading.heading.String()), len(g.members)
			heading.searched = searched.String() + heading.heading.String()
		}
		c.rows = append(append(c.rows, g.headings...), g.members...)
	}
}
