package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/base/suggest"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/model"
)

// decoder compiles one declaration.
type decoder struct {
	*rawDecl
	*Reader
	module   *Module
	compiler expr.Compiler
	// run evaluates the module's constants.
	run *expr.Run
}

var kindOrder = map[model.BlockKind]int{model.BlockModule: 1, model.BlockVariable: 2, model.BlockLocal: 3, model.BlockOutput: 4}

// compile makes a module of a folder's parsed files, which it uses up.
func (r *Reader) compile(dir string, sources []files.Source, parsed []*syntax.File) *Module {
	module := &Module{Dir: dir, Providers: map[string]string{}, versions: map[string]string{}, byKey: map[string]*Decl{}}
	g := gatherer{module: module, byKey: map[string]*rawDecl{}}
	for _, override := range []bool{false, true} {
		for i, file := range parsed {
			if isOverride(sources[i].Name) == override {
				g.file(file, override)
			}
		}
	}
	slices.SortStableFunc(g.rawDecls, func(a, b *rawDecl) int { return kindOrder[a.Kind] - kindOrder[b.Kind] })
	run := expr.NewRun(r.Library)
	decoders := make([]decoder, len(g.rawDecls))
	for i, raw := range g.rawDecls {
		raw.Index, module.byKey[raw.Key] = i, raw.Decl
		module.Decls = append(module.Decls, raw.Decl)
		if raw.Kind != model.BlockOutput {
			module.FirstOutput = i + 1
		}
		compiler := expr.Compiler{SecretRanges: r.SecretRanges, Check: module.CheckRef, Library: r.Library}
		decoders[i] = decoder{rawDecl: raw, Reader: r, module: module, run: run, compiler: compiler}
		if raw.IsResource() && !raw.HasSyntaxError {
			decoders[i].resourceHeader()
		}
	}
	for i, decl := range module.Decls {
		decoders[i].decode()
		for _, diag := range decoders[i].compiler.Diags {
			if diag.Severity == hcl.DiagError {
				module.diags = module.diags.Append(diag)
			} else {
				decl.Remarks = decl.Remarks.Append(diag)
			}
		}
		module.UsesWorkspace = module.UsesWorkspace || slices.ContainsFunc(decl.refs(), func(ref *expr.Ref) bool {
			return ref.Kind == expr.RefBuiltin && strings.HasSuffix(ref.Name, ".workspace")
		})
	}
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
	default:
		d.resource()
	}
}

func (d *decoder) errorf(at hcl.Range, summary, detail string, args ...any) {
	d.compiler.Diags = d.compiler.Diags.Append(syntax.Errorf(at, summary, detail, args...))
}

// take removes an argument from the body. It gives nil if there is none.
func (d *decoder) take(name string) expr.Expr {
	attr := d.body.Attributes[name]
	if attr == nil {
		return nil
	}
	delete(d.body.Attributes, name)
	return attr.Expr
}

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

// inForce gives the expression that an override file left in force. It is for
// arguments that are read as syntax and never evaluated, such as a type.
func inForce(e expr.Expr) expr.Expr {
	if override, ok := e.(*expr.Override); ok {
		return override.Expression
	}
	return e
}

// literalText gives a constant primitive as text, or nothing.
func literalText(e hcl.Expression) string {
	value, diags := e.Value(nil)
	if diags.HasErrors() || !value.Type().IsPrimitiveType() || !value.IsKnown() || value.IsNull() || value.Type() == cty.Number {
		return ""
	}
	return expr.Text(value)
}

func (d *decoder) flag(name string, otherwise bool) bool {
	e := d.take(name)
	if e == nil {
		return otherwise
	}
	text := literalText(e)
	if text != "true" && text != "false" {
		d.errorf(e.Range(), "Unsuitable value type", "%s must be true or false.", name)
	}
	return text != "false"
}

func (d *decoder) output() {
	d.Sensitive, d.Ephemeral = d.flag("sensitive", false), d.flag("ephemeral", false)
	d.constraint()
	d.Expr = d.compiler.Compile(d.take("value"))
	if d.Expr == nil {
		d.errorf(d.Range, "Missing required argument", "An output needs a value.")
		d.HasSyntaxError = true
	}
	d.dependsOn()
	d.needs = d.takeRefs()
	d.conditions(d.body.Blocks)
	d.reportTypos("value", "type", "description", "sensitive", "ephemeral", "depends_on", "deprecated")
}

// reportTypos reports a misspelt argument. One that is like no known name may be
// from a newer Terraform, and is passed over.
func (d *decoder) reportTypos(known ...string) {
	for _, attr := range syntax.Attributes(d.body) {
		if meant := suggest.Typo(attr.Name, known); meant != "" && meant != attr.Name {
			d.errorf(attr.NameRange, "Unsupported argument", "There is no argument named %q here. Did you mean %s?", attr.Name, meant)
		}
	}
}

func (d *decoder) dependsOn() {
	if list, ok := inForce(d.take("depends_on")).(*hclsyntax.TupleConsExpr); ok {
		for _, item := range list.Exprs {
			if literal := literalText(item); literal != "" { // the quoted form of old versions
				item = syntax.JSONString{LiteralValueExpr: &hclsyntax.LiteralValueExpr{Val: cty.StringVal(literal), SrcRange: item.Range()}}
			}
			d.compiler.Compile(syntax.Bare(item))
		}
	}
}

func (d *decoder) conditions(blocks []*hclsyntax.Block) {
	for _, block := range blocks {
		if block.Type != "validation" && block.Type != "precondition" && block.Type != "postcondition" {
			continue
		}
		test, message := block.Body.Attributes["condition"], block.Body.Attributes["error_message"]
		if test == nil || message == nil {
			d.errorf(block.DefRange(), "Missing required argument", "A %s needs a condition and an error_message.", block.Type)
			continue
		}
		condition := &Condition{Kind: block.Type, Range: block.DefRange()}
		if block.Type == "postcondition" {
			condition.Self = d.compiler.Enter(expr.NewSelf())
		}
		condition.Test, condition.Message = d.compiler.Compile(test.Expr), d.compiler.Compile(message.Expr)
		if condition.Self != nil {
			d.compiler.Leave()
		}
		d.Conditions = append(d.Conditions, condition)
	}
	d.orderOnlyRefs = append(d.orderOnlyRefs, d.takeRefs()...)
}
