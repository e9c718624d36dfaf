package compare

import (
	"context"
	"io/fs"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/varfiles"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// Side is the stack to compare with.
type Side struct {
	// Name and Remark describe it in a menu, and Label heads its column.
	Name, Remark, Label string
	// OwnLabel heads the column of the scene, by what tells it from this side.
	OwnLabel func(*view.Scene) string
	// Command, if set, gives the arguments of tfpeel that print the comparison, or nil if none do.
	Command func(*view.Scene) []string
	// Whole is set if it is to be compared with all of the scene's layers.
	Whole    bool
	Evaluate func(context.Context) (*engine.Snapshot, error)
}

// Before is the side of a project as it was before a what-if.
func Before(name string, project *engine.Project) Side {
	return Side{Name: name, Label: "before", OwnLabel: func(*view.Scene) string { return "now" }, Evaluate: changed(project)}
}

// changed evaluates all of a project's layers, after some changes.
func changed(project *engine.Project, changes ...view.Change) func(context.Context) (*engine.Snapshot, error) {
	return view.Environment{Open: func() (result *engine.Project, err error) {
		result = project
		for _, change := range changes {
			if result, err = change(result); err != nil {
				return nil, err
			}
		}
		return result, nil
	}}.Evaluate
}

// Sides lists what a scene could be compared with: other environments and workspaces, the
// stack up to another layer, and other files in place of a layer. Files may be nil.
func Sides(ctx context.Context, scene *view.Scene, files fs.FS) ([]Side, error) {
	project, layers := scene.Project, scene.Project.Layers()
	workspaces, err := scene.Snapshot.WorkspaceNames(ctx)
	if err != nil {
		return nil, err
	}
	var sides []Side
	for _, environment := range scene.Environments.All() {
		if name := environment.Name; name != scene.Environment {
			sides = append(sides, Side{
				Name: name, Remark: "environment", Label: name, Whole: true, Evaluate: environment.Evaluate,
				OwnLabel: func(s *view.Scene) string { return s.Environment },
				Command: func(s *view.Scene) []string {
					return []string{"diff", "--left-env", name, "--right-env", s.Environment}
				},
			})
		}
	}
	for _, name := range workspaces {
		if project.UsesWorkspace() && name != project.Workspace() {
			change := func(p *engine.Project) (*engine.Project, error) { return p.WithWorkspace(name) }
			sides = append(sides, Side{
				Name: "workspace " + name, Label: name, Whole: true, Evaluate: changed(project, change),
				Command:  func(*view.Scene) []string { return []string{"diff", "--left-workspace", name} },
				OwnLabel: func(s *view.Scene) string { return s.Project.Workspace() },
			})
		}
	}
	for _, layer := range slices.Backward(layers) {
		if tag := draw.LayerTag(layer.Index); layer.Index != scene.Snapshot.Layer {
			sides = append(sides, Side{
				Name: "layers up to " + tag + " " + layer.Name, Label: tag,
				OwnLabel: func(s *view.Scene) string { return draw.LayerTag(s.Snapshot.Layer) },
				Evaluate: func(ctx context.Context) (*engine.Snapshot, error) { return project.At(ctx, layer.Index) },
			})
		}
	}
	if files == nil {
		return sides, nil
	}
	names, err := varfiles.Find(ctx, files, scene)
	for _, name := range names {
		sides = append(sides, withFile(scene, name))
	}
	return sides, err
}

// withFile puts a file in place of the scene's layer, or at layer 0 on top of the
// defaults. The layers above are left out, as they are in the scene.
func withFile(scene *view.Scene, file string) Side {
	layers, current := scene.Project.Layers(), scene.Snapshot.Layer
	side := Side{Name: file + " in place of " + layers[current].Name, Label: file}
	if current == 0 {
		side.Name = file + " on the defaults"
	}
	var changes []view.Change
	for index := max(current, 1); index < len(layers); index++ {
		changes = append(changes, func(p *engine.Project) (*engine.Project, error) { return p.WithLayerOff(index, true) })
	}
	side.OwnLabel = func(s *view.Scene) string { return s.Project.Layers()[s.Snapshot.Layer].Name }
	side.Command = func(s *view.Scene) []string {
		words := []string{"diff", "--left", file}
		for _, layer := range layers[1 : current+1] {
			switch {
			case layer.Kind != model.LayerFile || layer.Off:
				return nil
			case layer.Index == current:
				words = append(words, "--right", layer.Name)
			default:
				words = append(words, "-var-file="+layer.Name)
			}
		}
		if s.Snapshot != scene.Snapshot {
			return nil
		}
		return words
	}
	side.Evaluate = changed(scene.Project, append(changes, varfiles.Add(file))...)
	return side
}
