package link

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/load/datafile"
)

// Generated is a file whose text is a header and then the value of an expression.
type Generated struct {
	Header   string
	Contents *Term
}

// gap stands for what is unknown or secret in a generated file. As digits, it parses
// as a value, and within a string or a name.
const gap = "000000"

// Piece is a stretch of a generated file, and the expression that gave it.
type Piece struct {
	Expr  expr.Expr
	Scope expr.Scope
	Text  string
	// Start is its offset in the file.
	Start int
	// Written is where the text stands as it is. It is empty for text that is computed.
	Written hcl.Range
	// Gap is the unknown that Text stands for, or cty.NilVal.
	Gap cty.Value
}

// Overlaps reports whether the piece has a part in a range of its file.
func (p Piece) Overlaps(at hcl.Range) bool {
	return p.Start < at.End.Byte && at.Start.Byte < p.Start+len(p.Text)
}

// Locate gives where a range of the file is in src, the text that the piece is written in.
// It gives false if the piece adds only quotes to the range.
func (p Piece) Locate(at hcl.Range, src []byte) (hcl.Range, bool) {
	from, to := max(at.Start.Byte-p.Start, 0), min(at.End.Byte-p.Start, len(p.Text))
	wanted := p.Text[from:to]
	if to-from < at.End.Byte-at.Start.Byte && strings.Trim(wanted, `"`) == "" {
		return at, false
	}
	if p.Written.Start.Line == p.Written.End.Line {
		return p.Written, true
	}
	start := p.Written.Start
	for range strings.Count(p.Text[:from], "\n") {
		start = hcl.Pos{Line: start.Line + 1, Column: 1, Byte: start.Byte + bytes.IndexByte(src[min(start.Byte, len(src)):], '\n') + 1}
	}
	rest, _, _ := strings.Cut(string(src[min(start.Byte, len(src)):]), "\n")
	wanted, _, _ = strings.Cut(wanted, "\n")
	before, _, found := strings.Cut(rest, wanted)
	if !found { // it is written with escapes
		before, wanted = "", rest
	}
	after := func(text string) hcl.Pos {
		return hcl.Pos{Line: start.Line, Column: start.Column + utf8.RuneCountInString(text), Byte: start.Byte + len(text)}
	}
	return hcl.Range{Filename: p.Written.Filename, Start: after(before), End: after(before + wanted)}, true
}

// Pieces gives the file's text after its header, in order. It is called inside Run.Do.
func (g Generated) Pieces(run *expr.Run) []Piece {
	all, offset := pieces(g.Contents, run.Scope(nil)), len(g.Header)
	for i := range all {
		all[i].Start, offset = offset, offset+len(all[i].Text)
	}
	return all
}

func pieces(whole expr.Expr, scope expr.Scope) (all []Piece) {
	value, _ := whole.Value(scope) // its errors are reported with the whole
	piece := Piece{Expr: whole, Scope: scope, Text: gap, Gap: cty.DynamicVal.WithSameMarks(value)}
	if !value.IsMarked() && ctyval.IsScalar(value) {
		piece.Text, piece.Gap = expr.Text(value), cty.NilVal
	}
	switch e := written(whole).(type) {
	case *hclsyntax.LiteralValueExpr:
		if piece.Gap == cty.NilVal {
			piece.Written = e.SrcRange
		}
	case *expr.Template:
		for _, part := range e.Parts {
			all = append(all, pieces(part, scope)...)
		}
		return all
	case *expr.Call:
		if e.Traits.Flow == funcs.Renders {
			if rendering := e.Rendering(scope); rendering != nil && rendering.Body != nil {
				return pieces(rendering.Body, rendering.Scope)
			}
		}
		if e.Traits.Flow == funcs.FileText && piece.Gap == cty.NilVal {
			name, _ := e.Args[0].Value(scope) // the call succeeded
			piece.Written = datafile.WholeFile([]byte(piece.Text), expr.FrameOf(scope).Run.Files.Name(expr.Text(name)))
		}
	}
	return []Piece{piece}
}
