package terragrunt

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
	"github.com/tfpeel/tfpeel/model"
)

// Folder is the folder that Terraform would run in.
type Folder struct {
	// Files starts its names there.
	Files files.Reader

	overlay *files.Overlay
	// missing is set if the module is not at hand. The folder then only declares a variable for each input.
	missing  bool
	contents map[string][]byte
	// gaps holds the unknown pieces of each generated file.
	gaps map[string][]link.Piece
	// partial is set if a generated file may have declarations that are not known.
	partial bool
}

const (
	// inputsFile declares the variables of a module that is not at hand.
	inputsFile = "(inputs).tf"
	// unknownFile stands for unknown declarations. It does not parse, so a name that it may declare is no error.
	unknownFile = "(unknown).tf"
)

// Folder lays the unit's files and generated files over its module. The reader finds a remote one.
func (u *Unit) Folder(modules *config.Reader) (*Folder, error) {
	folder := &Folder{contents: map[string][]byte{}, gaps: map[string][]link.Piece{}}
	return folder, u.do(func() {
		source := u.source()
		overlay := u.overlay(source, modules)
		if overlay == nil {
			dir, none := u.Files.Path("."), func(string) bool { return false }
			overlay = &files.Overlay{Lower: dir, Root: dir, Work: dir, FromLower: isValuesFile, FromUpper: none}
			u.noteMissing(source)
			folder.missing, folder.contents[inputsFile] = true, u.declareInputs()
		}
		u.evaluateAll()
		folder.Files, folder.overlay = u.Files.InOverlay(overlay), overlay
		for _, block := range u.value(u.main.config.members["generate"]).Elements() {
			u.generate(folder, block)
		}
		if folder.partial {
			folder.contents[unknownFile] = []byte("?")
		}
		u.Files, folder.Files = u.Files.WithGenerated(folder.contents), folder.Files.WithGenerated(folder.contents)
	})
}

func (u *Unit) noteMissing(source Source) {
	const summary, shown = "The unit's module is not loaded", "Only the inputs are shown, as they are written."
	switch {
	case source.IsRemote():
		u.notef(source.Range, summary, shown+" Run tfpeel get, or pass --module SOURCE=DIR.")
	case source.Unknown && len(u.unsupplied) > 0:
		u.notef(source.Range, summary, shown+" Its source is unknown, and may need --assume for %s.", strings.Join(u.unsupplied, " or "))
	case source.Unknown:
		u.notef(source.Range, summary, shown+" Its source is unknown.")
	}
}

func isValuesFile(name string) bool {
	return name == "." || strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars")
}

// evaluateAll meets the errors that would stop Terragrunt, even in what no input reads.
func (u *Unit) evaluateAll() {
	for _, f := range u.main.parts() {
		u.value(f.own)
		u.value(f.names["feature"])
	}
	u.value(u.main.config.members["inputs"])
	u.noteMocks()
	u.checkDependencies()
	u.listDependencies()
	u.reportDependencyCycle()
	for _, hook := range u.terraform().Get("before_hook").Elements() {
		if has(hook.Get("commands"), command) {
			u.notef(hook.SrcRange, "A hook is not run", "Terragrunt runs it before %s. Any files that it would change are read as they are.", command)
		}
	}
}

// overlay gives nil if the module is not at hand.
func (u *Unit) overlay(source Source, modules *config.Reader) *files.Overlay {
	remote := &config.Remote{}
	if source.IsRemote() {
		remote = modules.Locate(source.asCall())
		remote.Dir = cmp.Or(modules.Copies[source.Written], remote.Dir)
		if !source.Secret {
			u.remotes = append(u.remotes, remote)
		}
	}
	all := func(string) bool { return true }
	o := &files.Overlay{Root: u.Files.Path(source.copyDir()), Work: u.Files.Path(u.workingDir(source)), FromLower: all, FromUpper: u.copied()}
	switch {
	case source.Unknown:
		return nil
	case source.Written == "":
		o.Root, o.Lower, o.FromLower = o.Work, u.Files.Path("."), o.FromUpper
	case !source.IsRemote():
		if checkout := config.FindCheckout(u.Files, u.Files.Name(source.Module())); checkout.Dir != "" {
			u.errorf(source.Range, model.MissingCheckout, "%s", config.CheckoutError(checkout, source.Range).Detail)
			return nil
		}
		if _, err := u.Files.ReadDir(u.Files.Name(source.Module())); err != nil {
			u.errorf(source.Range, "Unreadable module directory", "There is no folder at this source.")
			return nil
		}
		o.Lower, o.FromLower = u.Files.Path(source.root), o.FromUpper
	case remote.Dir != "":
		o.Lower = u.Files.Path(remote.Dir)
		if root, ok := strings.CutSuffix(o.Lower, "/"+source.subdir); ok {
			o.Lower = root
		} else { // only the module was given, under another name
			o.Root = o.Work
		}
	default:
		written, _ := u.Files.ReadFile(path.Join(source.copyDir(), ".terragrunt-source-version")) // with none there is no copy
		if strings.TrimSpace(string(written)) != source.versionDigest() {
			return nil
		}
		o.Lower, remote.Dir = o.Root, u.Files.Name(u.workingDir(source))
		o.FromLower = func(name string) bool {
			return path.Base(name) != nullFile && !u.wasGenerated(path.Join(source.copyDir(), name))
		}
	}
	return o
}

