// Package syntax turns files into hclsyntax trees, whether they are written in
// HCL or in JSON, and salvages what it can from a file with a syntax error.
package syntax

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/model/safehcl"
)

// File is a parsed configuration file.
type File struct {
	Blocks []*hclsyntax.Block
	// BrokenBlocks holds the blocks with a syntax error in them. Only their headers,
	// and the arguments that end before the error, can be trusted.
	BrokenBlocks []*hclsyntax.Block
	// Unparsed are the stretches that hold them.
	Unparsed []hcl.Range
	Diags    hcl.Diagnostics
}

// ParseConfig reads a .tf or .tofu file, or its JSON form.
func ParseConfig(src []byte, name string) *File {
	if diags := checkText(src, name); diags != nil {
		return &File{Diags: diags}
	}
	if IsJSON(name) {
		return parseJSONConfig(src, name)
	}
	if diags := safehcl.Check(src, name); diags != nil {
		return &File{Diags: diags}
	}
	body, diags := parseBody(src, name, hcl.InitialPos)
	if diags.HasErrors() {
		return salvageConfig(src, name, withCause(src, diags))
	}
	for _, attr := range Attributes(body) {
		diags = diags.Append(Errorf(attr.NameRange, "Unsupported argument",
			"An argument named %q does not belong at the top of a file.", attr.Name))
	}
	return &File{Blocks: body.Blocks, Diags: diags}
}

// ParseValues reads a tfvars file, or its JSON form. An assignment with a
// syntax error is kept, with an unknown value.
func ParseValues(src []byte, name string) ([]*hclsyntax.Attribute, hcl.Diagnostics) {
	if diags := checkText(src, name); diags != nil {
		return nil, diags
	}
	if IsJSON(name) {
		return parseJSONValues(src, name)
	}
	if utf8.Valid(src) {
		if attrs, ok := readPlain(src, name); ok {
			return attrs, nil
		}
	}
	if diags := safehcl.Check(src, name); diags != nil {
		return nil, diags
	}
	body, diags := parseBody(src, name, hcl.InitialPos)
	if diags.HasErrors() {
		return salvageValues(src, name), withCause(src, diags)
	}
	for _, block := range body.Blocks {
		if block.Type == "variable" && len(block.Labels) == 1 {
			diags = diags.Append(Errorf(block.TypeRange, "Variable declaration in .tfvars file",
				"Variables are declared in .tf files. To set this one here, write %s = <value>.", block.Labels[0]))
			continue
		}
		diags = diags.Append(Errorf(block.TypeRange, fmt.Sprintf("Unexpected %q block", block.Type),
			"A tfvars file holds only assignments. Is an = missing after %s?", block.Type))
	}
	return Attributes(body), diags
}

// ParseExpression reads one expression.
func ParseExpression(src []byte, name string) (hclsyntax.Expression, hcl.Diagnostics) {
	return parseExpressionAt(src, name, hcl.InitialPos)
}

func parseExpressionAt(src []byte, name string, start hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics) {
	if diags := safehcl.Check(src, name); diags != nil {
		return Unknown(*diags[0].Subject), diags
	}
	parsed, diags := hclsyntax.ParseExpression(src, name, start)
	if diags.HasErrors() {
		return Unknown(parsed.Range()), diags
	}
	return parsed, nil
}

// IsJSON reports whether a file of this name is written in JSON.
func IsJSON(name string) bool { return strings.HasSuffix(name, ".json") }

// ParseWhole reads HCL that starts at a position, and salvages nothing: after an error it gives nil.
func ParseWhole(src []byte, name string, start hcl.Pos) (*hclsyntax.Body, hcl.Diagnostics) {
	if diags := safehcl.Check(src, name); diags != nil {
		return nil, diags
	}
	body, diags := parseBody(src, name, start)
	if diags.HasErrors() {
		return nil, diags
	}
	return body, nil
}

