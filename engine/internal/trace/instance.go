package trace

import (
	"cmp"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/model"
)

func (c cursor) block(cell *eval.Cell, path address.Path) {
	repeat := c.In(cell.Module, cell.Repeat)
	switch {
	case cell.State == model.Failed:
		c.errorHole(cell.Range, cell.Address())
	case cell.State == model.Waiting:
		c.via(TrailStep{Range: cell.Repeat.Range(), Note: string(cell.Repetition) + " is unknown"})
		c.holesOf(repeat)
	case cell.Loop == nil && len(cell.Instances) == 1:
		c.instance(cell.Instances[0], path)
	case path.Whole():
		c.via(TrailStep{Range: cell.Repeat.Range(), Note: string(cell.Repetition)})
		c.computed().visit(repeat, address.Path{shape})
	default:
		instance := cell.Instance(path[0])
		if instance != nil && !isKeyOf(path[1:]) {
			c.instance(instance, path[1:])
		} else if instance != nil && cell.Repetition == model.ForEach {
			c.element(repeat, cell.Loop, instance.Key, true, nil)
		}
	}
}

func (c cursor) instance(instance *eval.Instance, path address.Path) {
	cell := instance.Cell
	if instance.Child != nil {
		switch {
		case path.Whole() || isKeyOf(path[1:]):
			c.origin(cell.Range, cty.NilVal)
		case instance.Child.Cell("output."+path[0].Text()) == nil:
			c.errorHole(cell.Range, "")
		default:
			c.cell(instance.Child.Cell("output."+path[0].Text()), path[1:])
		}
		return
	}
	part, found := address.Follow(instance.Value(), path)
	if !found {
		part = cty.DynamicVal
	}
	if !c.observe(Visit{Cell: cell, Instance: instance, Path: path, Value: part}) {
		return
	}
	written, isWritten := address.Follow(instance.Written, path)
	isWritten = isWritten && cell.Kind != model.BlockModule && !instance.KeepsApplied(path) &&
		written.IsNull() == part.IsNull() && written.IsKnown() == part.IsKnown()
	formula, hasFormula := instance.FormulaAt(path, part)
	switch {
	case isWritten:
		c.rewrite(instance, path)
		c.visit(c.Body(instance), path)
	case !hasFormula && c.linkedAttribute(instance, path, part):
	case hasFormula:
		holes := c.holes
		c.visit(Node{formula.Expr, formula.Scope(instance, c.Run)}, path[1:])
		if !part.IsKnown() && c.holes == holes {
			c.hole(unknownAttribute(instance, path))
		}
	case !part.IsKnown():
		c.hole(unknownAttribute(instance, path))
	case len(path.Parts()) > 1 || !isKeyOf(path[len(path.Parts()):]):
		c.supplied(instance, path, part)
	}
}

// rewrite adds a step for a text that the provider plans otherwise than it is written.
func (c cursor) rewrite(instance *eval.Instance, path address.Path) {
	if len(instance.Cell.Rewrites) == 0 || !c.wantsSteps() {
		return
	}
	written, _ := address.Follow(instance.Written, path) // cty.NilVal if it is not there
	if planned, found := address.Follow(instance.Planned(), path); found && planned.Type() == cty.String && planned.IsKnown() && !planned.IsMarked() && !planned.RawEquals(written) {
		c.via(TrailStep{Range: instance.Cell.Range, Value: planned, Note: "as the provider rewrites it"})
	}
}

func (c cursor) supplied(instance *eval.Instance, path address.Path, value cty.Value) {
	origin, shown := instance.SuppliedBy(path), path
	if c.secretKeys && len(path) > 1 {
		shown = path[:1]
	}
	c.cite(Source{
		Kind: origin.Kind, Range: origin.Range, Layer: model.NoLayer, Name: cmp.Or(origin.Name, instance.Address+shown.String()),
		Note: origin.Note, Value: value, Instance: instance, Path: path,
	})
}

// derived goes on to the arguments that a provider would have made a part from.
func (c cursor) derived(e *eval.Derived, path address.Path, part cty.Value) {
	inputs := e.From(path)
	if len(inputs) == 0 && part.IsKnown() && !isKeyOf(path[len(path.Parts()):]) {
		c.cite(Source{Kind: model.FromDefault, Range: e.SrcRange, Layer: model.NoLayer, Note: "set by the provider", Value: part})
	}
	for _, input := range inputs {
		inner := c
		if !input.Copied {
			inner = c.oneOf(len(inputs))
		}
		if input.InJSON != nil {
			inner.document = &document{funcs.JSON, input.InJSON, part}
		}
		inner.visit(c.Body(input.Instance), input.Path)
	}
}

func unknownAttribute(instance *eval.Instance, path address.Path) Source {
	cell := instance.Cell
	path = path.Parts()
	if n := len(path); n > 0 && path[n-1].Name == model.RestKey {
		path = path[:n-1]
	}
	source := Source{Range: cell.Range, Name: instance.Address + path.String(), Instance: instance, Path: path}
	switch {
	case cell.Kind == model.BlockModule:
		source.Hole, source.Note = NotLoaded, "the module is not loaded"
	case instance.KnownAfterApply(path):
		source.Hole, source.Note = Computed, "known after apply"
	case instance.MayBeReplaced():
		source.Hole, source.Note = Unwritten, "it differs from the state, and may be replaced"
	case cell.Kind != model.BlockResource:
		source.Hole, source.Note = DataSource, "read while planning"
	default:
		source.Hole, source.Note = Unwritten, "left to the provider"
	}
	return source
}
