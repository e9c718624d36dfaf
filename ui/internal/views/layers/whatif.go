package layers

import (
	"context"
	"fmt"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/kit/varfiles"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/views/page"
)

func (v *View) toggle() {
	layer := v.layers[v.stack.Cursor]
	if layer.Index == 0 {
		v.Shell.Say("The defaults cannot be turned off. Choose another layer.")
		return
	}
	state := " off"
	if layer.Off {
		state = " on"
	}
	v.Shell.Try(layer.Name+state, func(p *engine.Project) (*engine.Project, error) { return p.WithLayerOff(layer.Index, !layer.Off) })
}

func (v *View) move(by int) {
	from, to := v.stack.Cursor, v.stack.Cursor+by
	switch {
	case from == 0 || to == 0:
		v.Shell.Say("The defaults always come first.")
	case to == len(v.layers):
		v.Shell.Say("This layer is already the last.")
	default:
		v.stack.Cursor = to
		v.Shell.Try(fmt.Sprintf("%s moved to L%d", v.layers[from].Name, to), func(p *engine.Project) (*engine.Project, error) {
			return p.WithLayerMoved(from, to)
		})
	}
}

func (v *View) add() {
	if v.files == nil {
		v.Shell.Say("Files cannot be added here. Press = to override a value.")
		return
	}
	files, project := v.files, v.Scene.Project
	view.Run(v.Shell, func(ctx context.Context) ([]varfiles.Candidate, error) {
		return varfiles.Find(ctx, files, project)
	}, func(found []varfiles.Candidate, err error) {
		switch {
		case err != nil:
			v.Shell.Fail(err)
		case len(found) == 0:
			v.Shell.Say("There is no other tfvars file in or beside this module.")
		default:
			v.Shell.Open(page.NewMenu(v.Shell, "Add a layer", v.choices(found)))
		}
	})
}

func (v *View) choices(found []varfiles.Candidate) []page.Choice {
	choices := make([]page.Choice, len(found))
	for n, candidate := range found {
		add := func() { v.Shell.Try(candidate.Path+" added", candidate.Add) }
		choices[n] = page.Choice{Name: candidate.Path, About: candidate.About(), Do: add}
	}
	return choices
}