func parseBody(src []byte, name string, start hcl.Pos) (*hclsyntax.Body, hcl.Diagnostics) {
	file, diags := hclsyntax.ParseConfig(src, name, start)
	return file.Body.(*hclsyntax.Body), diags
}

// checkText names the cause where the parser would give an error for each byte.
func checkText(src []byte, name string) hcl.Diagnostics {
	start := StartOf(name)
	const summary = "Invalid character encoding"
	switch {
	case bytes.HasPrefix(src, []byte("\xff\xfe")), bytes.HasPrefix(src, []byte("\xfe\xff")):
		return hcl.Diagnostics{Errorf(start, summary,
			"This file is saved as UTF-16. Terraform reads only UTF-8: save it again in that encoding.")}
	case bytes.IndexByte(src, 0) >= 0 && !utf8.Valid(src), bytes.Count(src, []byte{0}) > len(src)/4:
		return hcl.Diagnostics{Errorf(start, summary,
			"This file is binary, or UTF-16 with no byte order mark. Terraform reads only UTF-8 text.")}
	case IsJSON(name) && len(bytes.TrimSpace(src)) == 0:
		return hcl.Diagnostics{Errorf(start, "Missing value", "This file is empty, and a JSON file must hold at least {}.")}
	case IsJSON(name) && bytes.HasPrefix(src, []byte("\xef\xbb\xbf")):
		const detail = "This file begins with a byte order mark, which Terraform refuses in JSON. Save it as UTF-8 without one."
		return hcl.Diagnostics{Errorf(start, "Invalid start of value", detail), Errorf(start, "Root value must be object", detail)}
	}
	return nil
}

// withCause keeps only the first error of a file that is wrong as a whole, and says why.
func withCause(src []byte, diags hcl.Diagnostics) hcl.Diagnostics {
	switch {
	case bytes.Contains(src, []byte("\r")) && !bytes.Contains(src, []byte("\n")):
		diags[0].Detail = "This file's lines end in a bare carriage return, which Terraform refuses. Save it with LF or CRLF line endings."
	case json.Valid(src):
		diags[0].Detail = "This file holds JSON, which Terraform reads only from a name that ends in .json, in lower case."
	default:
		return diags
	}
	return diags[:1]
}

// Attributes lists a body's arguments in the order written.
func Attributes(body *hclsyntax.Body) []*hclsyntax.Attribute {
	attrs := slices.AppendSeq(make([]*hclsyntax.Attribute, 0, len(body.Attributes)), maps.Values(body.Attributes))
	slices.SortFunc(attrs, func(a, b *hclsyntax.Attribute) int {
		return cmp.Or(a.NameRange.Start.Byte-b.NameRange.Start.Byte, strings.Compare(a.Name, b.Name))
	})
	return attrs
}

// Errorf makes an error diagnostic.
func Errorf(at hcl.Range, summary, detail string, args ...any) *hcl.Diagnostic {
	return &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(detail, args...), Subject: &at}
}

// Notef makes a diagnostic that does not fail a plan.
func Notef(at hcl.Range, summary, detail string, args ...any) *hcl.Diagnostic {
	note := Errorf(at, summary, detail, args...)
	note.Severity = hcl.DiagWarning
	return note
}

// StartOf is the range of an error about a file as a whole.
func StartOf(name string) hcl.Range {
	return hcl.Range{Filename: name, Start: hcl.InitialPos, End: hcl.InitialPos}
}

// PlaceOf gives a range as a place. Text that is in no file has a name in angle
// brackets, and is nowhere.
func PlaceOf(r hcl.Range) model.Place {
	if r.Filename == "" || r.Filename[0] == '<' {
		return model.Place{}
	}
	return model.Place{
		File:  r.Filename,
		Start: model.Position{Line: r.Start.Line, Column: r.Start.Column},
		End:   model.Position{Line: r.End.Line, Column: r.End.Column},
	}
}
