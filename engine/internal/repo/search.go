package repo

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/load/ci"
	"github.com/tfpeel/tfpeel/engine/internal/load/discover"
	"github.com/tfpeel/tfpeel/engine/internal/load/environments"
	"github.com/tfpeel/tfpeel/model"
)

// search lists the environments at or below a folder and those that may be their alternatives, by root and then by name, or as
// declared, with the deployed ones first. It evaluates only the roots that declare workspaces. With the mistakes
// in a tfpeel.hcl it still gives all that does not depend on them.
func (r *Repository) search(dir string) ([]model.Environment, error) {
	all, _, err := r.searchUpTo(dir, true)
	return all, err
}

// searchUpTo is search, but leaves out the workspaces that roots declare unless it evaluates. It reports whether it did leave any out.
func (r *Repository) searchUpTo(dir string, evaluates bool) (all []model.Environment, isIncomplete bool, err error) {
	defer bug.Catch(&err)
	if _, err := r.cache.Store.Reader(".", "").ReadDir("/" + dir); err != nil {
		return nil, false, fmt.Errorf("cannot read the folder %w", err)
	}
	top := r.top(dir)
	scan, err := r.scan(dir, top)
	if err != nil {
		return nil, false, err
	}
	tree, units := scan.Tree, scan.Units
	for _, unit := range tree.Units {
		if _, isUnit := units[unit]; isUnit {
			all = append(all, model.Environment{Name: model.DefaultEnvironment, Root: unit})
		}
	}
	guessed := slices.Concat(all, tree.Environments(dir))
	all = scan.Pipelines.Assign(tree, guessed, nil)
	declaring := slices.DeleteFunc(slices.Clone(all), func(e model.Environment) bool { return !tree.MayDeclareWorkspaces(e.Root) })
	if isIncomplete = len(declaring) > 0 && !evaluates; len(declaring) > 0 && evaluates {
		workspaces, err := r.declaredBy(declaring, scan)
		if err != nil {
			return nil, false, err
		}
		all = scan.Pipelines.Assign(tree, guessed, workspaces)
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
	return all, isIncomplete, err
}

// withDeclared replaces the found environments of each root that a tfpeel.hcl names. The file nearest to a root wins.
func (r *Repository) withDeclared(tree *discover.Tree, found []model.Environment, dir string) (all []model.Environment, _ error) {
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
