package redact

import (
	"math"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/load/source"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Written finds the secrets that show without evaluating: whatever is written
// for a sensitive variable or argument, or inside sensitive(), used or not.
func Written(cfg *config.Config, usage *Usage, stack layers.Stack, reader files.Reader) *Ranges {
	r := Union(&usage.text)
	if reader.HasPrivate() {
		r.isPrivate = reader.IsPrivate
	}
	for _, module := range cfg.Modules {
		for _, decl := range secretUsers(module) {
			r.declaration(decl)
		}
		for _, decl := range module.Decls {
			if decl.Kind == model.BlockModule {
				r.tokens(decl.SourceRange, reader)
			}
		}
		for _, at := range module.UnparsedRanges {
			r.unparsed(at, reader)
		}
	}
	for _, tree := range cfg.Trees[1:] {
		for _, argument := range tree.Call.Body.Arguments {
			if IsSecret(tree.Decl("var." + argument.Name)) {
				r.literals(argument.Expr)
			}
		}
	}
	for _, slot := range stack {
		r.unparsedLayer(slot.Layer, cfg.Root.Module, usage, reader)
	}
	return r.merge()
}

// TokensIn finds the credentials in a unit's files: in URLs, and in the provider blocks that they generate.
func TokensIn(reader files.Reader, names []string) *Ranges {
	r := &Ranges{}
	for _, name := range names {
		r.tokens(wholeFile(name), reader)
		r.generatedCredentials(name, reader)
	}
	return r.merge()
}

var (
	// generatedProvider runs from a provider block's header to the end of the heredoc that holds it.
	generatedProvider = lazy.Pattern(`(?ms)^\s*provider\s+".*?^\s*\w+\s*$`)
	plainArgument     = lazy.Pattern(`(\w+)[ \t]*=[ \t]*"((?:[^"\\$\n]|\\.|\$[^{"])+)`)
)

func (r *Ranges) generatedCredentials(name string, reader files.Reader) {
	src, _ := reader.Cached(name) // it was read to be parsed
	for _, block := range generatedProvider().FindAllIndex(src, -1) {
		text := src[block[0]:block[1]]
		for _, match := range plainArgument().FindAllSubmatchIndex(text, -1) {
			if secret.IsCredential(string(text[match[2]:match[3]])) {
				r.addBytes(name, block[0]+match[4], block[0]+match[5])
			}
		}
	}
}

// tokens adds the credentials in a module's source.
func (r *Ranges) tokens(at hcl.Range, reader files.Reader) {
	src, _ := reader.Cached(at.Filename) // it was read to be parsed
	for _, found := range source.Tokens(string(at.SliceBytes(src))) {
		r.addBytes(at.Filename, at.Start.Byte+found[0], at.Start.Byte+found[1])
	}
}

// IsSecret reports whether a declaration, which may be nil, makes its value one.
func IsSecret(decl *config.Decl) bool { return decl != nil && (decl.Sensitive || decl.Ephemeral) }

func isSecretArgument(a *expr.Argument) bool {
	return a.Schema != nil && (a.Schema.Sensitive || a.Schema.WriteOnly)
}

func isSecretCall(e *expr.Call) bool { return e.Traits.Has(funcs.MarksSensitive) }

// maySetSecret also holds for a variable whose declaration may be what did not parse.
func maySetSecret(root *config.Module, variable string) bool {
	decl := root.Decl("var." + variable)
	return IsSecret(decl) || decl == nil && root.HasSyntaxError
}

func (r *Ranges) declaration(decl *config.Decl) {
	switch {
	case decl.Expr == nil || !IsSecret(decl):
	case decl.Kind != model.BlockVariable:
		r.literals(decl.Expr)
	default:
		for e := decl.Expr; e != nil; e = replaced(e) {
			if literal, ok := expr.Unwrap(e).(*hclsyntax.LiteralValueExpr); !ok || !literal.Val.IsNull() {
				r.add(e.Range())
			}
		}
		for _, optional := range decl.Constraint.Tree.Optionals() {
			r.literals(optional.Default)
		}
	}
	for _, root := range decl.Expressions() {
		markingPoints(root, r.literals)
	}
}

func replaced(e expr.Expr) expr.Expr {
	if override, ok := e.(*expr.Override); ok {
		return override.Replaced
	}
	return nil
}

// markingPoints visits the expressions whose values sensitive() or a schema marks.
func markingPoints(root expr.Expr, visit func(expr.Expr)) {
	expr.Walk(root, func(e expr.Expr) bool {
		markingPointsIn(e, visit)
		return true
	})
}

// markingPointsIn is markingPoints for one node's own operands.
func markingPointsIn(e expr.Expr, visit func(expr.Expr)) {
	switch e := e.(type) {
	case *expr.Call:
		if isSecretCall(e) && len(e.Args) > 0 {
			visit(e.Args[0])
		}
	case *expr.Body:
		for _, argument := range e.Arguments {
			if isSecretArgument(argument) {
				visit(argument.Expr)
			}
		}
	}
}

// literals adds the text and numbers that are in the value of an expression, which may be nil.
func (r *Ranges) literals(e expr.Expr) {
	if earlier := replaced(e); earlier != nil {
		r.literals(earlier)
	}
	var parts []expr.Expr
	switch e := expr.Unwrap(e).(type) {
	case *hclsyntax.LiteralValueExpr:
		if plain, _ := e.Val.Unmark(); !plain.IsNull() && plain.Type() != cty.Bool && !plain.RawEquals(cty.StringVal("")) {
			r.add(e.SrcRange)
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			parts = append(parts, item.ValueExpr)
		}
	case *hclsyntax.TupleConsExpr, *hclsyntax.UnaryOpExpr, *expr.Template:
		parts = expr.Children(e)
	case *expr.Conditional:
		parts = []expr.Expr{e.TrueResult, e.FalseResult}
	case *expr.Call:
		switch f := e.Traits; {
		case f.Flow == funcs.PicksByKey: // only the default
			parts = e.Args[min(2, len(e.Args)):]
		case f.Flow == funcs.PicksByIndex, f.Flow == funcs.FileText, f.Flow == funcs.FileBytes:
		case f.Flow == funcs.Renders && f.Has(funcs.ReadsFile):
		default:
			parts = e.Operands()
		}
	}
	for _, part := range parts {
		r.literals(part)
	}
}

var (
	mentionsSecret = lazy.Pattern(`[sS]ensitive|ephemeral|password|secret|token|private_key`)
	quotedValue    = lazy.Pattern(`[=(:][ \t]*("[^\n]*|<<(?s:.*))`)
)

// unparsed covers a block that did not parse. What is sensitive in it cannot be
// told, so if it speaks of secrets at all, its strings are masked.
func (r *Ranges) unparsed(at hcl.Range, reader files.Reader) {
	src, _ := reader.Cached(at.Filename) // it was read to be parsed
	text := at.SliceBytes(src)
	if !mentionsSecret().Match(text) {
		return
	}
	for _, match := range quotedValue().FindAllSubmatchIndex(text, -1) {
		r.addBytes(at.Filename, at.Start.Byte+match[2], at.Start.Byte+match[3])
	}
}

// wholeFile is the range of all of a file.
func wholeFile(name string) hcl.Range {
	return hcl.Range{Filename: name, Start: hcl.InitialPos, End: hcl.Pos{Byte: math.MaxInt}}
}

func (r *Ranges) unparsedLayer(layer *layers.Layer, root *config.Module, usage *Usage, reader files.Reader) {
	if !layer.HasSyntaxError {
		return
	}
	// Where a secret's value did not parse, it could be anywhere after the variable's name.
	src, _ := reader.Cached(layer.Name) // nothing to mask if it was not read
	for _, decl := range root.Decls {
		if decl.Kind != model.BlockVariable || !IsSecret(decl) && !secret.IsName(decl.Name) && usage.Parts[decl] == nil {
			continue
		}
		name := regexp.MustCompile(`\b` + regexp.QuoteMeta(strings.ToValidUTF8(decl.Name, "")) + `\b"?\s*[=:]?`)
		for _, match := range name.FindAllIndex(src, -1) {
			setting := layer.Setting(decl.Name)
			if setting == nil || syntax.IsJSON(layer.Name) || !setting.Range.ContainsOffset(match[0]) {
				r.addBytes(layer.Name, match[1], math.MaxInt)
			}
		}
	}
}

// Reached finds the plain values that become secrets on their way, by tracing
// back from each point where a value is marked.
func Reached(t *trace.Tracer) *Ranges {
	r := &Ranges{}
	marks := map[*config.Decl]bool{}
	for _, module := range t.Result.Config.Modules {
		for _, decl := range secretUsers(module) {
			for _, root := range decl.Expressions() {
				markingPoints(root, func(expr.Expr) { marks[decl] = true })
			}
		}
	}
	overLimit := false
	for _, module := range t.Result.Modules {
		for i := range module.Cells {
			cell := &module.Cells[i]
			readsOutside := cell.ReadsFile || cell.Kind == model.BlockVariable && module.Instance == nil // Usage does not see what these read
			if marks[cell.Decl] || IsSecret(cell.Decl) || cell.Kind == model.BlockProvider || readsOutside {
				overLimit = t.Run.Limited(cell.Range, func() { r.cell(t, cell) }) != nil || overLimit
			}
		}
	}
	if overLimit { // a trace was cut short, so any setting may be the secret
		r = Union(r, Settings(t.Result.Stack, func(_ *layers.Layer, s *layers.Setting) cty.Value { return s.Value.Mark(model.Hidden) }))
	}
	for _, assumption := range SecretAssumptions(t.Result.Assumptions, t.Result) {
		r.add(assumption.Range)
	}
	return r.merge()
}

func (r *Ranges) cell(t *trace.Tracer, cell *eval.Cell) {
	if !cell.IsResource() && cell.Kind != model.BlockModule && cell.Kind != model.BlockProvider {
		r.marked(cell.Value, func(path address.Path, query trace.Query) *trace.Trail { return t.Cell(cell, path, query) })
	}
	for _, instance := range cell.Instances {
		r.marked(instance.Written, func(path address.Path, query trace.Query) *trace.Trail { return t.Written(instance, path, query) })
	}
}

func (r *Ranges) marked(value cty.Value, ask func(address.Path, trace.Query) *trace.Trail) {
	if !value.ContainsMarked() {
		return
	}
	address.Leaves(value, nil, func(path address.Path, leaf cty.Value) {
		if !leaf.IsMarked() {
			return
		}
		// What a resource shows of itself is no secret, whatever is made of it later.
		trail := ask(path, trace.Query{Overridden: true, Observe: func(v trace.Visit) bool { return v.Instance == nil }})
		for i, source := range append(trail.Origins, trail.Overridden...) {
			plain, _ := source.Value.Unmark()
			textOrNumber := (plain.Type() == cty.String || plain.Type() == cty.Number) && !plain.IsNull()
			// Of the origins of a suspected value, only one that has all of it is surely a secret.
			suspected := leaf.HasMark(model.Suspected) && (i >= len(trail.Origins) || strings.Contains(model.Reveal(plain).Content(), model.Reveal(leaf).Content()))
			if source.Hole == trace.NoHole && (source.Secret || suspected) && textOrNumber {
				r.add(source.Range)
			}
		}
	})
}
