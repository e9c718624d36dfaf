package ci

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/load/discover"
	"github.com/tfpeel/tfpeel/model"
)

// Assign gives the environments that the runs and some workspaces deploy, and those of the guessed ones that none of them takes the place of.
func (p *Pipelines) Assign(tree *discover.Tree, guessed []model.Environment, workspaces []Run) (all []model.Environment) {
	roots := map[string]*root{}
	rootAt := func(dir string) *root {
		roots[dir] = cmp.Or(roots[dir], &root{Pipelines: p, tree: tree, dir: dir, isUnit: slices.Contains(tree.Units, dir)})
		return roots[dir]
	}
	for _, e := range guessed {
		rootAt(e.Root).guessed = append(rootAt(e.Root).guessed, e)
	}
	dirs, folders := sortedKeys(roots), tree.Folders()
	for _, run := range slices.Concat(p.Runs, workspaces) {
		matched, isVague := p.rootsOf(run, tree, dirs, folders)
		for _, dir := range matched {
			run.isVague = isVague
			rootAt(dir).add(run)
		}
	}
	for _, dir := range sortedKeys(roots) {
		all = append(all, roots[dir].environments()...)
	}
	for i := range all {
		all[i].Unread = p.Unread
	}
	return all
}

// matchesGlob lets * stand for any text, slashes too.
func matchesGlob(glob, name string) bool {
	matched, _ := path.Match(onlyStarsMatch.Replace(glob), strings.ReplaceAll(name, "/", hole)) // the pattern is escaped
	return matched
}

