// Package varfiles finds the tfvars files that could become layers of a project.
package varfiles

import (
	"context"
	"io/fs"
	"path"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// The search is bounded, since a module may sit at the top of a huge tree.
const (
	mostFolders = 5000
	deepest     = 6
)

// neighbours are the folders beside a module in which people keep its inputs.
var neighbours = []string{"env", "envs", "environments", "tfvars", "vars", "config", "configs", "scenarios"}

// Add gives the change that puts a file, named from the root module, on top of the layers.
func Add(name string) view.Change {
	return func(project *engine.Project) (*engine.Project, error) {
		return project.WithInputs(engine.Input{VarFile: name})
	}
}

// Find lists the files below the module or in the usual folders beside it. It leaves out the scene's layers, and the
// files of its other environments, which are alternatives to them. A folder that cannot be read is passed over.
func Find(ctx context.Context, files fs.FS, scene *view.Scene) ([]string, error) {
	var found []string
	project, taken, visited := scene.Project, map[string]bool{}, 0
	for _, layer := range project.Layers() {
		taken[path.Join(project.Dir(), layer.Name)] = true
	}
	for _, environment := range scene.Environments.All() {
		for _, name := range environment.Files {
			taken[name] = true
		}
	}
	var search func(dir string, depth int)
	search = func(dir string, depth int) {
		if visited++; visited > mostFolders || depth > deepest || ctx.Err() != nil {
			return
		}
		entries, _ := fs.ReadDir(files, path.Join(project.Dir(), dir))
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			if !entry.IsDir() && !taken[path.Join(project.Dir(), name)] && strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars") {
				found = append(found, name)
			}
		}
		for _, entry := range entries {
			if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && entry.Name() != "node_modules" {
				search(path.Join(dir, entry.Name()), depth+1)
			}
		}
	}
	search(".", 0)
	for _, name := range neighbours {
		if name != path.Base(project.Dir()) {
			search("../"+name, 1)
		}
	}
	return found, ctx.Err()
}
