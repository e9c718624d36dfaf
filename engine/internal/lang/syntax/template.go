package syntax

import (
	"bytes"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// linesPerPiece keeps HCL's joining of a template's lines, which is quadratic, to short stretches.
const linesPerPiece = 100

// parseLongTemplate gives what hclsyntax.ParseTemplate does. It parses a long template in pieces, and joins them.
func parseLongTemplate(src []byte, name string, start hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics) {
	cuts := templateCuts(src, name, start)
	if len(cuts) == 0 {
		return hclsyntax.ParseTemplate(src, name, start)
	}
	var whole *hclsyntax.TemplateExpr
	var texts []string // of the last part, which is text
	setText := func() {
		if len(texts) > 1 {
			whole.Parts[len(whole.Parts)-1].(*hclsyntax.LiteralValueExpr).Val = cty.StringVal(strings.Join(texts, ""))
		}
	}
	from := start
	for _, to := range append(cuts, hcl.Pos{Byte: start.Byte + len(src)}) {
		parsed, diags := hclsyntax.ParseTemplate(src[from.Byte-start.Byte:to.Byte-start.Byte], name, from)
		piece, ok := parsed.(*hclsyntax.TemplateExpr)
		if !ok || len(diags) > 0 {
			return hclsyntax.ParseTemplate(src, name, start)
		}
		if from = to; whole == nil {
			whole = &hclsyntax.TemplateExpr{SrcRange: piece.SrcRange}
		}
		whole.SrcRange.End = piece.SrcRange.End
		for _, part := range piece.Parts {
			literal, isText := part.(*hclsyntax.LiteralValueExpr)
			if isText = isText && literal.Val.Type() == cty.String; isText && len(texts) > 0 {
				whole.Parts[len(whole.Parts)-1].(*hclsyntax.LiteralValueExpr).SrcRange.End = literal.SrcRange.End
				texts = append(texts, literal.Val.AsString())
				continue
			}
			setText()
			if whole.Parts, texts = append(whole.Parts, part), nil; isText {
				texts = []string{literal.Val.AsString()}
			}
		}
	}
	setText()
	return whole, nil
}

// templateCuts gives starts of lines that lie in plain text, outside of any directive and out of reach of any ~.
func templateCuts(src []byte, name string, start hcl.Pos) (cuts []hcl.Pos) {
	if bytes.Count(src, []byte("\n")) < 5*linesPerPiece {
		return nil
	}
	tokens, _ := hclsyntax.LexTemplate(src, name, start) // parsing reports the same
	depth, run, last := 0, 0, start.Line
	for i, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenTemplateInterp:
			depth++
		case hclsyntax.TokenTemplateSeqEnd:
			depth--
		case hclsyntax.TokenTemplateControl:
			depth += 1 + map[string]int{"if": 1, "for": 1, "endif": -1, "endfor": -1}[string(tokens[i+1].Bytes)]
		}
		if run++; token.Type != hclsyntax.TokenStringLit {
			run = 0
		}
		if run < 4 || depth != 0 {
			continue
		}
		// The cut has two tokens of text on each side. At the start of a piece, a byte order mark would be dropped.
		first := tokens[i-1]
		if at := first.Range.Start; at.Column == 1 && at.Line >= last+linesPerPiece && !bytes.HasPrefix(first.Bytes, []byte("\ufeff")) {
			cuts, last = append(cuts, at), at.Line
		}
	}
	return cuts
}
