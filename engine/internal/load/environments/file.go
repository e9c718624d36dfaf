// Package environments reads and writes tfpeel.hcl, in which a team declares its environments.
package environments

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/base/suggest"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/model"
)

// FileName is the name of the file.
const FileName = "tfpeel.hcl"

// File is a parsed tfpeel.hcl. Its folders and files are paths in the file system.
type File struct {
	Path    string
	Modules map[string]string
	Ignore  []string
	// Diags are the mistakes met so far.
	Diags hcl.Diagnostics

	src    []byte
	blocks []*hclsyntax.Block
}

func arguments(names ...string) (schema []hcl.AttributeSchema) {
	for _, name := range names {
		schema = append(schema, hcl.AttributeSchema{Name: name})
	}
	return schema
}

// Parse reads the file at a path, which messages call by name. It takes the codes that ignore may list.
func Parse(src []byte, filePath, name string, codes []string) *File {
	f := &File{Path: filePath, Modules: map[string]string{}, src: src}
	body, diags := syntax.ParseWhole(src, name, hcl.InitialPos)
	if body == nil {
		f.Diags = diags[:1]
		// ParseConfig names the cause where it is the encoding or the line endings.
		if worded := syntax.ParseConfig(src, name).Diags; len(worded) > 0 && worded[0].Summary != "Unsupported argument" {
			f.Diags = worded[:1]
		}
		return f
	}
	// The format comes first, since a later one may have other arguments.
	format := body.Attributes["format"]
	if format == nil {
		f.fail(syntax.StartOf(name), "Missing format", "The file must say format = 1, and its lines must end in LF or CRLF, not a bare carriage return.")
		return f
	}
	if value, _ := evaluate(format.Expr, nil); !value.RawEquals(cty.NumberIntVal(1)) {
		f.fail(format.Expr.Range(), "Unsupported format", "This tfpeel reads format = 1. A later format needs a later tfpeel.")
		return f
	}
	f.conforms(body, &hcl.BodySchema{Attributes: arguments("format", "ignore"), Blocks: []hcl.BlockHeaderSchema{
		{Type: "environment", LabelNames: []string{"name"}}, {Type: "module", LabelNames: []string{"source"}},
	}})
	f.Ignore = f.texts(body, "ignore", nil)
	for _, code := range f.Ignore {
		if !slices.Contains(codes, code) {
			f.fail(body.Attributes["ignore"].Range(), "Unknown code", "No finding has the code %q.%s", code, suggest.Question(code, codes))
		}
	}
	environment := &hcl.BodySchema{Attributes: arguments("roots", "var_files", "vars", "workspace", "assume_files")}
	module := &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "dir", Required: true}}}
	for _, block := range body.Blocks {
		switch {
		case len(block.Labels) != 1:
		case block.Labels[0] == "":
			f.fail(block.LabelRanges[0], "Empty label", "This %s block needs a label that is not empty.", block.Type)
		case block.Type == "environment" && f.conforms(block.Body, environment):
			f.blocks = append(f.blocks, block)
		case block.Type == "module" && f.Modules[block.Labels[0]] != "":
			f.fail(block.DefRange(), "Duplicate module", "An earlier block gives this source a folder.")
		case block.Type == "module" && f.conforms(block.Body, module):
			f.Modules[block.Labels[0]] = f.resolve(f.text(block.Body.Attributes["dir"].Expr, nil))
		}
	}
	return f
}

func (f *File) fail(at hcl.Range, summary, detail string, args ...any) {
	f.Diags = f.Diags.Append(syntax.Errorf(at, summary, detail, args...))
}

