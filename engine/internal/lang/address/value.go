package address

import (
	"iter"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
)

// Pick takes one step into a known, unmarked value. It gives the step as the
// value's own kind spells it, so that [0] into an object becomes ["0"].
func Pick(v cty.Value, step Step) (part cty.Value, taken Step, ok bool) {
	switch ty := v.Type(); {
	case v.IsNull() || step.Ends():
	case ty.IsObjectType() && step.Kind != Member:
		if name := step.Text(); ty.HasAttribute(name) {
			return v.GetAttr(name), Name(name, ty), true
		}
	case ty.IsMapType() && step.Kind != Member:
		if key := cty.StringVal(step.Text()); v.HasIndex(key).True() {
			return v.Index(key), Name(step.Text(), ty), true
		}
	case ty.IsSetType() && step.Kind == Member:
		return step.Member, step, true
	case v.CanIterateElements() && step.Kind != Member:
		i := step.Index
		if step.Named() {
			var err error
			if i, err = strconv.Atoi(step.Name); err != nil {
				break
			}
		}
		if i < 0 || i >= v.LengthInt() {
			break
		}
		if ty.IsSetType() {
			member := v.AsValueSlice()[i]
			return member, Step{Kind: Member, Index: i, Member: member}, true
		}
		return v.Index(cty.NumberIntVal(int64(i))), At(i), true
	}
	return cty.NilVal, step, false
}

// Follow takes steps into a value, and gives the part with the marks of all that
// holds it. Every part of an unknown is unknown.
func Follow(v cty.Value, path Path) (part cty.Value, ok bool) {
	for _, step := range path.Parts() {
		plain, marks := v.Unmark()
		if !plain.IsKnown() {
			return cty.DynamicVal.WithMarks(marks), true
		}
		if v, _, ok = Pick(plain, step); !ok {
			return cty.NilVal, false
		}
		if marks != nil {
			v = v.WithMarks(marks)
		}
	}
	return v, true
}

// Elements gives the parts of a known, unmarked collection, with the step to each.
func Elements(v cty.Value) iter.Seq2[Step, cty.Value] {
	return func(yield func(Step, cty.Value) bool) {
		ty := v.Type()
		for it, i := v.ElementIterator(), 0; it.Next(); i++ {
			key, part := it.Element()
			step := At(i)
			switch {
			case open.IsRest(part) && part.IsNull():
				continue
			case ty.IsSetType():
				step = Step{Kind: Member, Index: i, Member: part}
			case ctyval.IsMap(ty):
				step = Name(key.AsString(), ty)
			}
			if !yield(step, part) {
				return
			}
		}
	}
}

// IsLeaf reports whether a value has no parts to step into.
func IsLeaf(v cty.Value) bool {
	v, _ = v.Unmark()
	return !v.IsKnown() || v.IsNull() || !v.CanIterateElements() || v.LengthInt() == 0
}

// Leaves calls visit for each leaf of a value, which has the marks of all that
// holds it. The path is not used again, and may be kept.
func Leaves(v cty.Value, under Path, visit func(Path, cty.Value)) {
	if IsLeaf(v) {
		visit(under, v)
		return
	}
	plain, marks := v.Unmark()
	for step, part := range Elements(plain) {
		if marks != nil {
			part = part.WithMarks(marks)
		}
		Leaves(part, under.Then(step), visit)
	}
}
