package repo

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/load/ci"
	"github.com/tfpeel/tfpeel/engine/internal/load/discover"
	"github.com/tfpeel/tfpeel/engine/internal/load/environments"
	"github.com/tfpeel/tfpeel/engine/internal/load/terragrunt"
	"github.com/tfpeel/tfpeel/model"
)

// search lists the environments at or below a folder and those that may be their alternatives, by root and then by name, or as
// declared, with the deployed ones first. It evaluates only the roots that declare workspaces. With the mistakes
// in a tfpeel.hcl it still gives all that does not depend on them.
func (r *Repository) search(dir string) (_ []model.Environment, err error) {
	defer bug.Catch(&err)
	if _, err := r.cache.Store.Reader(".", "").ReadDir("/" + dir); err != nil {
		return nil, fmt.Errorf("cannot read the folder %w", err)
	}
	top := r.top(dir)
	var pipelines *ci.Pipelines
	var reading errgroup.Group
	reading.Go(func() (err error) {
		defer bug.Catch(&err)
		pipelines = ci.Read(r.cache.Store.FS, top, r.edits)
		return nil
	})
	defer func() { _ = reading.Wait() }() // where its error matters, it is taken below
	// The search goes round the Store, which would keep every file in memory.
	tree := r.scan(dir, top)
	var all []model.Environment
	units := map[string]string{}
	for _, unit := range tree.Units {
		module, isUnit, err := r.unitModule(unit)
		if bug.Is(err) {
			return nil, err
		}
		if isUnit || err != nil { // one that is broken says so when it is opened
			units[unit], all = module, append(all, model.Environment{Name: model.DefaultEnvironment, Root: unit})
			tree.MarkCalled(strings.TrimPrefix(module, "/"))
		}
	}
	all = append(all, tree.Environments(dir)...)
	if err := reading.Wait(); err != nil {
		return nil, err
	}
	if all, err = r.withDeployed(tree, all, pipelines); err != nil {
		return nil, err
	}
	all, err = r.withDeclared(tree, all, dir)
	isKnown := map[string]bool{}
	for i := range all {
		isKnown[all[i].Root] = isKnown[all[i].Root] || howKnown(all[i]) == 0
		all[i].ReadsWorkspace = tree.ReadsWorkspace(all[i].Root)
		_, all[i].IsUnit = units[all[i].Root]
	}
	slices.SortStableFunc(all, func(a, b model.Environment) int {
		if isKnown[a.Root] != isKnown[b.Root] {
			return map[bool]int{true: -1, false: 1}[isKnown[a.Root]]
		}
		return cmp.Or(strings.Compare(a.Root, b.Root), howKnown(a)-howKnown(b), cmp.Compare(a.Line, b.Line), strings.Compare(a.Name, b.Name))
	})
	discover.Relate(all, top, units)
	tree.RelateNames(all)
	return all, err
}

// searchNotes is what a review gives to the searches of one side, and learns from them.
type searchNotes struct {
	// folders are searched before any limit is met.
	folders []string
	skipped []discover.Skipped
}

func (r *Repository) scan(dir, top string) *discover.Tree {
	if r.notes == nil {
		return discover.Scan(r.cache.Store.FS, dir, top)
	}
	tree := discover.Scan(r.cache.Store.FS, append([]string{dir, top}, r.notes.folders...)...)
	r.notes.skipped = append(r.notes.skipped, tree.Skipped...)
	return tree
}

// withDeclared replaces the found environments of each root that a tfpeel.hcl names. The file nearest to a root wins.
func (r *Repository) withDeclared(tree *discover.Tree, found []model.Environment, dir string) (all []model.Environment, _ error) {
	slices.SortFunc(tree.Declarations, func(a, b string) int { return len(b) - len(a) })
	var mistakes []error
	declaredBy, folders, byRoot := map[string]string{}, tree.Folders(), map[string][]model.Environment{}
	for _, e := range found {
		byRoot[e.Root] = append(byRoot[e.Root], e)
	}
	for _, name := range tree.Declarations {
		file := r.cache.ReadDeclarations(name, dir)
		for _, e := range file.Environments(folders) {
			if declaredBy[e.Root] = cmp.Or(declaredBy[e.Root], name); declaredBy[e.Root] == name {
				all = append(all, ci.Adopt(e, byRoot[e.Root]))
			}
		}
		if files.Contains(dir, name) || files.Contains(path.Dir(name), dir) {
			mistakes = append(mistakes, file.Mistakes())
		}
	}
	all = append(all, slices.DeleteFunc(found, func(e model.Environment) bool { return declaredBy[e.Root] != "" })...)
	return all, errors.Join(mistakes...)
}

// top gives the top of the repository that holds a folder. Outside of one it is the
// nearest folder above with a tfpeel.hcl or, close by, with a folder for var-files.
func (r *Repository) top(dir string) string {
	for _, search := range []struct {
		names  []string
		levels int
	}{{[]string{".git"}, len(dir)}, {[]string{environments.FileName}, len(dir)}, {discover.InputFolders, 3}} {
		for above, level := dir, 0; level <= search.levels; above, level = path.Dir(above), level+1 {
			if slices.ContainsFunc(search.names, func(name string) bool { return r.cache.Holds(above, name) }) {
				return above
			}
			if above == "." {
				break
			}
		}
	}
	return dir
}

// unitModule gives a name that is the same for all units of one module. It reads no module.
func (r *Repository) unitModule(dir string) (module string, isUnit bool, err error) {
	defer bug.Catch(&err)
	unit, err := terragrunt.Open(terragrunt.Options{Files: r.cache.Store.Reader(dir, "")})
	if err != nil {
		return "", false, err
	}
	source, err := unit.Source()
	return source.Module(), !unit.IsShared(source), err
}
