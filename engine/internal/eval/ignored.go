package eval

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
)

// Ignored gives the parts of an instance that ignore_changes really keeps, which are not always those that it names.
// A map is entered only by brackets and an object only by a dot, so tags.Name keeps nothing.
// And a last key in brackets, on what is no map, keeps all of that: input["a"] keeps the whole object input.
func (i *Instance) Ignored() (kept []address.Path) {
	for _, path := range i.Cell.Lifecycle.IgnoreChanges {
		if path, ok := i.keptBy(path); ok {
			kept = append(kept, path)
		}
	}
	return kept
}

func (i *Instance) keptBy(path address.Path) (_ address.Path, ok bool) {
	for n := 1; n < len(path); n++ {
		declared := i.Cell.Layout.Schema.AttributeAt(path[:n])
		if declared == nil { // nested blocks, or with no schema a value that the provider may convert
			continue
		}
		holder, isWritten := address.Follow(i.Written, path[:n])
		if !isWritten {
			holder = cty.NullVal(declared.Type)
		}
		isMap := holder.Type().IsMapType() || declared.Type.IsMapType() && n == 1
		switch step := path[n]; {
		case !isMap && (!holder.IsKnown() || !declared.Type.HasDynamicTypes()): // it is taken as written
		case step.Kind == address.Attr && isMap:
			return nil, false
		case step.Kind == address.Key && !isMap:
			return path[:n], n == len(path)-1
		}
	}
	return path, true
}
