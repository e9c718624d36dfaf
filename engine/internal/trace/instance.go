package trace

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/model"
)

func (c cursor) block(cell *eval.Cell, path address.Path) {
	repeat := c.In(cell.Module, cell.Repeat)
	switch {
	case cell.State == model.Failed:
		c.hole(Source{Hole: LeftByError, Range: cell.Range, Name: cell.Address(), Note: "an error leaves it unknown"})
	case cell.State == model.Waiting:
		c.waiting(cell)
	case cell.Loop == nil && len(cell.Instances) == 1:
		c.instance(cell.Instances[0], path)
	case path.Whole():
		c.via(Step{Range: cell.Repeat.Range(), Note: string(cell.Repetition)})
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

// waiting traces what a block's repetition waits for.
func (c cursor) waiting(cell *eval.Cell) {
	c.via(Step{Range: cell.Repeat.Range(), Note: string(cell.Repetition) + " is unknown"})
	c.holesOf(c.In(cell.Module, cell.Repeat))
}

func (c cursor) instance(instance *eval.Instance, path address.Path) {
	cell := instance.Cell
	if instance.Child != nil {
		switch {
		case path.Whole() || isKeyOf(path[1:]):
			c.origin(cell.Range, cty.NilVal)
		case instance.Child.Cell("output."+path[0].Text()) == nil:
			c.spoiled(cell.Range)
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
	isWritten = isWritten && cell.IsResource() && written.IsNull() == part.IsNull() && written.IsKnown() == part.IsKnown()
	switch {
	case isWritten:
		c.visit(c.Body(instance), path)
	case !part.IsKnown():
		c.hole(unknownAttribute(instance, path))
	case len(path.Parts()) > 1 || !isKeyOf(path[len(path.Parts()):]):
		c.supplied(instance, path, part)
	}
}

func (c cursor) supplied(instance *eval.Instance, path address.Path, value cty.Value) {
	source := Source{Kind: model.FromState, Layer: model.NoLayer, Name: c.attributeName(instance, path), Note: "from state", Value: value, Instance: instance, Path: path}
	for _, match := range instance.Assumptions() {
		if overlaps(match.Path, path.Parts()) {
			source.Kind, source.Range, source.Name, source.Note = model.FromAssumed, match.Range, match.Address, "assumed"
			c.cite(source)
			return
		}
	}
	if _, stored := c.Result.State[instance.Address]; !stored { // terraform_data's own null
		source.Kind, source.Range, source.Note = model.FromDefault, instance.Cell.Range, "not set"
	}
	c.cite(source)
}

func (c cursor) attributeName(instance *eval.Instance, path address.Path) string {
	if c.secretKeys && len(path) > 1 {
		path = path[:1]
	}
	return instance.Address + path.String()
}

func overlaps(a, b address.Path) bool {
	for i := range min(len(a), len(b)) {
		if a[i].Text() != b[i].Text() {
			return false
		}
	}
	return true
}

func unknownAttribute(instance *eval.Instance, path address.Path) Source {
	cell := instance.Cell
	path = path.Parts()
	if n := len(path); n > 0 && path[n-1].Name == expr.OpenMarker {
		path = path[:n-1]
	}
	source := Source{Range: cell.Range, Name: instance.Address + path.String(), Instance: instance, Path: path}
	switch {
	case cell.Kind == model.BlockModule:
		source.Hole, source.Note = NotLoaded, "the module is not loaded"
	case cell.Kind != model.BlockResource:
		source.Hole, source.Note = DataSource, "read while planning"
	case computedOnly(cell.Decl, path):
		source.Hole, source.Note = Computed, "known after apply"
	default:
		source.Hole, source.Note = Unwritten, "left to the provider"
	}
	return source
}

// computedOnly picks the attributes that a plan for a new resource never knows.
// Providers work out some computed ones while planning, such as tags_all, but
// never an id.
func computedOnly(decl *config.Decl, path address.Path) bool {
	if len(path) == 0 {
		return false
	}
	name := path[0].Text()
	if decl.Type == "terraform_data" || name == "id" {
		return true
	}
	if decl.Layout.Schema == nil {
		return false
	}
	attr := decl.Layout.Schema.Attributes[name]
	return attr != nil && attr.Computed && !attr.Optional && attr.Type.IsPrimitiveType()
}
