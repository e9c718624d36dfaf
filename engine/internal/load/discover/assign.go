package discover

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/model"
)

type varFile struct {
	path string
	// names parses the file when first asked.
	names func() []string
}

func (f *varFile) stem() string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(path.Base(f.path), ".json"), ".tfvars"), ".auto")
}

// isShared reports whether the file, such as common.tfvars, is a layer of every environment and not one of its own.
func (f *varFile) isShared() bool {
	return slices.Contains([]string{"common", "global", "globals", "shared", "defaults", "base"}, f.stem())
}

func (f *varFile) stemHas(words ...string) bool {
	return slices.ContainsFunc(splitWords(f.stem()), func(word string) bool { return slices.Contains(words, word) })
}

// declaredFraction is the fraction of a file's names that the module declares. An empty file suits any module.
func (m *module) declaredFraction(f *varFile) float64 {
	declared := 0
	for _, name := range f.names() {
		if m.variables[name] {
			declared++
		}
	}
	if declared == len(f.names()) {
		return 1
	}
	return float64(declared) / float64(len(f.names()))
}

func (m *module) declaresHalf(f *varFile) bool {
	return len(f.names()) > 0 && m.declaredFraction(f) >= 0.5
}

// Environments lists those of every root module in the tree. Where no root at or below dir
// has a backend or a provider, any folder there that none calls is a root, or else dir itself.
func (t *Tree) Environments(dir string) (all []model.Environment) {
	roots := t.roots(dir)
	own, suited := t.assign(roots)
	shared := map[string][]*varFile{}
	for _, file := range t.varFiles {
		if file.isShared() {
			shared[path.Dir(file.path)] = append(shared[path.Dir(file.path)], file)
		}
	}
	for _, root := range roots {
		given, others := own[root], alternatives(root, suited[root])
		if len(alternatives(root, given)) == 0 {
			given, others = append(given, suited[root]...), nil
		}
		if chosen := alternatives(root, given); len(chosen) > 0 {
			given = chosen
		}
		stacks := split(root.dir, given).guesses()
		for i, name := range environmentNames(root.dir, stacks) {
			stack := stacks[i].over(root.dir, others)
			environment := model.Environment{Name: name, Root: root.dir, VarFiles: root.sharedUnder(stack, shared), Uncertain: root.uncertain(stack)}
			for _, file := range stack.files {
				environment.VarFiles = append(environment.VarFiles, file.path)
			}
			all = append(all, environment)
		}
		if len(stacks) == 0 {
			all = append(all, model.Environment{Name: model.DefaultEnvironment, Root: root.dir})
		}
	}
	return all
}

// uncertain gives the root's variables that a stack leaves in doubt. They have no place in
// the other file, since that is not loaded, and so would be shown with its secrets unmasked.
func (m *module) uncertain(stack guess) (all []model.Passed) {
	seen := map[string]bool{}
	for _, d := range stack.doubts {
		if m.variables[d.variable] && !seen[d.variable] {
			reason := files.Relative(m.dir, d.file.path) + " may set it too; declare the files in tfpeel.hcl"
			all, seen[d.variable] = append(all, model.Passed{Name: d.variable, Unknown: reason}), true
		}
	}
	return all
}

// alternatives drops the shared files. For a root named common, common.tfvars is not shared but its own.
func alternatives(root *module, given []*varFile) []*varFile {
	return slices.DeleteFunc(slices.Clone(given), func(f *varFile) bool { return f.isShared() && f.stem() != path.Base(root.dir) })
}

