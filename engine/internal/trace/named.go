package trace

import (
	"cmp"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/model"
)

func (c cursor) reference(n Node, ref *expr.Ref, path address.Path) {
	if len(ref.Rest) > 0 {
		path = path.Under(address.FromTraversal(ref.Rest)...)
	}
	switch ref.Kind {
	case expr.RefLoop:
		c.loopVariable(n, ref, path)
	case expr.RefTemplate:
		frame := expr.FrameOf(n.Scope)
		c.via(TrailStep{Range: ref.SrcRange, Text: c.pathText(ref.Name, path)})
		vars := c.Arguments(Node{frame.Caller, frame.CallerScope}, frame.Caller)[1]
		c.argument(vars, path.Under(address.Step{Kind: address.Attr, Name: ref.Name}))
	case expr.RefBuiltin:
		switch at := c.Result.WorkspaceAt; {
		case !strings.HasSuffix(ref.Name, ".workspace"):
			c.origin(ref.SrcRange, c.Unmarked(n))
		case c.Result.Workspace == model.UnknownWorkspace:
			c.hole(Source{Hole: Unset, Range: cmp.Or(at, ref.SrcRange), Name: ref.Name, Note: c.Result.WorkspaceNote})
		default:
			c.cite(Source{Kind: model.FromWorkspace, Range: at, Layer: model.NoLayer, Name: ref.Name, Note: "the workspace", Value: c.Value(n)})
		}
	default:
		module := n.Module()
		decl := module.Target(ref)
		if decl == nil {
			c.errorHole(ref.SrcRange, "")
			return
		}
		cell := &module.Cells[decl.Index]
		if whole, _ := cell.Referenced(); whole.IsMarked() && !path.Whole() {
			c.secretKeys = true
		}
		if c.wantsSteps() {
			c.via(TrailStep{Range: ref.SrcRange, Text: c.pathText(ref.Name, path), Address: c.linkAddress(cell, path)})
		}
		c.cell(cell, path)
	}
}

// linkAddress gives the address that a reader can go on to.
func (c cursor) linkAddress(cell *eval.Cell, path address.Path) string {
	for i, step := range path {
		if c.secretKeys || step.Kind == address.Member {
			return cell.Address() + path[:i].String()
		}
	}
	return cell.Address() + path.String()
}

// cell traces a part of what a reference to a declaration gives.
func (c cursor) cell(cell *eval.Cell, path address.Path) {
	whole, _ := cell.Referenced()
	c.eachLeaf(sequenceKey{cell: cell}, whole, path, func(c cursor, path address.Path, part cty.Value) {
		if !c.firstVisit(cellKey{cell: cell}, path) || !c.observe(Visit{Cell: cell, Path: path, Value: part}) {
			return
		}
		c.literalOrigin = literalOrigin{kind: model.FromFile, layer: model.NoLayer}
		if cell.Sensitive || cell.Ephemeral {
			c = c.passMarking(cell.Given, path)
		}
		switch {
		case cell.HasSyntaxError || c.Result.Config.InCycle(cell.Module.Tree, cell.Decl):
			c.errorHole(cell.Range, cell.Address())
		case cell.Kind == model.BlockVariable:
			c.inputVariable(cell, path)
		case cell.Kind == model.BlockLocal || cell.Kind == model.BlockOutput:
			c.definition(cell, path)
		default:
			c.block(cell, path)
		}
	})
}

func (c cursor) definition(cell *eval.Cell, path address.Path) {
	n, value := c.In(cell.Module, cell.Expr), cell.Value
	if cell.Kind == model.BlockOutput {
		value = cell.Given
	}
	switch {
	case cell.HasEvalError && !cell.Value.IsKnown(): // evaluating it again might pass a limit again
		c.errorHole(cell.Expr.Range(), cell.Address())
	case c.Run.SecretsAsUnknown:
		c.throughType(n, cell.Constraint.Tree, path)
	default:
		c.throughType(c.remember(n, value), cell.Constraint.Tree, path)
	}
}
