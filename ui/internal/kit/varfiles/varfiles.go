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
	s := search{files: files, root: project.Dir(), used: map[string]bool{}}
	for _, layer := range project.Layers() {
		s.used[layer.Name] = true
	}
	s.folder(ctx, ".", 0)
	for _, name := range neighbours {
		if name != path.Base(s.root) {
			s.folder(ctx, "../"+name, 1)
		}
	}
	return s.found, ctx.Err()
}

type search struct {
	files   fs.FS
	root    string
	used    map[string]bool
	visited int
	found   []Candidate
}

func (s *search) folder(ctx context.Context, dir string, depth int) {
	if s.visited++; s.visited > mostFolders || depth > deepest || ctx.Err() != nil {
		return
	}
	entries, _ := fs.ReadDir(s.files, path.Join(s.root, dir))
	var here []Candidate
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if !entry.IsDir() && !s.used[name] && (strings.HasSuffix(name, ".tfvars") || strings.HasSuffix(name, ".tfvars.json")) {
			here = append(here, Candidate{Path: name})
		}
	}
	if len(here) > 1 && depth > 0 {
		here = slices.Insert(here, 0, Candidate{Path: dir + "/", Files: len(here)})
	}
	s.found = append(s.found, here...)
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && entry.Name() != "node_modules" {
			s.folder(ctx, path.Join(dir, entry.Name()), depth+1)
		}
	}
}
