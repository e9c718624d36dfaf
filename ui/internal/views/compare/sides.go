package compare

import (
	"context"
	"io/fs"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/varfiles"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// Whole is the side that has all of a project's layers, after a change.
func Whole(name string, project *engine.Project, changes ...view.Change) Side {
	return Side{Name: name, Evaluate: func(ctx context.Context) (*engine.Snapshot, error) {
		changed := project
		for _, change := range changes {
			var err error
			if changed, err = change(changed); err != nil {
				return nil, err
			}
		}
		return changed.At(ctx, len(changed.Layers())-1)
	}}
}

// Sides lists what a scene could be compared with: other workspaces, other
// files in place of a layer, and the stack up to another layer. Files may be nil.
func Sides(ctx context.Context, scene *view.Scene, files fs.FS) ([]Side, error) {
	project, layers := scene.Project, scene.Project.Layers()
	workspaces, err := scene.Snapshot.WorkspaceNames(ctx)
	if err != nil {
		return nil, err
	}
	var sides []Side
	for _, name := range workspaces {
		if project.UsesWorkspace() && name != project.Workspace() {
			change := func(p *engine.Project) (*engine.Project, error) { return p.WithWorkspace(name) }
			sides = append(sides, Whole("workspace "+name, project, change))
		}
	}
	for _, layer := range slices.Backward(layers) {
		if layer.Index != scene.Snapshot.Layer {
			sides = append(sides, Side{
				Name:     "the stack up to " + draw.LayerTag(layer.Index) + " " + layer.Name,
				Evaluate: func(ctx context.Context) (*engine.Snapshot, error) { return project.At(ctx, layer.Index) },
			})
		}
	}
	if files == nil {
		return sides, nil
	}
	candidates, err := varfiles.Find(ctx, files, project)
	for _, candidate := range candidates {
		sides = append(sides, withFile(scene, candidate))
	}
	return sides, err
}

// withFile puts a file or a folder in place of the scene's layer, or at layer 0
// on top of the defaults. The layers above are left out, as they are in the scene.
func withFile(scene *view.Scene, candidate varfiles.Candidate) Side {
	layers, current := scene.Project.Layers(), scene.Snapshot.Layer
	name := candidate.Path + " in place of " + layers[current].Name
	if current == 0 {
		name = candidate.Path + " on the defaults"
	}
	var changes []view.Change
	for index := max(current, 1); index < len(layers); index++ {
		changes = append(changes, func(p *engine.Project) (*engine.Project, error) { return p.WithLayerOff(index, true) })
	}
	return Whole(name, scene.Project, append(changes, candidate.Add)...)
}
