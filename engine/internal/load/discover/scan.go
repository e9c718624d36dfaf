// Package discover finds root modules and their environments from paths and
// variable names. It reads sources as text, which is far cheaper than parsing.
package discover

import (
	"bytes"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/environments"
)

// maxFolders bounds a search that starts in a home folder.
const maxFolders = 50_000

// Tree is what a search found. All its names are paths in the file system.
type Tree struct {
	// Units are the folders with a terragrunt.hcl, and Declarations the tfpeel.hcl files.
	Units, Declarations []string

	fsys     fs.FS
	modules  map[string]*module
	called   map[string]bool
	varFiles []*varFile
}

// module is a folder with configuration files.
type module struct {
	dir       string
	variables map[string]bool
	// secretSources are the files that may declare a secret.
	secretSources []string
	// configured is set by a backend, cloud or provider block.
	configured bool
	// builds is set by any block but a variable or those that configure.
	builds, readsWorkspace bool
}

func (m *module) declares() bool { return m.builds || len(m.variables) > 0 }

// Scan searches folders, passing over hidden ones, caches and links to folders.
func Scan(fsys fs.FS, tops ...string) *Tree {
	t := &Tree{fsys: fsys, modules: map[string]*module{}, called: map[string]bool{}}
	queue, seen := slices.Clone(tops), map[string]bool{}
	for next := 0; next < len(queue) && len(seen) < maxFolders; next++ {
		dir := queue[next]
		if seen[dir] {
			continue
		}
		seen[dir] = true
		entries, _ := fs.ReadDir(fsys, dir) // an unreadable folder offers nothing
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			switch extension := path.Ext(strings.TrimSuffix(name, ".json")); {
			case isSkipped(entry.Name()):
			case entry.IsDir():
				queue = append(queue, name)
			case isSource(name):
				t.addSource(dir, name)
			case extension == ".tfvars" && (entry.Type().IsRegular() || t.read(name) != nil):
				t.varFiles = append(t.varFiles, &varFile{path: name, names: sync.OnceValue(func() []string { return t.namesIn(name) })})
			case entry.Name() == unitFile:
				t.Units = append(t.Units, dir)
			case entry.Name() == environments.FileName:
				t.Declarations = append(t.Declarations, name)
			}
		}
	}
	slices.SortFunc(t.varFiles, func(a, b *varFile) int { return strings.Compare(a.path, b.path) })
	return t
}

// DeclaresNothing reports whether a folder's own files hold nothing to explore, as when they only pin versions.
func DeclaresNothing(fsys fs.FS, dir string) bool {
	t := Scan(fsys)
	entries, err := fs.ReadDir(fsys, dir)
	return err == nil && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		if name := entry.Name(); isSource(name) && !isSkipped(name) {
			t.addSource(dir, path.Join(dir, name))
		}
		return entry.Name() == unitFile || t.modules[dir] != nil && t.modules[dir].declares()
	})
}

const unitFile = "terragrunt.hcl"

func isSource(name string) bool {
	extension := path.Ext(strings.TrimSuffix(name, ".json"))
	return extension == ".tf" || extension == ".tofu"
}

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

// Uncalled lists the units, and the modules that declare something and are no library. If there are only libraries, it lists those.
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

// ReadsWorkspace reports whether a folder's own files name the workspace.
func (t *Tree) ReadsWorkspace(dir string) bool {
	return t.modules[dir] != nil && t.modules[dir].readsWorkspace
}

// MarkCalled keeps a folder from being taken for a root.
func (t *Tree) MarkCalled(dir string) { t.called[dir] = true }

// read gives nothing for what is large, unreadable or not a plain file.
func (t *Tree) read(name string) []byte {
	if info, err := fs.Stat(t.fsys, name); err != nil || !info.Mode().IsRegular() || info.Size() > limits.FileBytes {
		return nil
	}
	text, _ := fs.ReadFile(t.fsys, name)
	return text
}

