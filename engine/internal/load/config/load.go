package config

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/modcache"
	"github.com/tfpeel/tfpeel/model"
)

// ErrNoModule is returned for a root folder with no configuration in it.
var ErrNoModule = errors.New("no .tf or .tofu files in this folder")

// Reader reads the modules of one configuration.
type Reader struct {
	Files   files.Reader
	Library *expr.Library
	Schemas *schema.Catalog
	// SchemaSource is the file that Schemas came from, and is empty for the bundled ones.
	SchemaSource files.Source
	// Copies maps the sources of remote modules to local folders.
	Copies map[string]string
	// DataDir is where init keeps what it installed.
	DataDir string
	// ModuleCache is the folder that tfpeel get fills.
	ModuleCache string
	// Workspace is there for the sources that read it.
	Workspace string
	// SecretRanges, if set, picks the literals to read as unknown secrets.
	SecretRanges func(hcl.Range) bool
	// Cache must be nil if SecretRanges is set.
	Cache *Cache
}

// NeedsTofu reports whether the root module is written for OpenTofu alone.
func NeedsTofu(reader files.Reader) bool {
	found, err := list(reader, ".")
	return err == nil && len(found.terraform) == 0 && len(found.tofu) > 0
}

type folder struct {
	module *Module
	err    error
}

type loader struct {
	*Reader
	reporter
	config   *Config
	manifest map[string]modcache.Record // what init installed
	values   map[string]cty.Value
	folders  map[string]*folder
	checked  map[callTo]bool
	decls    int
	// notedTofuFiles is set once a folder's OpenTofu files have been warned of.
	notedTofuFiles bool
}

// Load builds the tree of calls below a root module, which ReadModule(".") gives.
// Values are those of the root's variables, on which a call's source may depend.
// Errors in the files are among the Diags.
func (r *Reader) Load(root *Module, values map[string]cty.Value) *Config {
	l := &loader{
		Reader: r, config: &Config{Tofu: r.Library.Tofu, usedProviders: map[*Decl]bool{}, Checkouts: map[Site]model.Checkout{}}, values: values,
		folders: map[string]*folder{".": {module: root}}, checked: map[callTo]bool{},
		manifest: modcache.ReadManifest(r.Files, path.Join(r.DataDir, "modules")),
	}
	l.reporter = reporter{&l.config.Diags}
	l.addModule(root)
	l.config.Root = l.addTree(&Tree{Module: root})
	for level := l.config.Trees; len(level) > 0; {
		level = l.loadLevel(level)
	}
	for _, tree := range l.config.Trees {
		l.checkProviders(tree)
		l.checkRefactoring(tree)
	}
	if i := slices.IndexFunc(l.config.Modules, func(m *Module) bool { return m.versionNote != nil }); i >= 0 {
		l.report(l.config.Modules[i].versionNote)
	}
	l.Library.OtherMajor = l.otherMajors()
	for _, module := range l.config.Modules {
		for _, found := range module.schemaDiags {
			if !l.Library.OtherMajor[found.provider] {
				l.report(found.diag)
			}
		}
	}
	l.config.graph = newGraph(l.config.Trees)
	l.report(l.config.graph.findCycles()...)
	return l.config
}

// readFolders reads, in parallel, the folders that no earlier call led to.
func (l *loader) readFolders(dirs []string) {
	var unread []string
	for _, dir := range dirs {
		if dir != "" && l.folders[dir] == nil {
			l.folders[dir], unread = &folder{}, append(unread, dir)
		}
	}
	inParallel(len(unread), func(i int) {
		found := l.folders[unread[i]]
		found.module, found.err = l.ReadModule(unread[i])
	})
	for _, dir := range unread {
		if module := l.folders[dir].module; module != nil {
			l.addModule(module)
		}
	}
}

func (l *loader) addModule(module *Module) {
	l.config.Modules = append(l.config.Modules, module)
	l.report(module.diags...)
	l.config.HasSyntaxError = l.config.HasSyntaxError || module.HasSyntaxError
	l.config.UsesWorkspace = l.config.UsesWorkspace || module.UsesWorkspace
	found, _ := list(l.Files, module.Dir) // it was listed to be read
	if len(found.tofu) > 0 && !l.Library.Tofu && !l.notedTofuFiles {
		l.notef(syntax.StartOf(l.Files.Name(module.Dir+"/"+found.tofu[0])), "OpenTofu files passed over",
			"Terraform does not read %s. Pass --tofu to read them.", strings.Join(found.tofu, ", "))
		l.notedTofuFiles = true
	}
}

func (l *loader) addTree(tree *Tree) *Tree {
	tree.Children, tree.firstNode = map[*Decl]*Tree{}, l.decls
	l.decls += len(tree.Decls) + 1
	l.config.Trees = append(l.config.Trees, tree)
	return tree
}

// loadLevel loads the calls of one level of the tree, and gives the next level.
func (l *loader) loadLevel(level []*Tree) (next []*Tree) {
	var wanted []*Tree
	var dirs []string
	for _, parent := range level {
		for _, call := range parent.Decls {
			if call.Kind != model.BlockModule || call.HasSyntaxError {
				continue
			}
			tree := &Tree{
				Parent: parent, Call: call,
				Path:        strings.TrimPrefix(parent.Path+"."+call.Key, "."),
				manifestKey: strings.TrimPrefix(parent.manifestKey+"."+call.Name, "."),
			}
			l.resolve(tree)
			wanted, dirs = append(wanted, tree), append(dirs, l.locate(tree))
		}
	}
	l.readFolders(dirs)
	for i, tree := range wanted {
		if dirs[i] == "" || l.lacksCheckout(tree, dirs[i]) {
			continue
		}
		if diag := l.checkCall(tree, l.folders[dirs[i]]); diag != nil {
			l.report(diag)
			continue
		}
		if key := (callTo{tree.Call, dirs[i]}); !l.checked[key] {
			l.checked[key] = true
			l.report(checkInputs(tree.Call, l.folders[dirs[i]].module)...)
		}
		tree.Module = l.folders[dirs[i]].module
		tree.Parent.Children[tree.Call] = tree
		next = append(next, l.addTree(tree))
	}
	return next
}

// checkCall says why a call cannot be loaded, or gives nil.
func (l *loader) checkCall(tree *Tree, found *folder) *hcl.Diagnostic {
	at := tree.Call.SourceRange
	if found.err != nil {
		return syntax.Errorf(at, "Unreadable module directory", "%v.", found.err)
	}
	depth := 0
	for outer := tree.Parent; outer != nil; outer = outer.Parent {
		if outer.Module == found.module {
			return syntax.Errorf(at, "Module calls itself",
				"%s leads back to %s, so the calls would pass the module depth limit of %d.",
				tree.Path, found.module.Dir, limits.ModuleDepth)
		}
		depth++
	}
	switch {
	case depth > limits.ModuleDepth:
		return expr.Limitf(at, "Module calls are nested deeper than the module depth limit of %d.", limits.ModuleDepth)
	case len(l.config.Trees) > limits.ModuleCalls:
		return expr.Limitf(at, "The tree of modules has more than the limit of %d calls.", limits.ModuleCalls)
	case l.decls > limits.Declarations:
		return expr.Limitf(at, "The module calls add up to more than the limit of %d declarations.", limits.Declarations)
	}
	return nil
}

// callTo is a call and the folder that it led to.
type callTo struct {
	call *Decl
	dir  string
}
