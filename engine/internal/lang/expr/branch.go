package expr

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
)

// A conditional converts the branch taken to a type that suits the other too. So true ? 1 : module.remote.size
// is 1 or "1", and true ? ["b", "a"] : module.remote.zones is a list or a set.

// resultUse is what becomes of a conditional's result, as far as the text around it shows. Zero is for one that is used as it is.
type resultUse uint8

const (
	// usedConverted is for a count, an operand or a typed argument, to which 1 and "1" are the same.
	usedConverted resultUse = iota + 1
	// usedAsKeys is for a block's for_each, where a tuple can only be meant as a set.
	usedAsKeys
)

// setUse tells an expression that is a conditional what becomes of its result.
func setUse(use resultUse, exprs ...Expr) {
	for _, e := range exprs {
		if e, ok := Unwrap(e).(*Conditional); ok {
			e.use = use
			setUse(use, e.TrueResult, e.FalseResult)
		}
	}
}

// typeIsHidden reports whether a branch has an unknown whose type Terraform knows and tfpeel does not.
func typeIsHidden(scope Scope, branch Expr, result evaluation) bool {
	if ty := result.value.Type(); ty.IsPrimitiveType() || result.diags.HasErrors() || !hasUntypedHole(result.value) {
		return false
	}
	return FrameOf(scope).Taint(branch)&Offline != 0 || slices.ContainsFunc(OuterRefs(branch), func(ref *Ref) bool {
		start, _, _ := ref.Start(scope) // with an error it is not open
		return open.Is(start)           // a resource with no schema
	})
}

func hasUntypedHole(v cty.Value) bool {
	v, _ = v.Unmark()
	if !v.Type().HasDynamicTypes() || v.IsNull() {
		return false
	}
	return !v.IsKnown() || slices.ContainsFunc(v.AsValueSlice(), hasUntypedHole)
}

// besideHiddenType leaves unknown each part of the branch taken that the other's type could convert.
func (e *Conditional) besideHiddenType(taken, other cty.Value) cty.Value {
	if e.use == usedAsKeys && taken.Type().IsTupleType() {
		if set, err := fastcty.Convert(taken, cty.Set(cty.String)); err == nil {
			return set
		}
	}
	return e.withoutConvertibleParts(taken, other)
}

func (e *Conditional) withoutConvertibleParts(taken, other cty.Value) cty.Value {
	switch ty := taken.Type(); {
	case !ctyval.HasValue(taken) || !hasUntypedHole(other):
		return taken
	case (ty == cty.Number || ty == cty.Bool) && e.use != usedConverted, !other.IsKnown() && changesAsSet(taken):
		return cty.DynamicVal.WithSameMarks(taken)
	case address.IsLeaf(taken):
		return taken
	}
	pairsUp := other.IsKnown() && hasSameAttributes(taken.Type(), other.Type())
	return open.MapParts(taken, func(name string, _ int, part cty.Value) cty.Value {
		if pairsUp {
			return e.withoutConvertibleParts(part, other.GetAttr(name))
		}
		return e.withoutConvertibleParts(part, cty.DynamicVal)
	})
}

func hasSameAttributes(a, b cty.Type) bool {
	if !a.IsObjectType() || !b.IsObjectType() || len(a.AttributeTypes()) != len(b.AttributeTypes()) {
		return false
	}
	for name := range a.AttributeTypes() {
		if !b.HasAttribute(name) {
			return false
		}
	}
	return true
}

// changesAsSet picks a tuple of texts that a set would put in another order, or shorten.
func changesAsSet(v cty.Value) bool {
	return v.Type().IsTupleType() && ctyval.Len(v) > 1 && isTexts(v) && !isInSetOrder(v)
}

// isTexts reports whether each element of a known list is a known string.
func isTexts(list cty.Value) bool {
	return !slices.ContainsFunc(ctyval.Unmarked(list).AsValueSlice(), func(v cty.Value) bool {
		return v.Type() != cty.String || !ctyval.HasValue(v)
	})
}

// isInSetOrder reports whether a list of texts is sorted, and holds none twice.
func isInSetOrder(texts cty.Value) bool {
	all := ctyval.Unmarked(texts).AsValueSlice()
	for i := 1; i < len(all); i++ {
		if ctyval.Unmarked(all[i-1]).AsString() >= ctyval.Unmarked(all[i]).AsString() {
			return false
		}
	}
	return true
}

// MayBeSet reports whether a value with this taint is a tuple that JSON may have made of a set of strings.
func (t Taint) MayBeSet(v cty.Value) bool {
	return t&FromJSON != 0 && v.Type().IsTupleType() && ctyval.HasValue(v) && isTexts(v) && isInSetOrder(v)
}
