package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/load/discover"
	"github.com/tfpeel/tfpeel/engine/internal/load/environments"
	"github.com/tfpeel/tfpeel/model"
)

// Environments lists the environments of the root modules at or below a folder, by root and then by name,
// or as declared. It evaluates nothing. With the mistakes in a tfpeel.hcl it still gives all that does not depend on them.
func (c *Cache) Environments(dir string) ([]model.Environment, error) {
	dir = path.Clean(dir)
	all, err := c.repositoryEnvironments(dir)
	return slices.DeleteFunc(all, func(e model.Environment) bool { return !files.Contains(dir, e.Root) }), err
}

// Siblings lists a root module's environments, with their alternatives in other folders.
func (c *Cache) Siblings(root string) ([]model.Environment, error) {
	root = path.Clean(root)
	all, err := c.repositoryEnvironments(root)
	if at := slices.IndexFunc(all, func(e model.Environment) bool { return e.Root == root }); at >= 0 {
		return all[at].Siblings(all), err
	}
	return nil, err
}

// UncalledModules lists the modules at or below a folder that no other calls, whether or not they have an environment.
func (c *Cache) UncalledModules(dir string) []string {
	return discover.Scan(c.store.FS, dir).Uncalled(dir)
}

// DeclaresNothing reports whether a folder's own files hold nothing to explore, as when they only pin versions.
func (c *Cache) DeclaresNothing(dir string) bool { return discover.DeclaresNothing(c.store.FS, dir) }

func (c *Cache) repositoryEnvironments(dir string) (_ []model.Environment, err error) {
	defer bug.Catch(&err)
	if _, err := c.store.Reader(".", "").ReadDir("/" + dir); err != nil {
		return nil, fmt.Errorf("cannot read the folder %w", err)
	}
	top := c.top(dir)
	// The search goes round the Store, which would keep every file in memory.
	tree := discover.Scan(c.store.FS, dir, top)
	var all []model.Environment
	units := map[string]string{}
	for _, unit := range tree.Units {
		module, isUnit, err := c.unitModule(unit)
		if _, isBug := errors.AsType[*InternalError](err); isBug {
			return nil, err
		}
		if isUnit || err != nil { // one that is broken says so when it is opened
			units[unit], all = module, append(all, model.Environment{Name: model.DefaultEnvironment, Root: unit})
			tree.MarkCalled(strings.TrimPrefix(module, "/"))
		}
	}
	all, err = c.withDeclared(tree, append(all, tree.Environments(dir)...), dir)
	for i := range all {
		all[i].ReadsWorkspace = tree.ReadsWorkspace(all[i].Root)
	}
	slices.SortStableFunc(all, func(a, b model.Environment) int {
		return cmp.Or(strings.Compare(a.Root, b.Root), cmp.Compare(a.Line, b.Line), strings.Compare(a.Name, b.Name))
	})
	discover.Relate(all, top, units)
	tree.RelateNames(all)
	return all, err
}

// withDeclared replaces the found environments of each root that a tfpeel.hcl names. The file nearest to a root wins.
func (c *Cache) withDeclared(tree *discover.Tree, found []model.Environment, dir string) (all []model.Environment, _ error) {
	slices.SortFunc(tree.Declarations, func(a, b string) int { return len(b) - len(a) })
	var read []*environments.File
	var mistakes []error
	declaredBy, folders := map[string]string{}, tree.Folders()
	for _, name := range tree.Declarations {
		file := c.readDeclarations(name, dir)
		for _, e := range file.Environments(folders) {
			if declaredBy[e.Root] = cmp.Or(declaredBy[e.Root], name); declaredBy[e.Root] == name {
				all = append(all, e)
			}
		}
		read = append(read, file)
		if files.Contains(dir, name) || files.Contains(path.Dir(name), dir) {
			mistakes = append(mistakes, mistakesIn(file))
		}
	}
	all = append(all, slices.DeleteFunc(found, func(e model.Environment) bool { return declaredBy[e.Root] != "" })...)
	for i, e := range all {
		if at := slices.IndexFunc(read, func(f *environments.File) bool { return files.Contains(path.Dir(f.Path), e.Root) }); at >= 0 {
			all[i].Modules, all[i].Ignore = read[at].Modules, read[at].Ignore
		}
	}
	return all, errors.Join(mistakes...)
}

func (c *Cache) holds(dir, name string) bool {
	_, err := c.store.Stat(path.Join(dir, name))
	return err == nil
}

// top gives the top of the repository that holds a folder. Outside of one it is the
// nearest folder above with a tfpeel.hcl or, close by, with a folder for var-files.
func (c *Cache) top(dir string) string {
	for _, search := range []struct {
		names  []string
		levels int
	}{{[]string{".git"}, len(dir)}, {[]string{EnvironmentsFile}, len(dir)}, {discover.InputFolders, 3}} {
		for above, level := dir, 0; level <= search.levels; above, level = path.Dir(above), level+1 {
			if slices.ContainsFunc(search.names, func(name string) bool { return c.holds(above, name) }) {
				return above
			}
			if above == "." {
				break
			}
		}
	}
	return dir
}

// In gives the options that load an environment, with o's own inputs on top. The
// names of files in o still mean the same files.
func (o Options) In(e model.Environment) Options {
	if path.Clean(o.Dir) != e.Root {
		o = o.withAbsoluteNames()
		o.Cwd = ""
	}
	var inputs []Input
	for _, file := range e.VarFiles {
		inputs = append(inputs, Input{VarFile: "/" + file})
	}
	var assumeFiles []string
	for _, file := range e.AssumeFiles {
		assumeFiles = append(assumeFiles, "/"+file)
	}
	o.Dir, o.Inputs, o.AssumeFiles = e.Root, append(inputs, o.Inputs...), append(assumeFiles, o.AssumeFiles...)
	o.Workspace, o.MissingIsUnknown, o.declared = cmp.Or(o.Workspace, e.Workspace), true, declaredLayer(e)
	o.Peers = cmp.Or(o.Peers, &Peers{})
	for _, setting := range e.Shared {
		o.Peers.declare(peerSetting{setting.File, setting.Name}, setting.Secret)
	}
	return o.withSettings(e.Modules, e.Ignore)
}

// withSettings adds what a tfpeel.hcl says of all its roots. What was typed wins.
func (o Options) withSettings(modules map[string]string, ignore []string) Options {
	merged := map[string]string{}
	for source, dir := range modules {
		merged[source] = "/" + dir
	}
	maps.Copy(merged, o.Modules)
	o.Modules, o.Ignore = merged, slices.Concat(ignore, o.Ignore)
	return o
}

func (o Options) withAbsoluteNames() Options {
	absolute := func(name string) string {
		if name == "" || path.IsAbs(name) || strings.HasPrefix(name, "~/") {
			return name
		}
		return path.Join("/", o.Dir, name)
	}
	o.Inputs, o.AssumeFiles, o.Modules = slices.Clone(o.Inputs), slices.Clone(o.AssumeFiles), maps.Clone(o.Modules)
	for i := range o.Inputs {
		o.Inputs[i].VarFile = absolute(o.Inputs[i].VarFile)
	}
	for i := range o.AssumeFiles {
		o.AssumeFiles[i] = absolute(o.AssumeFiles[i])
	}
	for source, dir := range o.Modules {
		o.Modules[source] = absolute(dir)
	}
	o.State, o.Schema, o.Plan, o.ModuleCache = absolute(o.State), absolute(o.Schema), absolute(o.Plan), absolute(o.ModuleCache)
	return o
}
