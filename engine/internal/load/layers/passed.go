package layers

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/model"
)

// Passed is the variables of one layer that is no var-file.
type Passed struct {
	Kind      model.LayerKind
	Variables []model.Passed
}

// withPassed adds a layer, named after the file of its first variable, unless it sets none that the root declares.
func (r Reader) withPassed(stack Stack, passed Passed) Stack {
	layer := &Layer{Kind: passed.Kind}
	for _, variable := range passed.Variables {
		names := []string{variable.Name}
		if variable.Name == "" {
			names = r.Root.Names(model.BlockVariable)
		}
		for _, name := range names {
			decl := r.Root.Decl("var." + name)
			if decl == nil || variable.OnlyOverDefault && decl.Expr == nil {
				continue
			}
			setting := &Setting{Name: name, Range: r.Range(variable.At), SecretsAsUnknown: r.SecretRanges != nil}
			term := r.Term(variable, "var."+name)
			if variable.Unknown == "" && (variable.IsExpression || !decl.Constraint.TakesText()) {
				term, setting.Diags = r.parsed(term, name)
			}
			if passed.Kind == model.LayerUncertain { // no line sets it, so its place is where it is declared
				setting.Range = hcl.Range{Filename: decl.Range.Filename, Start: decl.Range.Start, End: decl.Range.Start}
				term.SrcRange, term.Note, layer.Name = setting.Range, variable.Unknown, string(model.LayerUncertain)
			}
			if setting.Expr, setting.Value = term, term.Val; layer.Name == "" {
				layer.Name = setting.Range.Filename
			}
			layer.Add(setting)
		}
	}
	if len(layer.Settings) == 0 {
		return stack
	}
	return stack.With(layer)
}

// Term gives a passed text whose origins are its parts, or an unknown of a name that says where it is passed.
func (r Reader) Term(passed model.Passed, name string) *link.Term {
	at := r.Range(passed.At)
	if passed.Unknown != "" {
		term := link.New(cty.DynamicVal, at)
		term.Kind, term.Name, term.Note = model.FromFile, name, fmt.Sprintf("%s (%s)", passed.Unknown, syntax.PlaceOf(at))
		return term
	}
	var parts []hclsyntax.Expression
	for _, part := range passed.Parts {
		parts = append(parts, &hclsyntax.LiteralValueExpr{Val: cty.StringVal(part.Text), SrcRange: r.Range(part.Span)})
	}
	var written expr.Expr = &hclsyntax.TemplateExpr{Parts: parts, SrcRange: at}
	switch len(parts) {
	case 0:
		written = &hclsyntax.LiteralValueExpr{Val: cty.StringVal(""), SrcRange: at}
	case 1:
		written = parts[0]
	}
	compiled, value, _ := expr.NewRun(r.Library).Constant(written, r.SecretRanges) // joining texts cannot fail
	return link.Of(compiled, value)
}

// parsed reads a text as Terraform does for a variable whose type is not a primitive one.
func (r Reader) parsed(text *link.Term, name string) (*link.Term, hcl.Diagnostics) {
	if !text.Val.IsKnown() || text.Val.IsMarked() { // a secret that a guest may not read
		return link.Of(text, cty.DynamicVal.WithSameMarks(text.Val)), nil
	}
	parsed, diags := syntax.ParseExpression([]byte(text.Val.AsString()), "<passed value>")
	_, value, more := expr.NewRun(r.Library).Constant(parsed, nil)
	if diags = append(diags, more...); diags.HasErrors() {
		return link.Of(text, cty.DynamicVal), hcl.Diagnostics{syntax.Errorf(text.SrcRange, diags[0].Summary,
			"Terraform parses this text as an expression, since the type of var.%s is not string.", name)}
	}
	return text.Changed(link.Decoded, value), nil
}

// Range spells a span from the root module, and reads its file so that it can be shown.
func (r Reader) Range(span model.Span) hcl.Range {
	if span.IsZero() {
		return hcl.Range{}
	}
	_, _ = r.Files.ReadFile("/" + span.File) // one that is gone shows no source
	return hcl.Range{
		Filename: r.Files.Name("/" + span.File),
		Start:    hcl.Pos{Line: span.Start.Line, Column: span.Start.Column, Byte: span.From},
		End:      hcl.Pos{Line: span.End.Line, Column: span.End.Column, Byte: span.To},
	}
}

// PassedAfter keeps the variables of a pipeline that go above so many var-files.
func PassedAfter(variables []model.Passed, files int) Passed {
	return Passed{model.LayerCI, slices.DeleteFunc(slices.Clone(variables), func(v model.Passed) bool { return v.After != files })}
}
