package compare

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// comparison is the rows of a page. The scene is its After side.
type comparison struct {
	present.Diff
	title, empty string
	tally        draw.Line
	command      []string
	changes      view.Changes
	rows         []*row
}

// mostTraced keeps a page of very many changes from being slow to open.
const mostTraced = 5000

func compareWith(ctx context.Context, scene *view.Scene, side Side) (*comparison, error) {
	other, err := side.Evaluate(ctx)
	if err != nil {
		return nil, err
	}
	c := &comparison{Diff: present.Diff{
		Before: other, BeforeName: side.Label, After: scene.Snapshot, AfterName: side.OwnLabel(scene), MostTraced: mostTraced,
	}}
	if c.changes, err = view.Between(ctx, engine.Compare, other, c.After); err != nil {
		return nil, err
	}
	c.title, c.empty, c.tally = c.AfterName+" compared with "+c.BeforeName, "The two sides are the same.", c.changes.Tally()
	if side.Command != nil {
		c.command = side.Command(scene)
	}
	paragraphs, err := c.Paragraphs(ctx, present.Outcomes(c.changes.All))
	for _, paragraph := range paragraphs {
		c.add(paragraph)
	}
	return c, err
}

// review lists the scene's effects as the review command does.
func review(ctx context.Context, scene *view.Scene, command []string) (*comparison, error) {
	c := &comparison{changes: scene.Changes, command: command, title: "What a plan would do, " + scene.Cause, Diff: present.Diff{
		Before: scene.Changes.Before, BeforeName: strings.TrimPrefix(scene.Cause, "against "),
		After: scene.Snapshot, AfterName: "now", MostTraced: mostTraced,
	}}
	plan := *c.changes.Review
	if isReal := command[0] != "review"; isReal {
		c.title, c.AfterName, c.BeforeName = "What the plan does", "planned", "the state"
		plan.Effects = slices.Clone(plan.Effects)
		if err := c.FindCauses(ctx, plan.Effects); err != nil {
			return nil, err
		}
	}
	// A plan has no effect to give for an output or a call that is not loaded, but their values still show what an edit does.
	values, err := c.Paragraphs(ctx, slices.DeleteFunc(present.Outcomes(c.changes.All), func(change *model.Change) bool {
		return present.IsInstance(change.Block) || change.Kind != model.Changed
	}))
	answer := present.Review{Environments: []model.EnvironmentReview{{Review: plan}}, Values: values, Scrolls: true}
	if err == nil && c.changes.Whole != nil {
		var whole model.RepositoryReview
		whole, err = c.changes.Whole(ctx)
		answer = answer.Amid(whole, scene.Project.Dir(), scene.Environment)
	}
	for _, section := range answer.Sections() {
		c.rows = append(c.rows, heading(section.Title.With(draw.Underline)))
		for _, paragraph := range section.Paragraphs {
			c.add(paragraph)
		}
	}
	c.empty = answer.Summary()
	isPartial := answer.NotCompared() != ""
	if isPartial || len(c.rows) > 0 && !slices.ContainsFunc(c.rows, func(r *row) bool { return r.Change != nil }) {
		c.rows = slices.Insert(c.rows, 0, heading(draw.Text(draw.Bold, c.empty)))
	}
	if isPartial {
		c.rows = append(c.rows, heading(draw.Text(draw.Bold, "In all, "+answer.NotCompared()+".")))
	}
	return c, cmp.Or(err, ctx.Err())
}

func heading(line draw.Line) *row {
	return &row{ChangeRow: present.ChangeRow{Row: present.Row{Line: line}}, key: line.String(), searched: line.String()}
}
