package syntax

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
)

// plainReader reads the tfvars that most files are: maps, lists, numbers
// and strings. HCL's parser would take half the time of a large run over
// them. It declines anything else, errors included, and HCL then reads the file.
type plainReader struct {
	src, name string
	// at is the next byte, and lineStart the first of its line.
	at, line, lineStart int
	depth               int

	numbers  map[string]cty.Value
	literals []hclsyntax.LiteralValueExpr
}

func readPlain(src []byte, name string) (attrs []*hclsyntax.Attribute, ok bool) {
	r := &plainReader{src: string(src), name: name, line: 1, numbers: map[string]cty.Value{}}
	seen := map[string]bool{}
	for r.skipLines(); r.at < len(r.src); r.skipLines() {
		start := r.pos()
		attr := &hclsyntax.Attribute{Name: r.word()}
		attr.NameRange = r.since(start)
		if attr.Name == "" || seen[attr.Name] || !r.assignment() {
			return nil, false
		}
		if attr.Expr = r.value(); attr.Expr == nil {
			return nil, false
		}
		attr.SrcRange = r.since(start)
		if !r.endOfLine() && r.at < len(r.src) {
			return nil, false
		}
		attrs, seen[attr.Name] = append(attrs, attr), true
	}
	return attrs, true
}

func (r *plainReader) pos() hcl.Pos {
	return hcl.Pos{Line: r.line, Column: r.at - r.lineStart + 1, Byte: r.at}
}

func (r *plainReader) since(start hcl.Pos) hcl.Range {
	return hcl.Range{Filename: r.name, Start: start, End: r.pos()}
}

// peek gives the byte some way ahead, or 0 past the end.
func (r *plainReader) peek(ahead int) byte {
	if r.at+ahead < len(r.src) {
		return r.src[r.at+ahead]
	}
	return 0
}

func (r *plainReader) take(c byte) bool {
	if r.peek(0) != c {
		return false
	}
	r.at++
	return true
}

func (r *plainReader) skipSpaces() {
	for r.take(' ') || r.take('\t') {
	}
}

// endOfLine passes spaces, a comment and a line break, and reports whether
// there was a break.
func (r *plainReader) endOfLine() bool {
	r.skipSpaces()
	if r.peek(0) == '#' || r.peek(0) == '/' && r.peek(1) == '/' {
		for r.at < len(r.src) && r.src[r.at] != '\n' {
			r.at++
		}
	}
	if r.peek(0) == '\r' && r.peek(1) == '\n' {
		r.at++
	}
	if !r.take('\n') {
		return false
	}
	r.line, r.lineStart = r.line+1, r.at
	return true
}

func (r *plainReader) skipLines() {
	for r.endOfLine() {
	}
}

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' }

func (r *plainReader) word() string {
	start := r.at
	for c := r.peek(0); isLetter(c) || r.at > start && (isDigit(c) || c == '-'); c = r.peek(0) {
		r.at++
	}
	return r.src[start:r.at]
}

func (r *plainReader) assignment() bool {
	r.skipSpaces()
	ok := r.take('=')
	r.skipSpaces()
	return ok
}

func (r *plainReader) literal(value cty.Value, start hcl.Pos) hclsyntax.Expression {
	if len(r.literals) == cap(r.literals) {
		r.literals = make([]hclsyntax.LiteralValueExpr, 0, min(2*cap(r.literals)+16, 4096))
	}
	r.literals = append(r.literals, hclsyntax.LiteralValueExpr{Val: value, SrcRange: r.since(start)})
	return &r.literals[len(r.literals)-1]
}

// value gives nil to decline, as do the readers of each kind of value.
func (r *plainReader) value() hclsyntax.Expression {
	start := r.pos()
	switch c := r.peek(0); {
	case c == '"':
		return r.text()
	case c == '<':
		return r.heredoc(start)
	case isDigit(c):
		return r.number()
	case c == '-' && isDigit(r.peek(1)):
		r.at++
		if number := r.number(); number != nil {
			sign := hcl.Range{Filename: r.name, Start: start, End: number.Range().Start}
			return &hclsyntax.UnaryOpExpr{Op: hclsyntax.OpNegate, Val: number, SrcRange: r.since(start), SymbolRange: sign}
		}
		return nil
	case (c == '[' || c == '{') && r.depth < limits.Nesting:
		r.depth++
		defer func() { r.depth-- }()
		r.at++
		if c == '[' {
			return r.tuple(start)
		}
		return r.object(start)
	}
	switch r.word() {
	case "true":
		return r.literal(cty.True, start)
	case "false":
		return r.literal(cty.False, start)
	case "null":
		return r.literal(cty.NullVal(cty.DynamicPseudoType), start)
	}
	return nil
}

