package trace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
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
			c.undeclared(module, ref, path)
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

// undeclared ends at what is assumed of a resource or a call that the module lacks.
func (c cursor) undeclared(module *eval.Module, ref *expr.Ref, path address.Path) {
	whole, used := c.Result.AssumedUndeclared(module.Module, ref)
	part, found := address.Follow(whole, path)
	if len(used) == 0 || !found || !part.IsKnown() {
		c.errorHole(ref.SrcRange, "")
		return
	}
	name := ref.Name + path.Parts().String()
	a := used[max(slices.IndexFunc(used, func(a *supplied.Assumption) bool { return model.Overlap(a.Address, name) }), 0)]
	c.cite(Source{Kind: model.FromAssumed, Range: a.Range, Layer: model.NoLayer, Name: a.Address, Note: "assumed", Value: part})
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
