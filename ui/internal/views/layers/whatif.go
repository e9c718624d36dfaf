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
	files, scene := v.files, v.Scene
	find := func(ctx context.Context) ([]string, error) { return varfiles.Find(ctx, files, scene) }
	view.Run(v.Shell, find, func(found []string, err error) {
		if err != nil {
			v.Shell.Fail(err)
			return
		}
		var choices []page.Choice
		for _, name := range found {
			choices = append(choices, v.addition(name, ""))
		}
		menu := page.NewMenu(v.Shell, "Add a layer: choose a file, or type its path", choices)
		menu.Other = func(name string) page.Choice { return v.addition(name, "as typed") }
		v.Shell.Open(menu)
	})
}

func (v *View) addition(name, remark string) page.Choice {
	return page.Choice{Name: name, Remark: remark, Do: func() { v.Shell.Try(name+" added", varfiles.Add(name)) }}
}