func (r *plainReader) text() hclsyntax.Expression {
	start, simple, extraBytes := r.pos(), true, 0
	for r.at++; !r.take('"'); r.at++ {
		switch c := r.peek(0); {
		case c < ' ':
			return nil
		case (c == '$' || c == '%') && r.peek(1) == '{':
			simple = false
		case c == '\\':
			r.at++
			simple = simple && strings.IndexByte(`"\nrt`, r.peek(0)) >= 0
		case c > '~': // a letter of these scripts is one column by itself
			letter, size := utf8.DecodeRuneInString(r.src[r.at:])
			simple = simple && unicode.IsLetter(letter) && unicode.In(letter, unicode.Han, unicode.Latin, unicode.Cyrillic)
			r.at, extraBytes = r.at+size-1, extraBytes+size-1
		}
	}
	text, err := strconv.Unquote(r.src[start.Byte:r.at])
	if !simple || err != nil {
		return r.byHCL(start, r.at)
	}
	r.lineStart += extraBytes
	return r.literal(cty.StringVal(text), start)
}

func (r *plainReader) heredoc(start hcl.Pos) hclsyntax.Expression {
	opener, rest, _ := strings.Cut(r.src[r.at:], "\n")
	marker, end := strings.TrimSpace(strings.TrimLeft(opener, "<-")), r.at+len(opener)+1
	for line := range strings.Lines(rest) {
		end += len(line)
		if strings.TrimSpace(line) == marker && strings.HasPrefix(opener, "<<") {
			return r.byHCL(start, end)
		}
	}
	return nil
}

// byHCL leaves one string to HCL's parser, and goes on from where that stopped.
func (r *plainReader) byHCL(start hcl.Pos, end int) hclsyntax.Expression {
	parsed, diags := parseExpressionAt([]byte(r.src[start.Byte:end]), r.name, start)
	if _, isString := parsed.(*hclsyntax.TemplateExpr); !isString || diags.HasErrors() {
		return nil
	}
	stop := parsed.Range().End
	r.at, r.line, r.lineStart = stop.Byte, stop.Line, stop.Byte-stop.Column+1
	return parsed
}

func (r *plainReader) number() hclsyntax.Expression {
	start := r.pos()
	for isDigit(r.peek(0)) || r.peek(0) == '.' && isDigit(r.peek(1)) {
		r.at++
	}
	digits := r.src[start.Byte:r.at]
	number, ok := r.numbers[digits]
	if !ok {
		var err error
		if number, err = cty.ParseNumberVal(digits); err != nil {
			return nil
		}
		r.numbers[digits] = number
	}
	return r.literal(number, start)
}

func (r *plainReader) tuple(start hcl.Pos) hclsyntax.Expression {
	tuple := &hclsyntax.TupleConsExpr{OpenRange: r.since(start)}
	for r.skipLines(); !r.take(']'); r.skipLines() {
		element := r.value()
		r.skipLines()
		if element == nil || !r.take(',') && r.peek(0) != ']' {
			return nil
		}
		tuple.Exprs = append(tuple.Exprs, element)
	}
	tuple.SrcRange = r.since(start)
	return tuple
}

func (r *plainReader) object(start hcl.Pos) hclsyntax.Expression {
	object := &hclsyntax.ObjectConsExpr{OpenRange: r.since(start)}
	for r.skipLines(); !r.take('}'); r.skipLines() {
		item := hclsyntax.ObjectConsItem{KeyExpr: r.key()}
		if item.KeyExpr == nil || !r.assignment() {
			return nil
		}
		if item.ValueExpr = r.value(); item.ValueExpr == nil || !r.endOfLine() && !r.take(',') && r.peek(0) != '}' {
			return nil
		}
		object.Items = append(object.Items, item)
	}
	object.SrcRange = r.since(start)
	return object
}

func (r *plainReader) key() hclsyntax.Expression {
	if r.peek(0) == '"' {
		return r.text()
	}
	start := r.pos()
	if name := r.word(); name != "" && name != "for" {
		return r.literal(cty.StringVal(name), start)
	}
	return nil
}