func (t *Tree) roots(dir string) (roots []*module) {
	withFiles := map[*module]bool{}
	for _, file := range t.varFiles {
		if m := t.nearestModule(file.path); m != nil && m.hasResourcesFor(file) && t.isCandidate(file) {
			withFiles[m] = true
		}
	}
	isUncalled := func(m *module) bool { return m.declares() && !t.called[m.dir] }
	isInDir := func(folder string) bool { return files.Contains(dir, folder) }
	// Each rule is weaker than the one before, and is tried only while dir holds no root and no unit.
	rules := []func(*module) bool{
		func(m *module) bool { return isUncalled(m) && (m.configured || withFiles[m] && !inModules(dir, m.dir)) },
		func(m *module) bool { return isUncalled(m) && isInDir(m.dir) && !inModules(dir, m.dir) },
		func(m *module) bool { return m.dir == dir },
		func(m *module) bool { return m.declares() && isInDir(m.dir) },
	}
	folders := slices.Sorted(maps.Keys(t.modules))
	found := slices.ContainsFunc(t.Units, isInDir)
	for _, isRoot := range rules {
		for _, folder := range folders {
			if m := t.modules[folder]; isRoot(m) && !slices.Contains(t.Units, folder) {
				roots, found = append(roots, m), found || isInDir(folder)
			}
		}
		if found {
			break
		}
	}
	return roots
}

// hasResourcesFor tells a root with no provider block from a folder that only holds variables for others to link to.
func (m *module) hasResourcesFor(f *varFile) bool { return m.builds && m.declaresHalf(f) }

func (t *Tree) nearestModule(name string) *module {
	for name != "." {
		if name = path.Dir(name); t.modules[name] != nil {
			return t.modules[name]
		}
	}
	return nil
}

// isCandidate is false for what Terraform reads by itself, and for samples and fixtures.
func (t *Tree) isCandidate(f *varFile) bool {
	base := strings.TrimSuffix(path.Base(f.path), ".json")
	if t.isRunnable(path.Dir(f.path)) && (base == "terraform.tfvars" || strings.HasSuffix(base, ".auto.tfvars")) {
		return false
	}
	if m := t.nearestModule(f.path); m != nil {
		below := "/" + strings.TrimPrefix(f.path, m.dir+"/")
		if strings.Contains(below, "/tests/") || strings.Contains(below, "/fixtures/") {
			return false
		}
	}
	return !f.stemHas("example", "sample", "template")
}

// assign gives each root the files that are below it or named after it, and those that only suit its variables.
func (t *Tree) assign(roots []*module) (own, suited map[*module][]*varFile) {
	own, suited = map[*module][]*varFile{}, map[*module][]*varFile{}
	required := t.requiredVariables()
	byName, isRoot := map[string][]*module{}, map[*module]bool{}
	for _, root := range roots {
		byName[path.Base(root.dir)], isRoot[root] = append(byName[path.Base(root.dir)], root), true
	}
	for _, file := range t.varFiles {
		if !t.isCandidate(file) {
			continue
		}
		fits := func(m *module) bool { return m.declaredFraction(file) > 0 && !m.isBackendConfig(file) }
		nearest := t.nearestModule(file.path)
		if isRoot[nearest] && fits(nearest) {
			own[nearest] = append(own[nearest], file)
			continue
		}
		isBelowNearest := func(root *module) bool { return root != nearest && files.Contains(nearest.dir, root.dir) }
		if nearest != nil && nearest.builds && !slices.ContainsFunc(roots, isBelowNearest) {
			continue // it belongs to that module alone
		}
		// vars/network/prod.tfvars and vars/prod/network.tfvars are both named after the root network.
		named := false
		for _, word := range slices.Compact(append(strings.Split(path.Dir(file.path), "/"), file.stem())) {
			for _, root := range byName[word] {
				if !files.Contains(root.dir, file.path) && slices.Contains(distinctWords(file, root.dir), word) && fits(root) {
					own[root], named = append(own[root], file), true
				}
			}
		}
		if named {
			continue
		}
		for _, root := range sharers(file, roots, required) {
			if !root.isBackendConfig(file) {
				suited[root] = append(suited[root], file)
			}
		}
	}
	return own, suited
}

// isBackendConfig reports whether a file is for -backend-config. Its settings, such as region, can look like variables.
func (m *module) isBackendConfig(f *varFile) bool {
	isNamedAfterRoot := f.stem() == path.Base(m.dir)
	return f.stemHas("backend") && !isNamedAfterRoot && (f.stem() == "backend" || !m.declaresHalf(f))
}

