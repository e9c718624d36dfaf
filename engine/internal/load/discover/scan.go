// Package discover finds root modules and their environments, from paths and from the few
// blocks that tell a root from a library. It evaluates nothing.
package discover

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/environments"
	"github.com/tfpeel/tfpeel/engine/internal/load/terragrunt"
)

// maxFolders bounds a search that starts in a home folder.
const maxFolders = 50_000

// Tree is what a search found. All its names are paths in the file system.
type Tree struct {
	// Units are the folders with a terragrunt.hcl, and Declarations the tfpeel.hcl files, the deepest first.
	Units, Declarations []string
	// Skipped are the places that may hold roots which were not found.
	Skipped []Skipped

	fsys         fs.FS
	modules      map[string]*module
	called, seen map[string]bool
	varFiles     []*varFile
}

// Skipped is a folder or a link that a search could not look into.
type Skipped struct{ Path, Reason string }

// Scan searches folders, passing over hidden ones, caches and links to folders.
func Scan(fsys fs.FS, tops ...string) *Tree {
	t := newTree(fsys)
	var parses errgroup.Group
	parses.SetLimit(runtime.GOMAXPROCS(0))
	queue, seen := slices.Clone(tops), t.seen
	for next := 0; next < len(queue); next++ {
		dir := queue[next]
		if seen[dir] {
			continue
		}
		if len(seen) == maxFolders {
			t.Skipped = append(t.Skipped, Skipped{dir, fmt.Sprintf("the search stopped here, at its limit of %d folders", maxFolders)})
			break
		}
		seen[dir] = true
		earlierFiles := len(t.varFiles)
		below, err := t.addFolder(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			t.Skipped = append(t.Skipped, Skipped{dir, "the folder cannot be read"})
		}
		queue = append(queue, below...)
		if m, varFiles := t.modules[dir], t.varFiles[earlierFiles:]; m != nil || len(varFiles) > 0 {
			parses.Go(func() (err error) {
				defer bug.Catch(&err)
				if m != nil {
					m.parse(fsys)
				}
				for _, file := range varFiles {
					file.names()
				}
				return nil
			})
		}
	}
	if err := parses.Wait(); err != nil {
		panic(err) // a panic in a parse goes on here, where the caller can catch it
	}
	for _, m := range t.modules {
		for _, dir := range m.calls {
			t.MarkCalled(dir)
		}
	}
	slices.SortFunc(t.Declarations, func(a, b string) int { return len(b) - len(a) })
	slices.SortFunc(t.varFiles, func(a, b *varFile) int { return strings.Compare(a.path, b.path) })
	return t
}

// Searched reports whether the search came to a folder.
func (t *Tree) Searched(dir string) bool { return t.seen[dir] }

func newTree(fsys fs.FS) *Tree {
	return &Tree{fsys: fsys, modules: map[string]*module{}, called: map[string]bool{}, seen: map[string]bool{}}
}

// addFolder notes a folder's own files by their names, and gives the folders in it.
func (t *Tree) addFolder(dir string) (below []string, err error) {
	entries, err := fs.ReadDir(t.fsys, dir)
	var sources []string
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		dangles := entry.Type()&fs.ModeSymlink != 0 && !isSkipped(entry.Name()) && !exists(t.fsys, name)
		if dangles {
			t.Skipped = append(t.Skipped, Skipped{name, "the link leads to nothing that can be read"})
		}
		switch extension := path.Ext(strings.TrimSuffix(name, ".json")); {
		case isSkipped(entry.Name()):
		case entry.IsDir():
			below = append(below, name)
		case extension == ".tf" || extension == ".tofu":
			sources = append(sources, name)
		case extension == ".tfvars" && (entry.Type().IsRegular() || dangles || read(t.fsys, name) != nil): // loading one that dangles says so
			names := sync.OnceValue(func() []string { return syntax.NamesSet(read(t.fsys, name), name) })
			t.varFiles = append(t.varFiles, &varFile{path: name, names: names})
		case terragrunt.IsUnitFile(entry.Name()) && (len(t.Units) == 0 || t.Units[len(t.Units)-1] != dir):
			t.Units = append(t.Units, dir)
		case entry.Name() == environments.FileName:
			t.Declarations = append(t.Declarations, name)
		}
	}
	if len(sources) > 0 {
		t.modules[dir] = &module{dir: dir, files: sources}
	}
	return below, err
}

func exists(fsys fs.FS, name string) bool {
	_, err := fs.Stat(fsys, name)
	return err == nil
}

// scanOne reads one folder and none below it. m is nil if it has no configuration files.
func scanOne(fsys fs.FS, dir string) (m *module, isUnit bool, err error) {
	t := newTree(fsys)
	_, err = t.addFolder(dir)
	if m = t.modules[dir]; m != nil {
		m.parse(fsys)
	}
	return m, len(t.Units) > 0, err
}

// DeclaresNothing reports whether a folder's own files hold nothing to explore, as when they only pin versions.
func DeclaresNothing(fsys fs.FS, dir string) bool {
	m, isUnit, err := scanOne(fsys, dir)
	return err == nil && !isUnit && (m == nil || !m.declares())
}

// IsPassedOver reports whether a search from the start of a path would not come to its end.
func IsPassedOver(name string) bool { return slices.ContainsFunc(strings.Split(name, "/"), isSkipped) }

func isSkipped(name string) bool {
	return strings.HasPrefix(name, ".") && name != ".terragrunt-stack" || name == "node_modules" || name == "terraform.tfstate.d"
}

func (t *Tree) isRunnable(dir string) bool {
	return t.modules[dir] != nil || slices.Contains(t.Units, dir)
}

// Folders lists those that hold configuration or a Terragrunt unit, in order.
func (t *Tree) Folders() []string {
	folders := slices.AppendSeq(slices.Clone(t.Units), maps.Keys(t.modules))
	slices.Sort(folders)
	return slices.Compact(folders)
}

// Uncalled lists the units and the modules that declare something, without the libraries: those that
// are called or lie in a modules folder. If there are only libraries, it lists those.
func (t *Tree) Uncalled(top string) []string {
	all := slices.DeleteFunc(t.Folders(), func(dir string) bool { return !slices.Contains(t.Units, dir) && !t.modules[dir].declares() })
	isLibrary := func(dir string) bool { return t.called[dir] || inModules(top, dir) }
	if uncalled := slices.DeleteFunc(slices.Clone(all), isLibrary); len(uncalled) > 0 {
		return uncalled
	}
	return all
}

func inModules(top, dir string) bool {
	return strings.Contains("/"+strings.TrimPrefix(dir, top), "/modules/")
}

// ReadsWorkspace reports whether a folder's own files refer to terraform.workspace.
func (t *Tree) ReadsWorkspace(dir string) bool {
	return t.modules[dir] != nil && t.modules[dir].readsWorkspace
}

// MarkCalled keeps a folder from being taken for a root.
func (t *Tree) MarkCalled(dir string) { t.called[dir] = true }

// read gives nothing for what is large, unreadable or not a plain file.
func read(fsys fs.FS, name string) []byte {
	if info, err := fs.Stat(fsys, name); err != nil || !info.Mode().IsRegular() || info.Size() > limits.FileBytes {
		return nil
	}
	text, _ := fs.ReadFile(fsys, name)
	return text
}
