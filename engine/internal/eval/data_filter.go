package eval

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/model"
)

// isFilter picks an argument that only selects what a data source reads, and that the result then replaces:
// after tags = { Tier = "private" }, tags holds all that the subnet has. With no schema attr is nil.
func (i *Instance) isFilter(name string, attr *schema.Attribute) bool {
	return i.Cell.Kind == model.BlockData && (attr != nil && attr.Computed || slices.Contains([]string{"tags", "labels", "annotations"}, name))
}

// withoutFilters gives a data block, or its nested blocks, with each filter cut down to what it says of the result.
// Where there is a stored result it is null, which leaves it to that.
func (i *Instance) withoutFilters(written cty.Value, shape *blockShape, isStored bool) cty.Value {
	if address.IsLeaf(written) {
		return written
	}
	return open.MapParts(written, func(name string, _ int, part cty.Value) cty.Value {
		if shape.nesting != schema.Single {
			return i.withoutFilters(part, shape.element(), isStored)
		}
		var attr *schema.Attribute
		if shape.schema != nil {
			attr = shape.schema.Attributes[name]
		}
		switch group, bodies := groupOf(shape.bodies, name); {
		case group != nil:
			return i.withoutFilters(part, &blockShape{bodies, group.Schema, group.Nesting}, isStored)
		case !i.isFilter(name, attr) || !ctyval.HasValue(part) || ctyval.IsScalar(part) && !hasWildcard(part):
			return part
		case isStored:
			return cty.NullVal(part.Type())
		}
		return impliedBy(part)
	})
}

// impliedBy gives what is known of a result that matches a filter: a map has at least its keys.
func impliedBy(filter cty.Value) cty.Value {
	plain, marks := filter.Unmark()
	if !ctyval.IsMap(plain.Type()) {
		return cty.UnknownVal(plain.Type()).WithMarks(marks)
	}
	known := map[string]cty.Value{}
	for step, part := range address.Elements(plain) {
		if known[step.Name] = part; ctyval.IsScalar(part) && hasWildcard(part) {
			known[step.Name] = cty.UnknownVal(cty.String).WithSameMarks(part)
		}
	}
	return open.Object(known).WithMarks(marks)
}

func hasWildcard(scalar cty.Value) bool {
	return strings.ContainsAny(expr.Text(ctyval.Unmarked(scalar)), "*?")
}