// sharers gives the roots that a file belongs to for its contents alone. Each that declares half of it does. Where several
// declare half between them, so does one that is alone in declaring a name, and one that requires any of them.
func sharers(file *varFile, roots []*module, required func(*module) map[string]bool) []*module {
	takes, declared := map[*module]bool{}, 0
	readers := slices.DeleteFunc(slices.Clone(roots), func(m *module) bool { return len(file.names()) == 0 || m.declaredFraction(file) == 0 })
	for _, name := range file.names() {
		declarers := slices.DeleteFunc(slices.Clone(readers), func(m *module) bool { return !m.variables[name] })
		declared += min(len(declarers), 1)
		if len(declarers) == 1 {
			takes[declarers[0]] = true
		}
	}
	if 2*declared < len(file.names()) {
		return nil
	}
	for _, root := range readers {
		if root.declaresHalf(file) {
			takes[root] = true
		}
	}
	requiresAny := func(m *module) bool {
		return slices.ContainsFunc(file.names(), func(name string) bool { return required(m)[name] })
	}
	return slices.DeleteFunc(readers, func(m *module) bool { return !takes[m] && (len(takes) < 2 || !requiresAny(m)) })
}

// requiredVariables finds a module's variables that have no default. The scan does not, since defaults are slow to parse.
func (t *Tree) requiredVariables() func(*module) map[string]bool {
	known := map[*module]map[string]bool{}
	need := func(blockType string, _ []byte) syntax.Need {
		if blockType != "variable" {
			return syntax.Need{}
		}
		return syntax.Need{Header: true, Names: []string{"default"}}
	}
	return func(m *module) map[string]bool {
		if known[m] != nil {
			return known[m]
		}
		known[m] = map[string]bool{}
		for _, name := range m.files {
			blocks, _ := syntax.ParseOutline(read(t.fsys, name), name, need) // an error is reported when the module is loaded
			for _, block := range blocks {
				if block.Type == "variable" && len(block.Labels) > 0 {
					known[m][block.Labels[0]] = block.Body.Attributes["default"] == nil
				}
			}
		}
		return known[m]
	}
}

// sharedUnder lists the shared files in a stack's folder and those above it, the outermost first.
func (m *module) sharedUnder(stack guess, shared map[string][]*varFile) (paths []string) {
	for dir := path.Dir(stack.named[0].path); ; dir = path.Dir(dir) {
		for _, file := range slices.Backward(shared[dir]) {
			if !slices.Contains(stack.files, file) && m.declaredFraction(file) > 0 && !strings.Contains(path.Base(file.path), ".auto.") {
				paths = slices.Insert(paths, 0, file.path)
			}
		}
		if files.Contains(dir, m.dir) {
			return paths
		}
	}
}

// RelateNames fills in each environment's Shared, the settings of var-files that several roots read,
// and SetBy, the environments of its root that set each variable.
func (t *Tree) RelateNames(all []model.Environment) {
	readers := map[string][]*module{}
	for _, environment := range all {
		for _, file := range environment.VarFiles {
			if m := t.modules[environment.Root]; m != nil && !slices.Contains(readers[file], m) {
				readers[file] = append(readers[file], m)
			}
		}
	}
	names, shared := map[string][]string{}, map[string][]model.SharedSetting{}
	for _, file := range t.varFiles {
		roots := readers[file.path]
		if len(roots) > 0 {
			names[file.path] = file.names()
		}
		for _, name := range names[file.path] {
			if len(roots) > 1 && slices.ContainsFunc(roots, func(m *module) bool { return m.variables[name] }) {
				secret := slices.ContainsFunc(roots, func(m *module) bool { return slices.Contains(m.secrets, name) })
				shared[file.path] = append(shared[file.path], model.SharedSetting{File: file.path, Name: name, Secret: secret})
			}
		}
	}
	setBy := map[string]map[string][]string{}
	for i, e := range all {
		set := slices.Clone(e.Vars)
		for _, file := range e.VarFiles {
			all[i].Shared, set = append(all[i].Shared, shared[file]...), append(set, names[file]...)
		}
		if setBy[e.Root] == nil {
			setBy[e.Root] = map[string][]string{}
		}
		slices.Sort(set)
		for _, name := range slices.Compact(set) {
			setBy[e.Root][name] = append(setBy[e.Root][name], e.Name)
		}
		all[i].SetBy = setBy[e.Root]
	}
}
