// Package varfiles finds the tfvars files that could become layers of a project.
package varfiles

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

// The search is bounded, since a module may sit at the top of a huge tree.
const (
	mostFolders = 5000
	deepest     = 6
)

// neighbours are the folders beside a module in which people keep its inputs.
var neighbours = []string{"env", "envs", "environments", "tfvars", "vars", "config", "configs", "scenarios"}

// Candidate is a tfvars file, or a scenario: a folder of several.
type Candidate struct {
	// Path is relative to the root module.
	Path string
	// Files counts a folder's tfvars files. It is 0 for a file.
	Files int
}

// Add puts the candidate on top of a project's layers.
func (c Candidate) Add(project *engine.Project) (*engine.Project, error) {
	return project.WithInputs(engine.Input{VarFile: c.Path})
}

// About describes a folder, and is empty for a file.
func (c Candidate) About() string {
	if c.Files == 0 {
		return ""
	}
	return fmt.Sprintf("all %d files, in name order", c.Files)
}

// Find lists what is below the module or in the usual folders beside it, and
// is not a layer yet. A folder that cannot be read is passed over.
func Find(ctx context.Context, files fs.FS, project *engine.Project) ([]Candidate, error) {
	var found []Candidate
	layers, visited := project.Layers(), 0
	var search func(dir string, depth int)
	search = func(dir string, depth int) {
		if visited++; visited > mostFolders || depth > deepest || ctx.Err() != nil {
			return
		}
		entries, _ := fs.ReadDir(files, path.Join(project.Dir(), dir))
		var here []Candidate
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			holdsInputs := !entry.IsDir() && (strings.HasSuffix(name, ".tfvars") || strings.HasSuffix(name, ".tfvars.json"))
			if holdsInputs && !slices.ContainsFunc(layers, func(layer model.Layer) bool { return layer.Name == name }) {
				here = append(here, Candidate{Path: name})
			}
		}
		if len(here) > 1 && depth > 0 {
			found = append(found, Candidate{Path: dir + "/", Files: len(here)})
		}
		found = append(found, here...)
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