// Mistakes gives one line for each mistake, in order, although many roots may have met it.
func (f *File) Mistakes() error {
	diags := slices.Clone(f.Diags)
	slices.SortStableFunc(diags, func(a, b *hcl.Diagnostic) int { return a.Subject.Start.Byte - b.Subject.Start.Byte })
	var lines []string
	for _, d := range diags {
		if line := fmt.Sprintf("%s: %s. %s", syntax.PlaceOf(*d.Subject), d.Summary, d.Detail); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return errors.New(strings.Join(lines, "\n"))
}

func (f *File) conforms(body hcl.Body, schema *hcl.BodySchema) bool {
	_, diags := body.Content(schema)
	f.Diags = f.Diags.Extend(diags)
	return !diags.HasErrors()
}

// evaluate works within the evaluator's limits. It rewrites e, which therefore serves only once.
func evaluate(e hcl.Expression, scope *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	var diags hcl.Diagnostics
	compiler := expr.Compiler{Mode: expr.Constant, Foreign: func(e expr.Expr) expr.Expr {
		if ref, ok := e.(*expr.Ref); ok {
			value, more := ref.Traversal.TraverseAbs(scope)
			diags = diags.Extend(more)
			return &hclsyntax.LiteralValueExpr{Val: value, SrcRange: e.Range()}
		}
		diags = diags.Append(syntax.Errorf(e.Range(), "Function calls not allowed", "Functions may not be called here."))
		return syntax.Unknown(e.Range())
	}}
	compiled := compiler.Compile(e.(expr.Expr))
	if diags = diags.Extend(compiler.Diags); diags.HasErrors() {
		return cty.DynamicVal, diags
	}
	return expr.NewRun(&expr.Library{}).Evaluate(nil, compiled)
}

// reparsed gives a copy of a block to evaluate, in a file of a name.
func (f *File) reparsed(block *hclsyntax.Block, name string) *hclsyntax.Block {
	body, _ := syntax.ParseWhole(block.Range().SliceBytes(f.src), name, block.Range().Start) // it has parsed before
	return body.Blocks[0]
}

func (f *File) text(e hcl.Expression, scope *hcl.EvalContext) string {
	value, diags := evaluate(e, scope)
	if f.Diags = f.Diags.Extend(diags); diags.HasErrors() {
		return ""
	}
	if value.Type() != cty.String || !value.IsKnown() || value.IsNull() || value.AsString() == "" {
		f.fail(e.Range(), "Text required", "This must be text in quotes, and not empty.")
		return ""
	}
	return value.AsString()
}

func (f *File) texts(body *hclsyntax.Body, name string, scope *hcl.EvalContext) (texts []string) {
	attribute := body.Attributes[name]
	if attribute == nil {
		return nil
	}
	items, diags := hcl.ExprList(attribute.Expr)
	if diags.HasErrors() {
		f.fail(attribute.Expr.Range(), "List required", `Write a list, as in %s = ["a", "b"].`, name)
	}
	for _, item := range items {
		if text := f.text(item, scope); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func (f *File) resolve(name string) string {
	if !path.IsAbs(name) {
		name = path.Join("/", path.Dir(f.Path), name)
	}
	return cmp.Or(path.Clean(name)[1:], ".")
}

func (f *File) scope(root string) *hcl.EvalContext {
	about := map[string]cty.Value{"name": cty.StringVal(path.Base(root)), "path": cty.StringVal(files.Relative(path.Dir(f.Path), root))}
	return &hcl.EvalContext{Variables: map[string]cty.Value{"root": cty.ObjectVal(about)}}
}

// roots picks those of some folders that a block names.
func (f *File) roots(block *hclsyntax.Block, folders []string) (roots []string) {
	dir, patterns, at := path.Dir(f.Path), []string{"."}, block.DefRange()
	if attribute := block.Body.Attributes["roots"]; attribute != nil {
		patterns, at = f.texts(block.Body, "roots", nil), attribute.Range()
	}
	for _, pattern := range patterns {
		pattern = path.Clean(pattern)
		if !filepath.IsLocal(pattern) {
			f.fail(at, "Root outside the folder", "%q is not at or below this file's folder, so the file would not be found from it.", pattern)
			continue
		}
		if _, found := slices.BinarySearch(folders, f.resolve(pattern)); found {
			roots = append(roots, f.resolve(pattern))
			continue
		}
		before := len(roots)
		for _, folder := range folders {
			name := files.Relative(dir, folder)
			if matched, _ := doublestar.Match(pattern, name); matched && name != "." && filepath.IsLocal(name) {
				roots = append(roots, folder)
			}
		}
		if len(roots) == before {
			f.fail(at, "No such root", "roots has %q, and no folder of that name holds a module or a Terragrunt unit.", pattern)
		}
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}

// Environments gives what the file declares, given the folders that hold modules, in order. Where
// two blocks of one name have a root, the one that has no other root wins.
func (f *File) Environments(folders []string) (all []model.Environment) {
	type key struct{ root, name string }
	type claim struct {
		block *hclsyntax.Block
		alone bool
	}
	claims := map[key]claim{}
	var order []key
	for _, block := range f.blocks {
		roots := f.roots(f.reparsed(block, block.TypeRange.Filename), folders)
		for _, root := range roots {
			k, next := key{root, block.Labels[0]}, claim{block, len(roots) == 1}
			switch earlier, taken := claims[k]; {
			case !taken:
				claims[k], order = next, append(order, k)
			case earlier.alone == next.alone:
				f.fail(block.DefRange(), "Duplicate environment", "Line %d declares %q for the same root.", earlier.block.TypeRange.Start.Line, k.name)
			case next.alone:
				claims[k] = next
			}
		}
	}
	for _, k := range order {
		mistakes := len(f.Diags)
		if environment := f.environment(claims[k].block, k.root); len(f.Diags) == mistakes {
			all = append(all, environment)
		}
	}
	return all
}

func (f *File) environment(block *hclsyntax.Block, root string) model.Environment {
	scope, block := f.scope(root), f.reparsed(block, block.TypeRange.Filename)
	e := model.Environment{Name: block.Labels[0], Root: root, File: f.Path, Line: block.TypeRange.Start.Line}
	for _, name := range f.texts(block.Body, "var_files", scope) {
		e.VarFiles = append(e.VarFiles, f.resolve(name))
	}
	for _, name := range f.texts(block.Body, "assume_files", scope) {
		e.AssumeFiles = append(e.AssumeFiles, f.resolve(name))
	}
	if workspace := block.Body.Attributes["workspace"]; workspace != nil {
		e.Workspace = f.text(workspace.Expr, scope)
	}
	for _, variable := range f.vars(block, root) {
		_, diags := evaluate(variable.Expr, nil)
		e.Vars, f.Diags = append(e.Vars, variable.Name), f.Diags.Extend(diags)
	}
	return e
}

// vars gives the items of a block's vars as a var-file's assignments. One that reads root is replaced by its value.
func (f *File) vars(block *hclsyntax.Block, root string) (vars []*hclsyntax.Attribute) {
	attribute := block.Body.Attributes["vars"]
	if attribute == nil {
		return nil
	}
	object, ok := attribute.Expr.(*hclsyntax.ObjectConsExpr)
	if !ok {
		f.fail(attribute.Expr.Range(), "Map required", `Write a map, as in vars = { env = "prod" }.`)
		return nil
	}
	isSet := map[string]bool{}
	for _, item := range object.Items {
		variable := &hclsyntax.Attribute{
			Name: f.text(item.KeyExpr, nil), Expr: item.ValueExpr,
			NameRange: item.KeyExpr.Range(), SrcRange: hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range()),
		}
		if isSet[variable.Name] {
			f.fail(variable.NameRange, "Duplicate variable", "vars sets %q twice.", variable.Name)
		}
		if isSet[variable.Name] = true; len(item.ValueExpr.Variables()) > 0 {
			value, diags := evaluate(item.ValueExpr, f.scope(root))
			variable.Expr, f.Diags = &hclsyntax.LiteralValueExpr{Val: value, SrcRange: item.ValueExpr.Range()}, f.Diags.Extend(diags)
		}
		vars = append(vars, variable)
	}
	return vars
}

// blockOf finds an environment's block, which may have moved since: it is the one of that name that is nearest to its line.
func (f *File) blockOf(e model.Environment) (found *hclsyntax.Block) {
	if at, ok := slices.BinarySearchFunc(f.blocks, e.Line, func(b *hclsyntax.Block, line int) int { return b.TypeRange.Start.Line - line }); ok && f.declares(f.blocks[at], e) {
		return f.blocks[at]
	}
	for _, block := range f.blocks {
		if (found == nil || distance(block, e.Line) < distance(found, e.Line)) && f.declares(block, e) {
			found = block
		}
	}
	return found
}

func (f *File) declares(block *hclsyntax.Block, e model.Environment) bool {
	probe := File{Path: f.Path} // other roots' patterns are no mistake here
	return block.Labels[0] == e.Name && len(probe.roots(f.reparsed(block, ""), []string{e.Root})) > 0
}

func distance(block *hclsyntax.Block, line int) int {
	return max(block.TypeRange.Start.Line-line, line-block.TypeRange.Start.Line)
}

// Vars gives the assignments that the file makes for an environment, and its mistakes, as in a file
// of a name. It leaves f as it is, so that many roots can share one.
func (f *File) Vars(e model.Environment, name string) (vars []*hclsyntax.Attribute, _ hcl.Diagnostics) {
	own := File{Path: f.Path}
	for _, d := range f.Diags {
		at := *d.Subject
		at.Filename = name
		own.fail(at, d.Summary, "%s", d.Detail)
	}
	if block := f.blockOf(e); block != nil {
		vars = own.vars(f.reparsed(block, name), e.Root)
	}
	return vars, own.Diags
}
