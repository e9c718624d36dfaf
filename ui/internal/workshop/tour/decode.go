package tour

import (
	"fmt"
	"io/fs"
	"math"
	"math/big"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// A decoder turns attributes into Go values and gathers the problems. Its
// methods take nil for an absent attribute. They read literals and evaluate
// nothing, so that no tour can make parsing expensive.
type decoder struct {
	src   []byte
	diags hcl.Diagnostics
}

func (d *decoder) errorf(at hcl.Range, summary, detail string, args ...any) {
	d.diags = append(d.diags, &hcl.Diagnostic{
		Severity: hcl.DiagError,
		Summary:  summary,
		Detail:   fmt.Sprintf(detail, args...),
		Subject:  &at,
	})
}

func (d *decoder) content(body hcl.Body, schema *hcl.BodySchema) (hcl.Attributes, hcl.Blocks) {
	content, diags := body.Content(schema)
	d.diags = append(d.diags, diags...)
	return content.Attributes, content.Blocks
}

func (d *decoder) wholeNumber(attr *hcl.Attribute) (int, bool) {
	if attr == nil {
		return 0, false
	}
	if lit, ok := attr.Expr.(*hclsyntax.LiteralValueExpr); ok && lit.Val.Type() == cty.Number {
		if n, accuracy := lit.Val.AsBigFloat().Int64(); accuracy == big.Exact && n <= math.MaxInt32 {
			return int(n), true
		}
	}
	d.errorf(attr.Expr.Range(), "Whole number required", "The %s must be a number such as 1.", attr.Name)
	return 0, false
}

func (d *decoder) text(attr *hcl.Attribute) (string, bool) {
	if attr == nil {
		return "", false
	}
	return d.literal(attr.Expr)
}

func (d *decoder) literal(expr hcl.Expression) (string, bool) {
	template, ok := expr.(*hclsyntax.TemplateExpr)
	if !ok {
		d.notLiteral(expr)
		return "", false
	}
	var text strings.Builder
	for _, part := range template.Parts {
		lit, ok := part.(*hclsyntax.LiteralValueExpr)
		if !ok || lit.Val.Type() != cty.String {
			d.notLiteral(part)
			return "", false
		}
		text.WriteString(lit.Val.AsString())
	}
	return text.String(), true
}

func (d *decoder) notLiteral(expr hcl.Expression) {
	d.errorf(expr.Range(), "Literal string required",
		"Write a quoted string or a heredoc. For a literal ${ or %%{, write $${ or %%%%{.")
}

// one reads an attribute's expression with read. It gives "" for an absent attribute.
func one(attr *hcl.Attribute, read func(hcl.Expression) string) string {
	if attr == nil {
		return ""
	}
	return read(attr.Expr)
}

// list reads each item of a list with read.
func (d *decoder) list(attr *hcl.Attribute, read func(hcl.Expression) string) []string {
	if attr == nil {
		return nil
	}
	items, diags := hcl.ExprList(attr.Expr)
	d.diags = append(d.diags, diags...)
	var values []string
	for _, item := range items {
		values = append(values, read(item))
	}
	return values
}

// source gives an expression as it is written.
func (d *decoder) source(expr hcl.Expression) string { return string(expr.Range().SliceBytes(d.src)) }

func (d *decoder) prose(attr *hcl.Attribute) string {
	if text, ok := d.text(attr); ok {
		return d.paragraph(text, attr.Expr.Range())
	}
	return ""
}

// code keeps a heredoc's lines as they are.
func (d *decoder) code(attr *hcl.Attribute) []string {
	text, ok := d.text(attr)
	if !ok {
		return nil
	}
	lines := strings.Split(strings.TrimRight(strings.ReplaceAll(unixLines(text), "\t", "  "), "\n"), "\n")
	if len(lines) > MaxCodeLines {
		d.errorf(attr.Expr.Range(), "Code too long", "This has %d lines, and the screen has room for %d.", len(lines), MaxCodeLines)
	}
	d.checkPrintable(strings.Join(lines, ""), attr.Expr.Range())
	return lines
}

// paragraph joins the lines of a heredoc, since the screen does the wrapping.
func (d *decoder) paragraph(text string, at hcl.Range) string {
	text = strings.Join(strings.Fields(text), " ")
	if n := utf8.RuneCountInString(text); n > MaxText {
		d.errorf(at, "Text too long", "This has %d characters, and the screen has room for %d.", n, MaxText)
	}
	d.checkPrintable(text, at)
	return text
}

// checkPrintable refuses text that would show nothing, or would drive the terminal.
func (d *decoder) checkPrintable(text string, at hcl.Range) bool {
	switch {
	case text == "":
		d.errorf(at, "Empty text", "This needs some text.")
	case strings.ContainsFunc(text, unicode.IsControl):
		d.errorf(at, "Control character in text", "This is shown on a terminal, so it must be plain text.")
	default:
		return true
	}
	return false
}

// name reads a literal that is used as it stands, spaces and all. It gives "" after an error.
func (d *decoder) name(expr hcl.Expression) string {
	if text, ok := d.literal(expr); ok && d.checkPrintable(text, expr.Range()) {
		return text
	}
	return ""
}

func (d *decoder) tab(attr *hcl.Attribute) view.Name {
	name, ok := d.text(attr)
	if !ok {
		return view.Instances
	}
	if !slices.Contains(view.Tabs, view.Name(name)) {
		d.errorf(attr.Expr.Range(), "Unknown view", "There is no view %q. The views are %q.", name, view.Tabs)
	}
	return view.Name(name)
}

// pathIn gives a reader of paths relative to dir. Tours are passed around and served
// to guests, so a path must not lead out of the module's folder on any system.
func (d *decoder) pathIn(dir string) func(hcl.Expression) string {
	return func(expr hcl.Expression) string {
		switch name := d.name(expr); {
		case name == "":
		case path.IsAbs(name) || strings.ContainsAny(name, `\:`) || !fs.ValidPath(path.Join(dir, name)):
			d.errorf(expr.Range(), "Invalid path",
				"%q must be a relative path, written with /, that stays within the module's folder.", name)
		default:
			return path.Clean(name)
		}
		return ""
	}
}
