package widget

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// largestHighlighted bounds the lexer's memory. Larger files are shown plain.
const largestHighlighted = 512 << 10

// Code is a file with its syntax colours.
type Code struct {
	Name   string
	Lines  []string
	ranges [][]colourRange
}

// A colourRange colours the bytes of a line from start to end.
type colourRange struct {
	start, end int32
	style      draw.Style
}

// Highlight colours a file by its name: as HCL, as a template, or not at all.
func Highlight(name string, lines []string) *Code {
	code := &Code{Name: name, Lines: lines, ranges: make([][]colourRange, len(lines))}
	text := strings.Join(lines, "\n")
	if len(text) > largestHighlighted {
		return code
	}
	// The lexer does not recurse, and gives tokens for text that has errors.
	var tokens hclsyntax.Tokens
	literal := draw.String
	switch path.Ext(name) {
	case ".tf", ".tfvars", ".tofu", ".hcl", ".json", "":
		tokens, _ = hclsyntax.LexConfig([]byte(text), name, hcl.InitialPos)
	case ".yaml", ".yml":
	default:
		tokens, _ = hclsyntax.LexTemplate([]byte(text), name, hcl.InitialPos)
		literal = draw.Plain
	}
	line, lineStart := 0, 0
	for n, token := range tokens {
		style := tokenStyle(tokens, n, literal)
		for at, end := token.Range.Start.Byte, token.Range.End.Byte; style != draw.Plain && at < end && line < len(lines); {
			lineEnd := lineStart + len(lines[line])
			if at >= lineEnd {
				line, lineStart = line+1, lineEnd+1
				at = max(at, lineStart)
				continue
			}
			code.ranges[line] = append(code.ranges[line], colourRange{int32(at - lineStart), int32(min(end, lineEnd) - lineStart), style})
			at = min(end, lineEnd)
		}
	}
	return code
}

var keywords = []string{"for", "in", "if", "else", "endif", "endfor", "dynamic", "for_each", "count"}

func tokenStyle(tokens hclsyntax.Tokens, n int, literal draw.Style) draw.Style {
	switch token := tokens[n]; token.Type {
	case hclsyntax.TokenComment:
		return draw.Dim
	case hclsyntax.TokenNumberLit:
		return draw.Number
	case hclsyntax.TokenStringLit:
		return literal
	case hclsyntax.TokenQuotedLit, hclsyntax.TokenOQuote, hclsyntax.TokenCQuote, hclsyntax.TokenOHeredoc, hclsyntax.TokenCHeredoc:
		return draw.String
	case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl, hclsyntax.TokenTemplateSeqEnd:
		return draw.Keyword
	case hclsyntax.TokenIdent:
		// The last token is always the end of the file, so a name has a next.
		word, next := string(token.Bytes), tokens[n+1].Type
		switch {
		case n > 0 && tokens[n-1].Type == hclsyntax.TokenDot:
		case word == "true" || word == "false" || word == "null":
			return draw.Number
		case slices.Contains(keywords, word) && next != hclsyntax.TokenDot,
			token.Range.Start.Column == 1 && (next == hclsyntax.TokenOQuote || next == hclsyntax.TokenOBrace):
			return draw.Keyword
		case next == hclsyntax.TokenOParen:
			return draw.Function
		}
	}
	return draw.Plain
}

// Line draws line n, counted from 0, and emphasises what lies within a place.
func (c *Code) Line(n int, emphasised model.Place) draw.Line {
	text := c.Lines[n]
	from, to := emphasisedBytes(text, n+1, emphasised)
	var line draw.Line
	at := 0
	// advance adds the text up to end, split where the emphasis begins and ends.
	advance := func(end int, style draw.Style) {
		a, b := min(max(from, at), end), min(max(to, at), end)
		line = append(line, draw.Text(style, text[at:a]).Add(style|draw.Emphasis, text[a:b]).Add(style, text[b:end])...)
		at = end
	}
	for _, r := range c.ranges[n] {
		advance(int(r.start), draw.Plain)
		advance(int(r.end), r.style)
	}
	advance(len(text), draw.Plain)
	return line
}

// emphasisedBytes gives the part of a line that lies within a place, without its indent.
func emphasisedBytes(text string, line int, emphasised model.Place) (from, to int) {
	if line < emphasised.Start.Line || line > emphasised.End.Line {
		return 0, 0
	}
	from, to = len(text)-len(strings.TrimLeft(text, " \t")), len(text)
	if line == emphasised.Start.Line {
		from = draw.ColumnOffset(text, emphasised.Start.Column)
	}
	if line == emphasised.End.Line {
		to = draw.ColumnOffset(text, emphasised.End.Column)
	}
	return from, max(from, to)
}
