package config

import (
	"errors"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/limits"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/files"
	"github.com/tfpeel/tfpeel/engine/internal/load/schema"
	"github.com/tfpeel/tfpeel/model"
)

// ErrNoModule is returned for a root folder with no configuration in it.
var ErrNoModule = errors.New("no .tf or .tofu files in this folder")

// Options say how to read a configuration.
type Options struct {
	Files   files.Reader
	Library *expr.Library
	Schemas *schema.Catalog
	// Copies maps the sources of remote modules to local folders.
	Copies map[string]string
	// DataDir is where init keeps what it installed.
	DataDir string
	// Values is called once the root module is read, and gives what the layers
	// set its variables to. A module's source may depend on them.
	Values func(root *Module) (map[string]cty.Value, error)
	// SecretRanges, if set, picks the literals to read as unknown secrets.
	SecretRanges func(hcl.Range) bool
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
	*Options
	config   *Config
	manifest map[string]installedModule
	values   map[string]cty.Value
	folders  map[string]*folder
	checked  map[callTo]bool
	decls    int
	// passedOver keeps to one the notes about OpenTofu's files.
	passedOver sync.Once
}

// Load reads the root module and the modules that it calls. It fails only if
// there is no root module to read; other faults are among the Diags.
func Load(options Options) (*Config, error) {
	l := &loader{Options: &options, config: &Config{Tofu: options.Library.Tofu}, folders: map[string]*folder{}, checked: map[callTo]bool{}}
	l.read([]string{"."})
	if err := l.folders["."].err; err != nil {
		return nil, err
	}
	values, err := options.Values(l.folders["."].module)
	if err != nil {
		return nil, err
	}
	l.values, l.manifest = values, l.readManifest()
	l.config.Root = l.plant(&Tree{Module: l.folders["."].module})
	for level := l.config.Trees; len(level) > 0; {
		level = l.grow(level)
	}
	l.Library.OtherMajor = l.otherMajors()
	l.config.graph = newGraph(l.config.Trees)
	l.config.Diags = append(l.config.Diags, l.config.graph.findCycles()...)
	return l.config, nil
}

// read loads the folders that are new, side by side.
func (l *loader) read(dirs []string) {
	var wait sync.WaitGroup
	var fresh []*folder
	for _, dir := range dirs {
		if dir == "" || l.folders[dir] != nil {
			continue
		}
		result := &folder{}
		l.folders[dir], fresh = result, append(fresh, result)
		wait.Go(func() { result.module, result.err = l.readFolder(dir) })
	}
	wait.Wait()
	for _, result := range fresh {
		if result.module != nil {
			l.config.Modules = append(l.config.Modules, result.module)
			l.config.Diags = append(l.config.Diags, result.module.diags...)
			l.config.HasSyntaxError = l.config.HasSyntaxError || result.module.HasSyntaxError
			l.config.UsesWorkspace = l.config.UsesWorkspace || result.module.UsesWorkspace
		}
	}
}

func (l *loader) readFolder(dir string) (module *Module, err error) {
	defer func() {
		if stop := recover(); stop != nil {
			module, err = nil, errors.New("the HCL library stopped on a declaration in "+dir)
		}
	}()
	found, err := list(l.Files, dir)
	if err != nil {
		return nil, err
	}
	names := found.names(l.Library.Tofu)
	if len(names) == 0 && dir == "." {
		return nil, ErrNoModule
	}
	module = l.readModule(dir, names)
	if !l.Library.Tofu && len(found.tofu) > 0 {
		start := hcl.Range{Filename: l.Files.Name(dir + "/" + found.tofu[0]), Start: hcl.InitialPos, End: hcl.InitialPos}
		note := syntax.Errorf(start, "OpenTofu files passed over", "Terraform does not read %s. Pass --tofu to read them.", strings.Join(found.tofu, ", "))
		note.Severity = hcl.DiagWarning
		l.passedOver.Do(func() { module.diags = module.diags.Append(note) })
	}
	return module, nil
}

func (l *loader) plant(tree *Tree) *Tree {
	tree.Children, tree.firstNode = map[*Decl]*Tree{}, l.decls
	l.decls += len(tree.Decls) + 1
	l.config.Trees = append(l.config.Trees, tree)
	return tree
}

// grow loads the calls of one level of the tree, and gives the next level.
func (l *loader) grow(level []*Tree) (next []*Tree) {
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
			tree.Source = l.source(parent, call)
			wanted, dirs = append(wanted, tree), append(dirs, l.locate(tree))
		}
	}
	l.read(dirs)
	for i, tree := range wanted {
		if dirs[i] == "" {
			continue
		}
		refusal := l.refuse(tree, l.folders[dirs[i]])
		if key := (callTo{tree.Call, dirs[i]}); !l.checked[key] && refusal == nil {
			l.checked[key] = true
			l.config.Diags = append(l.config.Diags, checkInputs(tree.Call, l.folders[dirs[i]].module)...)
		}
		if refusal != nil {
			l.config.Diags = l.config.Diags.Append(refusal)
			continue
		}
		tree.Module = l.folders[dirs[i]].module
		tree.Parent.Children[tree.Call] = tree
		next = append(next, l.plant(tree))
	}
	return next
}

func (l *loader) refuse(tree *Tree, found *folder) *hcl.Diagnostic {
	at := tree.Call.SourceRange
	if found.err != nil {
		return syntax.Errorf(at, "Unreadable module directory", "%v.", found.err)
	}
	depth := 0
	for outer := tree.Parent; outer != nil; outer = outer.Parent {
		if outer.Module == found.module {
			return syntax.Errorf(at, "Module calls itself", "%s leads back to %s, so the calls would pass the module depth limit of %d.", tree.Path, found.module.Dir, limits.ModuleDepth)
		}
		depth++
	}
	switch {
	case depth > limits.ModuleDepth:
		return syntax.Errorf(at, expr.LimitSummary, "Module calls are nested deeper than the module depth limit of %d.", limits.ModuleDepth)
	case len(l.config.Trees) > limits.ModuleCalls:
		return syntax.Errorf(at, expr.LimitSummary, "The tree of modules has more than the limit of %d calls.", limits.ModuleCalls)
	case l.decls > limits.Declarations:
		return syntax.Errorf(at, expr.LimitSummary, "The module calls add up to more than the limit of %d declarations.", limits.Declarations)
	}
	return nil
}

// callTo is a call and the folder that it led to.
type callTo struct {
	call *Decl
	dir  string
}
