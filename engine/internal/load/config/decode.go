package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/model"
)

// reporter adds to the diagnostics of a module, or of the whole configuration.
type reporter struct{ to *hcl.Diagnostics }

func (r reporter) report(diags ...*hcl.Diagnostic) { *r.to = append(*r.to, diags...) }

func (r reporter) errorf(at hcl.Range, summary, detail string, args ...any) {
	r.report(syntax.Errorf(at, summary, detail, args...))
}

func (r reporter) notef(at hcl.Range, summary, detail string, args ...any) {
	r.report(syntax.Notef(at, summary, detail, args...))
}

// decoder compiles one declaration.
type decoder struct {
	*rawDecl
	*Reader
	reporter
	module   *Module
	compiler expr.Compiler
	// run evaluates the module's constants.
	run *expr.Run
}

var kindOrder = map[model.BlockKind]int{
	model.BlockModule: 1, model.BlockProvider: 2, model.BlockVariable: 3, model.BlockLocal: 4, model.BlockOutput: 5,
}

// compile makes a module of a folder's parsed files, which it uses up.
func (r *Reader) compile(dir string, sources []files.Source, parsed []*syntax.File) *Module {
	module := &Module{
		Dir: dir, Providers: map[string]string{}, versions: map[string]string{}, byKey: map[string]*Decl{},
		namespaces: map[string]string{}, hosts: map[string]string{},
	}
	diags := reporter{&module.diags}
	g := gatherer{reporter: diags, module: module, byKey: map[string]*rawDecl{}, firstSetting: map[string]*hclsyntax.Block{}, tofu: r.Library.Tofu}
	for _, override := range []bool{false, true} {
		for i, file := range parsed {
			if isOverride(sources[i].Name) == override {
				g.file(file, override)
			}
		}
	}
	slices.SortStableFunc(g.rawDecls, func(a, b *rawDecl) int { return kindOrder[a.Kind] - kindOrder[b.Kind] })
	module.actions = actionKeys(g.statements)
	run := expr.NewRun(r.Library)
	compiler := expr.Compiler{SecretRanges: r.SecretRanges, Check: module.CheckRef, Library: r.Library, WantsNewer: g.wantsNewer}
	decoders := make([]decoder, len(g.rawDecls))
	for i, raw := range g.rawDecls {
		raw.Index, module.byKey[raw.Key] = i, raw.Decl
		module.Decls = append(module.Decls, raw.Decl)
		if raw.Kind != model.BlockOutput {
			module.FirstOutput = i + 1
		}
		decoders[i] = decoder{rawDecl: raw, Reader: r, reporter: diags, module: module, run: run, compiler: compiler}
		if raw.IsResource() && !raw.HasSyntaxError {
			decoders[i].resourceHeader()
		}
	}
	for i, decl := range module.Decls {
		decoders[i].decode()
		decl.ReadsFile = decoders[i].compiler.ReadsFile
		for _, ref := range decl.refs() {
			if target := module.Target(ref); target != nil {
				ref.Declared, ref.Name = target.Index, target.Key // strings with the same bytes in memory compare at once
			}
		}
		for _, diag := range decoders[i].compiler.Diags {
			if diag.Severity == hcl.DiagError || expr.KindOf(diag) == expr.UnknownFunction {
				diags.report(diag)
			} else {
				decl.Remarks = decl.Remarks.Append(diag)
			}
		}
		module.UsesWorkspace = module.UsesWorkspace || slices.ContainsFunc(decl.refs(), func(ref *expr.Ref) bool {
			return ref.Kind == expr.RefBuiltin && strings.HasSuffix(ref.Name, ".workspace")
		})
	}
	for _, block := range g.statements {
		raw := &rawDecl{Decl: &Decl{Range: block.DefRange()}, body: block.Body}
		d := decoder{rawDecl: raw, Reader: r, reporter: diags, module: module, compiler: compiler}
		statementDecoders[block.Type](&d)
		d.report(d.compiler.Diags...)
	}
	for _, decl := range module.Decls {
		module.indexRefs(decl)
	}
	module.markIndexedSets()
	checkMoves(module.Moves, diags)
	return module
}

func (d *Decl) refs() []*expr.Ref {
	refs := slices.Concat(d.needs, d.orderOnlyRefs)
	for _, name := range slices.Sorted(maps.Keys(d.inputs)) {
		refs = append(refs, d.inputs[name]...)
	}
	return refs
}

func (d *decoder) decode() {
	d.Constraint.Type = cty.DynamicPseudoType
	if d.HasSyntaxError {
		d.Sensitive = d.flag("sensitive", d.Kind == model.BlockVariable) // the syntax error may have hidden sensitive = true
		return
	}
	switch d.Kind {
	case model.BlockVariable:
		d.variable()
	case model.BlockLocal:
		d.Expr = d.compiler.Compile(d.take("value"))
		d.needs = d.takeRefs()
	case model.BlockOutput:
		d.output()
	case model.BlockModule:
		d.call()
	case model.BlockProvider:
		d.provider()
	default:
		d.resource()
	}
}

func (d *decoder) take(name string) expr.Expr { return take(d.body, name) }

// takeBlocks removes the nested blocks of some types from the body.
func (d *decoder) takeBlocks(types ...string) (taken []*hclsyntax.Block) {
	d.body.Blocks = slices.DeleteFunc(d.body.Blocks, func(block *hclsyntax.Block) bool {
		if slices.Contains(types, block.Type) {
			taken = append(taken, block)
		}
		return slices.Contains(types, block.Type)
	})
	return taken
}

func (d *decoder) takeRefs() []*expr.Ref {
	refs := d.compiler.Refs
	d.compiler.Refs = nil
	return refs
}

func (d *decoder) flag(name string, otherwise bool) bool { return d.boolean(d.body, name, otherwise) }

func (d *decoder) output() {
	d.Sensitive, d.Ephemeral = d.flag("sensitive", false), d.flag("ephemeral", false)
	d.Deprecated = literalText(d.take("deprecated"))
	d.constraint()
	d.Expr = d.compiler.Compile(d.take("value"))
	if d.Expr == nil {
		d.errorf(d.Range, "Missing required argument", "An output needs a value.")
		d.HasSyntaxError = true
	}
	d.dependsOn()
	d.needs = d.takeRefs()
	for _, block := range d.takeBlocks("postcondition") {
		d.errorf(block.TypeRange, "Postconditions are not allowed", "An output can have only preconditions.")
	}
	d.conditions(d.body.Blocks, "precondition")
	d.checkNames(d.body, []string{"value", "type", "description", "sensitive", "ephemeral", "depends_on", "deprecated"}, "precondition")
}