// Each pattern begins with a word, which lets the search skip ahead.
var patterns = sync.OnceValue(func() (p struct {
	variable, source   *regexp.Regexp
	configured, builds []*regexp.Regexp
}) {
	p.variable = regexp.MustCompile(`variable[ \t]+"?([^\s"{]+)"?\s*\{`)
	p.source = regexp.MustCompile(`source"?\s*[=:]\s*"(\.\.?/[^"]*)"`)
	for _, text := range []string{`provider[ \t]+"?[\w-]+"?\s*\{`, `backend[ \t]+"?\w+"?\s*\{`, `cloud\s*\{`} {
		p.configured = append(p.configured, regexp.MustCompile(text))
	}
	for _, word := range []string{"resource", "module", "locals", "data", "output", "ephemeral"} {
		p.builds = append(p.builds, regexp.MustCompile(word+`(?:[ \t"][^=\n]*)?\{`))
	}
	return p
})

// matches gives the last group of each match that starts a word and is not in a line's comment.
func matches(pattern *regexp.Regexp, text []byte) (found []string) {
	for _, at := range pattern.FindAllSubmatchIndex(text, -1) {
		before := text[bytes.LastIndexByte(text[:at[0]], '\n')+1 : at[0]]
		before = bytes.TrimRight(bytes.TrimPrefix(before, []byte("\ufeff")), " \t\"")
		if len(before) == 0 || bytes.ContainsAny(before[len(before)-1:], "{},") && !isComment(before) {
			found = append(found, string(text[at[len(at)-2]:at[len(at)-1]]))
		}
	}
	return found
}

func isComment(line []byte) bool {
	line = bytes.TrimSpace(line)
	return line[0] == '#' || line[0] == '/'
}

func (t *Tree) addSource(dir, name string) {
	if t.modules[dir] == nil {
		t.modules[dir] = &module{dir: dir, variables: map[string]bool{}}
	}
	m, text, p := t.modules[dir], t.read(name), patterns()
	for _, source := range matches(p.source, text) {
		t.called[path.Join(dir, source)] = true
	}
	m.readsWorkspace = m.readsWorkspace || bytes.Contains(text, []byte("terraform.workspace")) || bytes.Contains(text, []byte("tofu.workspace"))
	if bytes.Contains(text, []byte("sensitive")) || bytes.Contains(text, []byte("ephemeral")) {
		m.secretSources = append(m.secretSources, name)
	}
	if syntax.IsJSON(name) {
		m.builds = true
		m.configured = m.configured || bytes.Contains(text, []byte(`"backend"`))
		for _, block := range syntax.ParseConfig(text, name).Blocks {
			m.configured = m.configured || block.Type == "provider"
			if block.Type == "variable" && len(block.Labels) > 0 {
				m.variables[block.Labels[0]] = true
			}
		}
		return
	}
	for _, variable := range matches(p.variable, text) {
		m.variables[variable] = true
	}
	isInText := func(pattern *regexp.Regexp) bool { return len(matches(pattern, text)) > 0 }
	m.configured = m.configured || slices.ContainsFunc(p.configured, isInText)
	m.builds = m.builds || text == nil || slices.ContainsFunc(p.builds, isInText)
}

// secretsOf parses what it must to list a module's sensitive and ephemeral variables, since none may be missed.
func (t *Tree) secretsOf(m *module) (names []string) {
	for _, source := range m.secretSources {
		file := syntax.ParseConfig(t.read(source), source)
		for _, block := range append(file.Blocks, file.BrokenBlocks...) {
			isSet := func(name string) bool {
				attribute := block.Body.Attributes[name]
				if attribute == nil {
					return false
				}
				value, _ := attribute.Expr.Value(nil)
				return !value.RawEquals(cty.False)
			}
			if block.Type == "variable" && len(block.Labels) > 0 && (isSet("sensitive") || isSet("ephemeral")) {
				names = append(names, block.Labels[0])
			}
		}
	}
	return names
}

func (t *Tree) namesIn(file string) (names []string) {
	attributes, _ := syntax.ParseValues(t.read(file), file) // a syntax error is reported when the file is loaded
	for _, attribute := range attributes {
		names = append(names, attribute.Name)
	}
	return names
}