var onlyStarsMatch = strings.NewReplacer("/", hole, `\`, `\\`, "?", `\?`, "[", `\[`)

func filter[T any](all []T, keep func(T) bool) (kept []T) {
	for _, item := range all {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

var namesRoot = lazy.Matcher(`(?i)component|stack|module|root|layer|project|service|dir|folder`)

// rootsOf gives the roots that a run is of, or with isVague may be of.
func (p *Pipelines) rootsOf(run Run, tree *discover.Tree, roots, folders []string) (matched []string, isVague bool) {
	dir := path.Join(p.top, run.Dir)
	if run.IsWorkspace && run.Dir == "" {
		return filter(roots, func(root string) bool { return tree.PicksWorkspace(root, run.Workspace.Text(), run.Tags) }), false
	}
	var byPath, byName []string
	for _, parameter := range run.parameters {
		value := strings.ReplaceAll(parameter.Text(), `\`, "/")
		switch named := path.Join(p.top, value); {
		case value == "":
		case slices.Contains(roots, named):
			byPath = append(byPath, named)
		case namesFolder(strings.ToLower(parameter.Name)) && (strings.Contains(value, "*") || slices.Contains(folders, named)):
			dir = named
		case namesRoot(parameter.Name):
			byName = append(byName, filter(roots, func(root string) bool { return strings.HasSuffix(root, "/"+value) })...)
		}
	}
	switch isHandedOver := !run.IsWhole && !run.IsWorkspace; {
	case len(byPath) == 1 || len(byPath) == 0 && len(byName) == 1:
		return append(byPath, byName...)[:1], false
	case len(byPath)+len(byName) > 0:
		return append(byPath, byName...), true
	case strings.Contains(dir, "*"):
		return filter(roots, func(root string) bool {
			return run.Dir == "*" || matchesGlob(dir, root) || run.isForAllUnits && matchesGlob(dir+"/*", root)
		}), true
	case run.isForAllUnits:
		return filter(roots, func(root string) bool { return files.Contains(dir, root) && slices.Contains(tree.Units, root) }), false
	case slices.Contains(roots, dir) || run.IsWhole && slices.Contains(folders, dir):
		return []string{dir}, false
	case isHandedOver && len(run.Variables)+len(run.VarFiles) > 0 && !slices.Contains(folders, dir):
		return roots, len(roots) > 1
	case run.IsWhole && !p.exists(run.Dir): // the job made the folder, perhaps as a copy
		return roots, true
	}
	return nil, false
}

// root gathers the runs of one root module or unit.
type root struct {
	*Pipelines
	tree    *discover.Tree
	dir     string
	isUnit  bool
	guessed []model.Environment
	// bound holds the runs with their var-files settled, and vague those that may not be this root's.
	bound []boundRun
	vague []Run
}

// boundRun is a run whose var-files are files of the repository, by their paths in the file system.
type boundRun struct {
	Run
	files []string
	// stage is the word, such as prod, that says which environment it is for, if one does.
	stage string
}

// add settles a run's var-files. One that computes them stands for each guessed environment that fits.
func (r *root) add(run Run) {
	if run.isVague {
		r.vague = append(r.vague, run)
		return
	}
	run.isComputed = run.Workspace != nil && run.Workspace.Unknown != "" || len(run.Names) > 0 && strings.Contains(run.Names[0], hole)
	run.Variables, run.Names = slices.Clone(run.Variables), slices.Clone(run.Names)
	for i, name := range run.Names {
		if own := path.Base(r.dir); discover.IsEnvironmentWord(own) { // a job named after the root load-test is not for test
			run.Names[i] = strings.ReplaceAll(name, own, "")
		}
	}
	for _, parameter := range run.parameters {
		if r.tree.Declares(r.dir, parameter.Name) {
			doubt := model.Passed{Name: parameter.Name, Unknown: "a step in another repository is given it", At: parameter.At, After: model.BeneathFiles, OnlyOverDefault: true}
			run.Variables = slices.Insert(run.Variables, 0, doubt)
		}
	}
	paths := make([]string, len(run.VarFiles))
	for i, file := range run.VarFiles {
		paths[i] = r.findFile(run, file.Path)
	}
	isPattern := func(name string) bool { return strings.Contains(name, "*") }
	withFiles := filter(r.guessed, func(e model.Environment) bool { return len(e.VarFiles) > 0 })
	before := len(r.bound)
	switch {
	case len(paths) == 0 && len(withFiles) > 0:
		// The files may be added out of sight, so a run that has an environment's name has that one's.
		named := withName(withFiles, run)
		isOpen := !run.IsWhole || slices.ContainsFunc(run.Variables, func(v model.Passed) bool { return v.Name == "" && v.After == 0 })
		if len(named) == 0 && isOpen && !run.IsWorkspace {
			if run.isComputed = true; stageOf(run, nil) != "" {
				return
			}
			named = withFiles
		}
		for _, e := range named {
			r.bindToGuess(run, e)
		}
	case slices.ContainsFunc(paths, isPattern) && stageOf(Run{applies: true}, filter(paths, func(name string) bool { return !isPattern(name) })) == "":
		fitting := filter(withFiles, func(e model.Environment) bool {
			last := e.VarFiles[len(e.VarFiles)-1]
			return !slices.Contains(paths, last) && slices.ContainsFunc(paths, func(glob string) bool { return matchesGlob(glob, last) })
		})
		if named := withName(fitting, run); len(named) > 0 {
			fitting = named
		}
		run.isComputed = true
		for _, e := range fitting {
			filled := slices.Clone(paths)
			for i, glob := range paths {
				if fit := filter(e.VarFiles, func(name string) bool { return matchesGlob(glob, name) && !slices.Contains(filled, name) }); len(fit) > 0 {
					filled[i] = fit[len(fit)-1]
				}
			}
			r.bind(run, filled)
		}
	}
	if len(r.bound) == before {
		r.bind(run, paths)
	}
}

// findFile gives a var-file's path. A step in another repository may take it from the root, or from a folder of its own choice.
func (r *root) findFile(run Run, name string) string {
	if strings.HasPrefix(name, "*") {
		return name
	} else if !run.IsWhole && !r.exists(name) {
		if inRoot := path.Join(r.dir, name); r.exists(files.Relative(r.top, inRoot)) || strings.Contains(name, "*") && !strings.Contains(name, path.Base(r.dir)) {
			return inRoot
		} else if ending := r.tree.VarFilesEndingIn(name); len(ending) == 1 {
			return ending[0]
		}
	}
	return path.Join(r.top, name)
}

// withName picks the environments that have one of a run's names, or else its stage.
func withName(all []model.Environment, run Run) []model.Environment {
	for _, name := range run.Names {
		if named := filter(all, func(e model.Environment) bool { return strings.EqualFold(e.Name, name) }); len(named) > 0 {
			return named
		}
	}
	stage := stageOf(run, nil)
	if named := filter(all, func(e model.Environment) bool { return stage != "" && sameStage(e.Name, stage) }); len(named) == 1 {
		return named
	}
	return nil
}

func (r *root) bindToGuess(run Run, e model.Environment) {
	run.IsWhole, run.Variables = false, slices.Clone(run.Variables)
	for i, v := range run.Variables {
		if v.After == 0 && v.Name != "" && !run.IsWorkspace {
			run.Variables[i].After = len(e.VarFiles)
		}
	}
	r.bound = append(r.bound, boundRun{run, e.VarFiles, stageOf(run, e.VarFiles)})
}

// bind puts a layer of unknowns in the place of each var-file that the repository lacks.
func (r *root) bind(run Run, paths []string) {
	var found []string
	var variables []model.Passed
	for after := model.BeneathFiles; after <= len(paths); after++ {
		for _, v := range run.Variables {
			if v.After == after {
				v.After = min(after, len(found))
				variables = append(variables, v)
			}
		}
		if after < 0 || after == len(paths) {
			continue
		}
		if name := paths[after]; files.Contains(r.top, name) && isVarFileThere(r.fsys, name) {
			found = append(found, name)
		} else {
			reason := "CI passes " + path.Base(name) + ", which is not in the repository and may set it"
			if !isVarFile(name) || strings.Contains(name, "*") {
				reason = "CI passes a var-file that cannot be read, and that may set it"
			}
			variables = append(variables, model.Passed{Unknown: reason, At: run.VarFiles[after].At, After: len(found)})
		}
	}
	run.Variables = variables
	r.bound = append(r.bound, boundRun{run, found, stageOf(run, paths)})
}

func isVarFileThere(fsys fs.FS, name string) bool {
	info, err := fs.Stat(fsys, name)
	return err == nil && !info.IsDir()
}

// environments gives one for each group of runs, and then the guessed ones that are left.
func (r *root) environments() (all []model.Environment) {
	groups := r.groups()
	for i, name := range r.names(groups) {
		e := model.Environment{Name: name, Root: r.dir, VarFiles: groups[i][0].files, Deployment: r.merge(groups[i])}
		if workspace := e.Deployment.Workspace; workspace != nil {
			e.Workspace = workspace.Text()
		}
		for _, guess := range r.guessed {
			if !e.Deployment.IsWhole && slices.Equal(guess.VarFiles, e.VarFiles) {
				e.Uncertain = guess.Uncertain
			}
		}
		all = append(all, e)
	}
	isUnsure := func(run boundRun) bool { return !run.IsWhole || run.isComputed || len(run.files) == 0 }
	showsAll := slices.ContainsFunc(r.bound, func(run boundRun) bool { return run.applies }) &&
		!slices.ContainsFunc(r.bound, isUnsure) && len(r.vague)+len(r.Unread) == 0
	deployed := all
	for _, e := range r.guessed {
		if slices.ContainsFunc(deployed, func(d model.Environment) bool {
			return len(e.VarFiles) == 0 || slices.Contains(d.VarFiles, e.VarFiles[len(e.VarFiles)-1])
		}) {
			continue
		}
		if slices.ContainsFunc(deployed, func(d model.Environment) bool { return d.Name == e.Name }) {
			e.Name = files.Relative(r.dir, e.VarFiles[len(e.VarFiles)-1])
		}
		e.IsNeverDeployed, e.Deployment = showsAll, r.doubts(e)
		all = append(all, e)
	}
	return all
}

// doubts leaves unknown what is set by the runs that may be an environment's. It gives nil if that is nothing.
func (r *root) doubts(e model.Environment) *model.Deployment {
	d := &model.Deployment{Files: map[string]uint32{}}
	doubted := func(v model.Passed) model.Passed {
		v.Parts, v.Unknown = nil, cmp.Or(v.Unknown, "a job that may be this environment's sets it")
		return v
	}
	own := stageOf(Run{applies: true, Names: strings.Split(files.Relative(r.top, r.dir), "/")}, e.VarFiles)
	for _, run := range r.vague {
		if stage := stageOf(run, nil); stage != "" && own != "" && !sameStage(stage, own) {
			continue
		}
		for _, v := range run.Variables {
			if v.After >= len(run.VarFiles) {
				v.After = len(e.VarFiles)
			}
			if v.After = min(v.After, len(e.VarFiles)); v.Name != "" && (r.isUnit || r.tree.Declares(r.dir, v.Name)) {
				d.Variables = append(d.Variables, doubted(v))
			}
		}
		for _, v := range run.Env {
			if r.isUnit {
				d.Env = append(d.Env, doubted(v))
			}
		}
		if run.Workspace != nil {
			workspace := doubted(*run.Workspace)
			d.Workspace = &workspace
		}
		maps.Copy(d.Files, run.Files)
	}
	if len(d.Variables)+len(d.Env) == 0 && d.Workspace == nil {
		return nil
	}
	return d
}

// Adopt gives a declared environment what the pipelines pass to the found one of its name, or else of its var-files.
func Adopt(declared model.Environment, found []model.Environment) model.Environment {
	found = filter(found, func(e model.Environment) bool { return e.Root == declared.Root && e.Deployment != nil })
	like := filter(found, func(e model.Environment) bool { return e.Name == declared.Name })
	if len(like) == 0 && len(declared.VarFiles) > 0 {
		like = filter(found, func(e model.Environment) bool { return slices.Equal(e.VarFiles, declared.VarFiles) })
	}
	if len(like) != 1 {
		return declared
	}
	d := *like[0].Deployment
	if !slices.Equal(like[0].VarFiles, declared.VarFiles) { // the declared files take the place of the pipeline's, and win
		d.Variables = filter(d.Variables, func(v model.Passed) bool { return v.Name != "" })
		for i := range d.Variables {
			d.Variables[i].After = min(d.Variables[i].After, 0)
		}
	}
	declared.Deployment, declared.Workspace = &d, cmp.Or(declared.Workspace, like[0].Workspace)
	return declared
}
