package trace

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/model"
)

// linkedAttribute ends the walk if a part of a data source is another root's to give, and reports whether it is.
func (c cursor) linkedAttribute(instance *eval.Instance, path address.Path, part cty.Value) bool {
	root, output := instance.LinkedAt(path)
	if root == nil || instance.Cell.ReadAtApply() || part.IsKnown() && instance.SuppliedBy(path).Kind != model.FromRoot {
		return false
	}
	source := unknownAttribute(instance, path)
	if part.IsKnown() && c.secretKeys && len(path) > 2 {
		source.Name = instance.Address + path[:2].String()
	}
	c.otherRoot(source, root, output, part)
	return true
}

// otherRoot ends the walk at a part of another root's outputs. Each question goes on from there in its own way.
func (c cursor) otherRoot(source Source, root *link.Root, output address.Path, part cty.Value) {
	if source.Note = root.Note(output); root.Evaluation != nil {
		source.Root, source.Output = root, output
	}
	switch {
	case !part.IsKnown():
		c.hole(source)
	case len(output.Parts()) > 1 || !isKeyOf(output[len(output.Parts()):]):
		source.Kind, source.Hole, source.Layer, source.Value = model.FromRoot, NoHole, model.NoLayer, part
		c.cite(source)
	}
}
