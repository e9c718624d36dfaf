package terragrunt

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/model"
)

// Folder is the folder that Terraform would run in.
type Folder struct {
	// Files starts its names there.
	Files files.Reader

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
		folder.Files = u.Files.InOverlay(overlay)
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
	for _, f := range append(slices.Clip(u.main.includes), u.main) {
		u.value(f.own.members["locals"])
		u.value(f.own.members["inputs"])
	}
	u.value(u.main.config.members["inputs"])
	u.noteMocks()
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
	o := &files.Overlay{Root: u.Files.Path(source.copyDir()), Work: u.Files.Path(source.workingDir()), FromLower: all, FromUpper: u.copied()}
	switch {
	case source.Unknown:
		return nil
	case source.Written == "":
		o.Root, o.Lower, o.FromLower = o.Work, o.Work, o.FromUpper
	case !source.IsRemote():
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
		o.Lower, remote.Dir = o.Root, u.Files.Name(source.workingDir())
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

// wasGenerated reports whether a configuration file bears Terragrunt's signature.
func (u *Unit) wasGenerated(absolute string) bool {
	if !strings.Contains(path.Base(absolute), ".tf") {
		return false
	}
	src, _ := u.Files.ReadFile(absolute) // what cannot be read has none
	first, _, _ := bytes.Cut(src, []byte("\n"))
	return bytes.Contains(first, []byte("Generated by Terragrunt"))
}

func (u *Unit) generate(folder *Folder, block link.Part) {
	name, named := text(block.Get("path"))
	contents, ifExists := block.Get("contents"), start(block.Get("if_exists"))
	name = path.Clean(name)
	exists := isFile(folder.Files, name)
	switch {
	case is(block.Get("disable"), "true"):
		return
	case block.Get("path") == nil || contents == nil || block.Get("if_exists") == nil:
		u.errorf(block.SrcRange, "Missing required argument", "A generate block needs path, if_exists and contents.")
		return
	case folder.missing && !isValuesFile(name), ifExists == "skip" && (exists || folder.contents[name] != nil):
		return
	case !named || !block.Get("disable").Plain().IsKnown():
		folder.partial = true
		u.notef(block.SrcRange, "A generated file is unknown", "What it declares is left out.")
		return
	case exists && (ifExists == "error" || ifExists == "overwrite_terragrunt" && !u.wasGenerated("/"+folder.Files.Path(name))):
		u.errorf(block.SrcRange, "Cannot generate a file", "%s exists already, and if_exists is %q.", name, ifExists)
		return
	}
	generated := link.Generated{Contents: contents}
	if !is(block.Get("disable_signature"), "true") { // like Terragrunt's own, it takes the first line
		prefix := cmp.Or(start(block.Get("comment_prefix")), "# ")
		generated.Header = fmt.Sprintf("%sGenerated by Terragrunt from %s:%d\n", prefix, block.SrcRange.Filename, block.SrcRange.Start.Line)
	}
	src := []byte(generated.Header)
	for _, piece := range generated.Pieces(u.run) {
		if src = append(src, piece.Text...); piece.Gap != cty.NilVal {
			folder.gaps[name] = append(folder.gaps[name], piece)
		}
	}
	u.Generated[name], folder.contents[name] = generated, src
	if strings.Contains(path.Base(name), ".tf") && folder.dropLines(name) {
		folder.partial = folder.partial || !isValuesFile(name)
		u.notef(contents.SrcRange, "Some of "+model.Printable(name)+" is unknown", "What that part declares is left out.")
	}
}

// dropLines blanks the gaps that begin a line, which stand for declarations and not for a value.
func (f *Folder) dropLines(name string) (dropped bool) {
	src := f.contents[name]
	for _, gap := range f.gaps[name] {
		lineStart := bytes.LastIndexByte(src[:gap.Start], '\n') + 1
		rest, _, _ := bytes.Cut(src[gap.Start+len(gap.Text):], []byte("\n"))
		if len(bytes.TrimSpace(src[lineStart:gap.Start]))+len(bytes.TrimSpace(rest)) == 0 {
			copy(src[gap.Start:], strings.Repeat(" ", len(gap.Text)))
			dropped = true
		}
	}
	return dropped
}

// isUnknown reports whether a generated file lacks some lines.
func (f *Folder) isUnknown(name string) bool {
	return slices.ContainsFunc(f.gaps[name], func(gap link.Piece) bool { return f.contents[name][gap.Start] == ' ' })
}

// blank makes unknown each literal that has a gap in it, and reports whether there was one.
func (f *Folder) blank(root expr.Expr) (blanked bool) {
	expr.Walk(root, func(e expr.Expr) bool {
		if literal, ok := e.(*hclsyntax.LiteralValueExpr); ok {
			for _, gap := range f.gaps[literal.SrcRange.Filename] {
				if gap.Overlaps(literal.SrcRange) {
					literal.Val, blanked = gap.Gap.WithSameMarks(literal.Val), true
				}
			}
		}
		return true
	})
	return blanked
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

var looksSecret = regexp.MustCompile(`(?i)(password|secret|token|(private|api|access)_key)s?$`)

// declareInputs stands in for a module that is not at hand. Only that could say what is sensitive, so names decide.
func (u *Unit) declareInputs() []byte {
	src := []byte("# The module is not at hand, so each input stands for a variable.\n")
	for _, name := range slices.Sorted(maps.Keys(u.inputKeys())) {
		if hclsyntax.ValidIdentifier(name) && !slices.Contains(reservedNames, name) {
			src = fmt.Appendf(src, "variable %q {\n  type      = any\n  sensitive = %t\n}\n", name, looksSecret.MatchString(name))
		}
	}
	return src
}

var reservedNames = []string{"source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals", "provider"}

// IsShared reports whether the file is only there for units to include.
func (u *Unit) IsShared(source Source) bool {
	src, _ := u.Files.Cached(FileName) // Open read it
	forIncluders := source.Written == "" && !source.Unknown || bytes.Contains(src, []byte("path_relative_"))
	return len(u.main.includes) == 0 && forIncluders && !HasModule(u.Files)
}
