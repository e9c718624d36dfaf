package instances

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/inspect"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
)

const (
	// mostListed is how many members the summary of a block or a group names.
	mostListed = 30
	// mostRemoved is how many removed instances it names before them.
	mostRemoved = 3

	notSet = "This variable has no default, and no layer so far sets it."
)

// shown identifies what the inspector was last given.
type shown struct {
	scene *view.Scene
	id    string
	// path is where a search found its text.
	path    string
	absence *model.Absence
	ranked  *engine.Snapshot
}

type absenceKey struct {
	snapshot *engine.Snapshot
	block    string
}

// inspect hands the selected row to the inspector, unless it has it already.
func (v *View) inspect() {
	r := v.selected()
	now := shown{scene: v.Scene, id: r.id, path: v.hits()[r.id].path, ranked: v.lacking.ranked}
	if r.block != nil && r.removed == nil && !isNamedValue(r.block) && len(r.block.Instances) == 0 {
		snapshot, address := v.Scene.Snapshot, r.block.Address
		whyNot := func(ctx context.Context) (*model.Absence, error) { return snapshot.WhyNot(ctx, address) }
		if v.absence.Get(v.Shell, absenceKey{snapshot, address}, whyNot) {
			now.absence = v.absence.Value
		}
	}
	if now != v.shown {
		if now.path != "" && (now.id != v.shown.id || now.path != v.shown.path) {
			defer v.inspector.Select(now.path)
		}
		v.shown = now
		v.inspector.Show(v.Scene, v.subject(r, now.absence))
	}
}

func (v *View) subject(r row, absence *model.Absence) inspect.Subject {
	switch {
	case r.group != nil:
		return groupSubject(r.group)
	case r.block == nil:
		return inspect.Subject{Title: "Nothing selected"}
	}
	subject := inspect.Subject{Title: r.id, Address: r.id, Place: r.block.Place}
	switch {
	case r.removed != nil:
		subject.Value = r.removed.Before
		subject.Notes = draw.Block{draw.Text(draw.Bad, "Removed. These were its values.")}
		if v.Scene.IsAlternative {
			subject.Notes = draw.Block{draw.Text(draw.Bad, "Only the other environment has this, with these values.")}
		}
	case r.instance != nil:
		v.describeInstance(&subject, r)
	case v.isInput(r):
		subject.Notes, subject.Listed = v.inputNotes(r.block)
		if !r.block.Missing {
			v.traceable(&subject, r.id, r.block.Value)
		}
	case r.block.Missing:
		subject.Notes = draw.Block{draw.Text(draw.Warning, notSet)}
	case isNamedValue(r.block):
		v.traceable(&subject, r.id, r.block.Value)
	case absence != nil:
		subject.Title, subject.Reasons, subject.Place = "Why no "+r.id, absence.Reasons, cmp.Or(absence.Place, subject.Place)
		subject.Notes = draw.Block{draw.Text(draw.Plain, absence.Text)}
		if len(absence.Assume) > 0 {
			subject.Notes = append(subject.Notes, draw.Text(draw.Dim, "Press = to assume ").Add(draw.Unknown, absence.Assume[0]))
		}
	case len(r.block.Instances) > 0:
		subject.Notes = v.summary(r.block)
	}
	// A trace shows only the errors of its own attribute, so the first of the others is named here.
	if diag := widget.At(v.Scene.Problems.Around(r.id), 0); diag != nil && diag.Severity == model.Error && subject.Value.Len() > 0 {
		subject.Listed = append(subject.Listed, draw.Summary(diag).Add(draw.Dim, "  "+diag.Place.String()+", in tab 6"))
	}
	if note := v.Scene.Changes.Consequence(r.id); note != nil {
		subject.Notes = append(subject.Notes, note)
	}
	if effect := v.Scene.Changes.Effect(r.id); effect != nil {
		subject.Effect = *effect
	}
	return subject
}

func (v *View) traceable(subject *inspect.Subject, id string, value model.Value) {
	snapshot, address := v.Scene.Snapshot, subject.Address
	subject.Value = value
	subject.Trace = func(ctx context.Context, path string) ([]model.Provenance, error) {
		return snapshot.Why(ctx, address+path)
	}
	if change := v.Scene.Changes.At(id); change != nil && change.Kind != model.Moved {
		subject.Change = *change
	}
}

func (v *View) describeInstance(subject *inspect.Subject, r row) {
	if r.block.Kind == model.BlockModule {
		subject.Title = "Inputs of " + r.id
		if r.block.Loaded {
			// By its bare name, an input could be taken for an output.
			subject.Address += ".var"
		} else {
			advice := "Run terraform init, or pass --module SOURCE=DIR."
			if r.block.Fetchable {
				advice = "F fetches it, as tfpeel get does."
			} else if r.block.Checkout != nil {
				advice = checkoutAdvice(r.block.Checkout)
			}
			subject.Notes = draw.Block{draw.Text(draw.Warning, r.block.Source+" is not loaded. ").
				Add(draw.Dim, advice)}
		}
		if fetched := r.block.Fetched; !fetched.IsZero() {
			text := "Fetched on " + fetched.Format(time.DateOnly) + ". Its ref or version may have moved since."
			subject.Notes = append(subject.Notes, draw.Text(draw.Dim, text))
		}
	}
	if r.instance.Value.Len() == 0 {
		subject.Notes = append(subject.Notes, draw.Text(draw.Dim, "The configuration gives it no arguments."))
		return
	}
	v.traceable(subject, r.id, r.instance.Value)
}

func (v *View) summary(block *model.Block) draw.Block {
	notes := draw.Block{draw.Text(draw.Plain, fmt.Sprintf("%s makes %s. ", block.Repetition, draw.Count(len(block.Instances), "instance"))).
		Add(draw.Dim, "Press x to watch the keys being made.")}
	removed := v.Scene.Changes.RemovedFrom(block.Address)
	for _, change := range removed[:min(len(removed), mostRemoved)] {
		key := strings.TrimPrefix(change.Address, block.Address)
		notes = append(notes, draw.ChangeSign(model.Removed).Join(draw.Space(1)).Add(draw.Dim|draw.Strike, key))
	}
	for _, instance := range block.Instances[:min(len(block.Instances), mostListed)] {
		notes = append(notes, v.Scene.Changes.Sign(instance.Address).Add(draw.Plain, " "+instance.Key))
	}
	return notes
}

func groupSubject(g *group) inspect.Subject {
	subject := inspect.Subject{Title: g.name, Notes: draw.Block{draw.Text(draw.Dim, g.about)}}
	if g.isNotice {
		subject.Notes = draw.Block{draw.Text(draw.Plain, g.about)}
	}
	if g.module != "" {
		subject.Title += " of " + g.module
	}
	for _, block := range g.blocks[:min(len(g.blocks), mostListed)] {
		line := draw.Text(draw.Plain, strings.TrimPrefix(block.Address, g.module+"."))
		if isNamedValue(block) {
			line = line.Add(draw.Dim, " = ").Join(draw.Value(block.Value))
		}
		subject.Listed = append(subject.Listed, line)
	}
	if rest := len(g.blocks) - mostListed; rest > 0 {
		subject.Listed = append(subject.Listed, draw.Text(draw.Dim, fmt.Sprintf("and %d more", rest)))
	}
	return subject
}
