package syntax

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
)

// After an error the parser skips or misreads what follows. So a broken file is
// cut wherever an unindented line starts something new, and each piece is
// parsed alone.

var (
	blockStart = lazy.Pattern(`^(?:resource|data|ephemeral|module|variable|output|locals|` +
		`terraform|provider|moved|import|removed|check)\b[^=]*\{`)
	assignmentStart = lazy.Pattern(`^\x{feff}?([\pL_][\pL\pN_-]*)\s*=`)
	heredocStart    = lazy.Pattern(`<<-?(\w+)\s*$`)
)

// Unknown stands for an expression that could not be read.
func Unknown(at hcl.Range) hclsyntax.Expression {
	return &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal, SrcRange: at}
}

// pieces cuts a file before each line that starts matches, outside heredocs and comments.
func pieces(src []byte, name string, starts *regexp.Regexp) []hcl.Range {
	found := []hcl.Range{{Filename: name, Start: hcl.InitialPos}}
	at := hcl.InitialPos
	var terminator []byte
	commented := false
	for line := range bytes.Lines(src) {
		trimmed := bytes.TrimSpace(line)
		switch {
		case terminator != nil:
			if bytes.Equal(trimmed, terminator) {
				terminator = nil
			}
		case commented || bytes.HasPrefix(trimmed, []byte("/*")):
			commented = !bytes.Contains(line, []byte("*/"))
		default:
			if at.Byte > 0 && starts.Match(line) {
				found = append(found, hcl.Range{Filename: name, Start: at})
			}
			if match := heredocStart().FindSubmatch(line); match != nil {
				terminator = match[1]
			}
		}
		found[len(found)-1].End = hcl.Pos{Line: at.Line, Column: len(line) + 1, Byte: at.Byte + len(line)}
		at = hcl.Pos{Line: at.Line + 1, Column: 1, Byte: at.Byte + len(line)}
	}
	return found
}

func salvageConfig(src []byte, name string, diags hcl.Diagnostics) *File {
	file := &File{Diags: diags}
	for _, piece := range pieces(src, name, blockStart()) {
		body, errs := parseBody(piece.SliceBytes(src), name, piece.Start)
		if !errs.HasErrors() {
			file.Blocks = append(file.Blocks, body.Blocks...)
			continue
		}
		file.Unparsed = append(file.Unparsed, piece)
		for _, block := range body.Blocks {
			if block.Body == nil {
				block.Body = &hclsyntax.Body{}
			}
			for attrName, attr := range block.Body.Attributes {
				if slices.ContainsFunc(errs, func(d *hcl.Diagnostic) bool {
					return d.Subject == nil || d.Subject.Start.Line <= attr.SrcRange.End.Line && d.Summary != "Unclosed configuration block"
				}) {
					delete(block.Body.Attributes, attrName)
				}
			}
			file.BrokenBlocks = append(file.BrokenBlocks, block)
		}
	}
	return file
}

func salvageValues(src []byte, name string) []*hclsyntax.Attribute {
	var attrs []*hclsyntax.Attribute
	for _, piece := range pieces(src, name, assignmentStart()) {
		text := piece.SliceBytes(src)
		body, errs := parseBody(text, name, piece.Start)
		if !errs.HasErrors() {
			attrs = append(attrs, Attributes(body)...)
		} else if match := assignmentStart().FindSubmatch(text); match != nil {
			value := piece
			value.Start.Byte += len(match[0])
			value.Start.Column += len(match[0])
			attrs = append(attrs, &hclsyntax.Attribute{Name: string(match[1]), Expr: Unknown(value), SrcRange: piece, NameRange: piece})
		}
	}
	return attrs
}