// copied gives the test of whether Terragrunt copies a file from a local folder.
func (u *Unit) copied() func(name string) bool {
	matcher := func(attribute string) func(string) bool {
		var patterns []string
		for _, pattern := range u.terraform().Get(attribute).Elements() {
			glob := path.Clean(start(pattern.Term))
			patterns = append(patterns, glob, glob+"/**")
		}
		return func(name string) bool {
			return slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) })
		}
	}
	included, excluded := matcher("include_in_copy"), matcher("exclude_from_copy")
	return func(name string) bool {
		hidden := name != "." && strings.Contains("/"+name, "/.") && path.Base(name) != ".terraform.lock.hcl"
		return (!hidden || included(name)) && !excluded(name)
	}
}

// ReadModule reads the root module, with unknowns for the gaps in its generated files.
func (u *Unit) ReadModule(reader config.Reader, folder *Folder) (*config.Module, error) {
	if len(folder.gaps) > 0 || folder.missing { // it is changed below
		reader.Cache = nil
	}
	module, err := reader.ReadModule(".")
	if err != nil || reader.Cache != nil {
		return module, err
	}
	for _, decl := range module.Decls {
		for _, root := range decl.Expressions() {
			if folder.blank(root) && decl.Kind == model.BlockVariable {
				decl.Default, decl.DefaultTaint = decl.Constraint.Unknown(), expr.Offline
			}
		}
		for _, condition := range decl.Conditions {
			folder.blank(condition.Test)
		}
		if folder.missing {
			decl.Range = cmp.Or(u.inputKeys()[decl.Name], decl.Range)
		}
	}
	return module, nil
}

// Complete adds the unit's diagnostics to those of its modules.
func (u *Unit) Complete(tree *config.Config) {
	all := len(tree.Diags)
	tree.Diags = slices.DeleteFunc(tree.Diags, func(d *hcl.Diagnostic) bool { return d.Subject != nil && d.Subject.Filename == unknownFile })
	tree.HasSyntaxError = tree.HasSyntaxError && (len(tree.Diags) == all || tree.Diags.HasErrors()) || u.hasSyntaxError
	tree.Diags, tree.Remotes = slices.Concat(u.Diags, tree.Diags), slices.Concat(u.remotes, tree.Remotes)
}

// inputKeys gives the place of each input's name.
func (u *Unit) inputKeys() map[string]hcl.Range {
	keys := map[string]hcl.Range{}
	for _, input := range u.value(u.main.config.members["inputs"]).Elements() {
		keys[input.Key] = input.KeyRange
	}
	return keys
}

// declareInputs stands in for a module that is not at hand. Only that could say what is sensitive, so names decide.
func (u *Unit) declareInputs() []byte {
	src := []byte("# The module is not loaded, so each input stands for a variable.\n")
	for _, name := range slices.Sorted(maps.Keys(u.inputKeys())) {
		if hclsyntax.ValidIdentifier(name) && !slices.Contains(reservedNames, name) {
			src = fmt.Appendf(src, "variable %q {\n  type      = any\n  sensitive = %t\n}\n", name, secret.IsName(name))
		}
	}
	return src
}

var reservedNames = []string{"source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals", "provider", "_"}

// IsShared reports whether the file is only there for units to include.
func (u *Unit) IsShared(source Source) bool {
	src, _ := u.Files.Cached(u.main.shown) // Open read it
	forIncluders := source.Written == "" && !source.Unknown || bytes.Contains(src, []byte("path_relative_"))
	return len(u.main.includes) == 0 && forIncluders && !HasModule(u.Files)
}
