package widget

import (
	"path"
	"slices"
	"sort"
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
	// columns holds the byte offset of every columnStride-th column of each long line.
	columns map[int][]int
}

// columnStride bounds the text that is read to find a column, since a whole tfvars file may be one line.
const columnStride = 256

// offset gives the byte at which a column of line n starts.
func (c *Code) offset(n, column int) int {
	start := 0
	if marks := c.columns[n]; marks != nil && column > 0 {
		mark := min((column-1)/columnStride, len(marks)-1)
		start, column = marks[mark], column-mark*columnStride
	}
	return start + draw.ColumnOffset(c.Lines[n][start:], column)
}

func indexColumns(lines []string) map[int][]int {
	columns := map[int][]int{}
	for n, line := range lines {
		for at := 0; at < len(line) && len(line) > columnStride; at += draw.ColumnOffset(line[at:], columnStride+1) {
			columns[n] = append(columns[n], at)
		}
	}
	return columns
}

// A colourRange colours the bytes of a line from start to end.
type colourRange struct {
	start, end int32
	style      draw.Style
}

// Highlight colours a file by its name: as HCL, as a template, or not at all.
func Highlight(name string, lines []string) *Code {
	code := &Code{Name: name, Lines: lines, ranges: make([][]colourRange, len(lines)), columns: indexColumns(lines)}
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
	return c.Part(n, emphasised, 0, len(c.Lines[n]))
}

// Part is Line for some columns, after those that are skipped. Its cost does not grow with the line.
func (c *Code) Part(n int, emphasised model.Place, skipped, columns int) draw.Line {
	at := c.offset(n, skipped+1)
	text := c.Lines[n][:max(c.offset(n, skipped+columns+1), at)]
	from, to := c.emphasisedBytes(n, emphasised)
	var line draw.Line
	// advance adds the text up to end, split where the emphasis begins and ends.
	advance := func(end int, style draw.Style) {
		end = min(max(end, at), len(text))
		a, b := min(max(from, at), end), min(max(to, at), end)
		line = append(line, draw.Text(style, text[at:a]).Add(style|draw.Emphasis, text[a:b]).Add(style, text[b:end])...)
		at = end
	}
	first := sort.Search(len(c.ranges[n]), func(i int) bool { return int(c.ranges[n][i].end) > at })
	for _, r := range c.ranges[n][first:] {
		if at == len(text) {
			break
		}
		advance(int(r.start), draw.Plain)
		advance(int(r.end), r.style)
	}
	advance(len(text), draw.Plain)
	return line
}

// emphasisedBytes gives the part of a line that lies within a place, without its indent.
func (c *Code) emphasisedBytes(n int, emphasised model.Place) (from, to int) {
	text, line := c.Lines[n], n+1
	if line < emphasised.Start.Line || line > emphasised.End.Line {
		return 0, 0
	}
	from, to = len(text)-len(strings.TrimLeft(text, " \t")), len(text)
	if line == emphasised.Start.Line {
		from = c.offset(n, emphasised.Start.Column)
	}
	if line == emphasised.End.Line {
		to = c.offset(n, emphasised.End.Column)
	}
	return from, max(from, to)
}
