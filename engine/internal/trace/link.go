package trace

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/model"
)

func (c cursor) link(n Node, e *link.Link, path address.Path) {
	term, _ := e.Term(n.Scope) // a failure has ended the walk already
	if e.Name != "" {
		if !c.firstVisit(cellKey{term: term}, path) {
			return
		}
		c.via(TrailStep{Range: e.Range(), Text: c.pathText(e.Name, path)})
	} else if len(e.Args) != 1 || e.Args[0].Range() != e.Range() { // else it only adapts an argument
		c.via(TrailStep{Range: e.Range()})
	}
	c.linked = n
	if term.Val.IsKnown() || term.Name != "" || len(e.Args) == 0 {
		c.visit(c.Constant(term), path)
	}
	for i, arg := range e.Args {
		switch {
		case !term.Val.IsKnown() && term.Name == "":
			c.holesOf(n.With(arg))
		case i+1 != term.Argument && term.Parts == nil:
			c.selectedBy(n.With(arg))
		}
	}
}

func (c cursor) term(t *link.Term, path address.Path, part cty.Value) {
	if t.Layer != "" {
		c.layer = c.Result.Stack.IndexOfFile(t.Layer)
	}
	if t.Kind != "" {
		c.kind, c.name, c.note = t.Kind, t.Name, t.Note
	}
	if !path.Whole() {
		if at := t.Position(path[0].Text()); at >= 0 && isKeyOf(path[1:]) {
			c.origin(t.Parts[at].KeyRange, cty.StringVal(t.Parts[at].Key))
			return
		} else if at >= 0 {
			c.visit(c.Constant(t.Parts[at].Term), path[1:])
			return
		}
	}
	source := c.Constant(t.From)
	if call, ok := c.linked.Expr.(*link.Link); ok && t.Argument > 0 {
		source = c.linked.With(call.Args[t.Argument-1])
	}
	switch {
	case source.Expr == nil || t.Parts != nil && path.Whole():
		c.termEnd(t, path, part)
	case t.Change == link.Copied:
		c.visit(source, path.Under(t.Under...))
		if t.Replaced != nil {
			c.replaced(c.Constant(t.Replaced), path)
		}
	case t.Change == link.Encoded && c.document != nil:
		c.computed().visit(source, c.document.path)
	case t.Change == link.Decoded && part.IsKnown():
		inner := c.computed()
		inner.document = &document{funcs.JSON, path, part}
		inner.visit(source, nil)
	case !part.IsKnown() && c.Value(source).IsWhollyKnown():
		c.errorHole(t.SrcRange, "")
	default:
		c.via(TrailStep{Range: t.SrcRange, Note: t.Note})
		c.computed().visit(source, nil)
	}
}

// termEnd ends the walk at a term that has no source.
func (c cursor) termEnd(t *link.Term, path address.Path, part cty.Value) {
	switch {
	case t.Root != nil:
		c.linkedTerm(t, path, part)
	case part.IsKnown():
		c.cite(Source{Kind: c.kind, Range: t.SrcRange, Layer: c.layer, Name: c.name, Note: t.Note, Value: part})
	case t.Name == "":
		c.errorHole(t.SrcRange, "")
	case t.Kind == model.FromUnknown:
		c.hole(Source{Hole: DataSource, Range: t.SrcRange, Name: t.Name + assumablePath(path).String(), Note: t.Note})
	default:
		c.hole(Source{Hole: Unset, Range: t.SrcRange, Name: t.Name, Note: cmp.Or(t.Note, c.note)})
	}
}

// linkedTerm ends the walk at an output of a unit's dependency.
func (c cursor) linkedTerm(t *link.Term, path address.Path, part cty.Value) {
	source := Source{Hole: DataSource, Range: t.SrcRange, Name: t.Name}
	if !c.secretKeys {
		source.Name += assumablePath(path).String()
	}
	if t.Output != "" {
		path = path.Under(address.Name(t.Output, cty.EmptyObject))
	}
	c.otherRoot(source, t.Root, path, part)
}

// assumablePath keeps only the names that a path begins with, since an object can be assumed in part and a list cannot.
func assumablePath(path address.Path) address.Path {
	if names := slices.IndexFunc(path, func(s address.Step) bool { return s.Kind != address.Attr || s.Name == model.RestKey }); names >= 0 {
		return path[:names]
	}
	return path
}

// generated goes on from a place in a generated file to what put the text there, and reports whether it is one.
func (c cursor) generated(at hcl.Range, value cty.Value) bool {
	file, ok := c.Result.Generated[at.Filename]
	if !ok {
		return false
	}
	if c.madeSecret { // so that the generated text is masked too
		c.withoutSteps().cite(Source{Kind: c.kind, Range: at, Layer: c.layer, Value: value})
	}
	for _, piece := range c.pieces.get(at.Filename, func() []link.Piece { return file.Pieces(c.Run) }) {
		switch {
		case !piece.Overlaps(at):
		case piece.Written.Filename == "":
			c.via(TrailStep{Range: at, Note: "generated"})
			c.computed().visit(Node{piece.Expr, piece.Scope}, nil)
		case value.Type() == cty.NilType || value.IsKnown():
			src, _ := c.Run.Files.Cached(piece.Written.Filename) // it was read to be parsed
			if written, ok := piece.Locate(at, src); ok {
				c.cite(Source{Kind: c.kind, Range: written, Layer: c.layer, Name: c.name, Value: value})
			}
		}
	}
	return true
}
