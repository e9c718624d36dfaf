package syntax

import (
	"bytes"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/model/safehcl"
)

// linesPerPiece keeps HCL's joining of a template's lines, which is quadratic, to short stretches.
const linesPerPiece = 100

// ParseTemplate reads a bare template. It parses a long one in pieces, and joins them.
func ParseTemplate(src []byte, name string, start hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics) {
	var pieces []*hclsyntax.TemplateExpr
	rest, from, lines := src, start, linesPerPiece
	for {
		text := firstPiece(rest, lines)
		parsed, diags := parseWholeTemplate(text, name, from)
		piece, ok := parsed.(*hclsyntax.TemplateExpr)
		switch ok = ok && len(diags) == 0; {
		case len(text) == len(src):
			return parsed, diags
		case !ok && len(text) == len(rest):
			return parseWholeTemplate(src, name, start)
		case !ok: // it may end inside a directive
			lines *= 4
		case len(text) == len(rest):
			return joinPieces(append(pieces, piece)), nil
		default:
			pieces, rest, lines = append(pieces, piece), rest[len(text):], linesPerPiece
			from = hcl.Pos{Line: from.Line + bytes.Count(text, []byte("\n")), Column: 1, Byte: from.Byte + len(text)}
		}
	}
}

func parseWholeTemplate(src []byte, name string, start hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics) {
	if diags := safehcl.CheckTemplate(src, name); diags != nil {
		return Unknown(*diags[0].Subject), diags
	}
	return hclsyntax.ParseTemplate(src, name, start)
}

// firstPiece gives at least so many lines, or all. It ends between two whole lines that have no ~, which
// trims across a line's end, and not before a byte order mark, which the start of a piece would drop.
func firstPiece(src []byte, lines int) []byte {
	end, trims := 0, false
	for line := range bytes.Lines(src) {
		trimmed := trims
		trims = bytes.ContainsRune(line, '~')
		if lines <= 0 && !trimmed && !trims && bytes.HasSuffix(line, []byte("\n")) && !bytes.HasPrefix(line, []byte("\ufeff")) {
			break
		}
		end, lines = end+len(line), lines-1
	}
	return src[:end]
}

// joinPieces makes one part of the text that ends a piece and the text that starts the next.
func joinPieces(pieces []*hclsyntax.TemplateExpr) *hclsyntax.TemplateExpr {
	whole := &hclsyntax.TemplateExpr{SrcRange: hcl.RangeBetween(pieces[0].SrcRange, pieces[len(pieces)-1].SrcRange)}
	var last *hclsyntax.LiteralValueExpr // the last part, if it is text
	var text strings.Builder
	endText := func() {
		if last != nil {
			last.Val, last = cty.StringVal(text.String()), nil
			text.Reset()
		}
	}
	for _, piece := range pieces {
		for _, part := range piece.Parts {
			literal, ok := part.(*hclsyntax.LiteralValueExpr)
			if !ok || literal.Val.Type() != cty.String {
				endText()
				whole.Parts = append(whole.Parts, part)
				continue
			}
			if last == nil {
				whole.Parts, last = append(whole.Parts, part), literal
			}
			last.SrcRange.End = literal.SrcRange.End
			text.WriteString(literal.Val.AsString())
		}
	}
	endText()
	return whole
}
