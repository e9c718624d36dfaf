package funcs

import (
	"cmp"
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
)

var listAndValue = params{param("list", cty.DynamicPseudoType), param("value", cty.DynamicPseudoType)}

// The library's contains differs only in accepting a null to look for.
var containsFunc = newFunc(listAndValue, cty.Bool, stdlib.ContainsFunc.Call)

func index(args []cty.Value) (cty.Value, error) {
	if !ctyval.IsList(args[0].Type()) {
		return cty.NilVal, errors.New("only a list or a tuple can be searched")
	}
	for at, elem := range args[0].Elements() {
		same := elem.Equals(args[1])
		if !same.IsKnown() {
			return cty.UnknownVal(cty.Number), nil
		}
		if same.True() {
			return at, nil
		}
	}
	return cty.NilVal, errors.New("the list does not hold that value")
}

var lookupFunc = function.New(&function.Spec{
	Params: params{
		{Name: "inputMap", Type: cty.DynamicPseudoType, AllowMarked: true, AllowUnknown: true},
		{Name: "key", Type: cty.String, AllowMarked: true, AllowUnknown: true},
	},
	VarParam: new(acceptAny(param("default", cty.DynamicPseudoType))),
	Type:     lookupType,
	Impl:     lookup,
})

func lookupType(args []cty.Value) (cty.Type, error) {
	if len(args) > 3 {
		return cty.NilType, errors.New("lookup takes a map, a key and at most one default")
	}
	ty, hasDefault := args[0].Type(), len(args) == 3
	key, _ := args[1].Unmark()
	switch {
	case ty.IsMapType():
		if hasDefault {
			if _, err := fastcty.Convert(args[2], ty.ElementType()); err != nil {
				return cty.NilType, function.NewArgErrorf(2, "the default does not suit the map's elements: %s", err)
			}
		}
		return ty.ElementType(), nil
	case !ty.IsObjectType():
		return cty.NilType, function.NewArgErrorf(0, "must be a map or an object, not %s", ty.FriendlyName())
	case !key.IsKnown():
		return cty.DynamicPseudoType, nil
	case ty.HasAttribute(key.AsString()):
		return ty.AttributeType(key.AsString()), nil
	case hasDefault:
		return args[2].Type(), nil
	default:
		return cty.NilType, function.NewArgErrorf(0, "the object has no attribute %s", quote(args[1]))
	}
}

func lookup(args []cty.Value, ty cty.Type) (cty.Value, error) {
	mapping, _ := args[0].Unmark()
	key, _ := args[1].Unmark()
	if !mapping.IsKnown() || !key.IsKnown() {
		return cty.UnknownVal(ty).WithSameMarks(args[:2]...), nil
	}
	found, ok := entry(mapping, key)
	if !ok {
		if len(args) < 3 {
			return cty.NilVal, errors.New("the map has no key " + quote(args[1]))
		}
		var err error
		if found, err = fastcty.Convert(args[2], ty); err != nil {
			return cty.NilVal, err
		}
	}
	return found.WithSameMarks(args[:2]...), nil
}

// entry reads a known, unmarked map or object.
func entry(mapping, key cty.Value) (cty.Value, bool) {
	if ty := mapping.Type(); ty.IsObjectType() {
		if !ty.HasAttribute(key.AsString()) {
			return cty.NilVal, false
		}
		return mapping.GetAttr(key.AsString()), true
	}
	if mapping.HasIndex(key).False() {
		return cty.NilVal, false
	}
	return mapping.Index(key), true
}

func matchKeysFunc() function.Function {
	list := cty.List(cty.DynamicPseudoType)
	keyType := func(args []cty.Value) cty.Type {
		ty, _ := convert.UnifyUnsafe([]cty.Type{args[1].Type(), args[2].Type()})
		return ty
	}
	return function.New(&function.Spec{
		Params:       params{param("values", list), param("keys", list), param("searchset", list)},
		RefineResult: notNull,
		Type: func(args []cty.Value) (cty.Type, error) {
			if keyType(args) == cty.NilType {
				return cty.NilType, errors.New("the keys and the search set have no type in common")
			}
			return args[0].Type(), nil
		},
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			keys, keysErr := fastcty.Convert(args[1], keyType(args))
			sought, soughtErr := fastcty.Convert(args[2], keyType(args))
			if err := cmp.Or(keysErr, soughtErr); err != nil {
				return cty.NilVal, err
			}
			return matchKeys(args[0], keys, sought)
		},
	})
}

func matchKeys(values, keys, sought cty.Value) (cty.Value, error) {
	none := cty.ListValEmpty(values.Type().ElementType())
	switch {
	case values.LengthInt() != keys.LengthInt():
		return cty.NilVal, errors.New("there must be as many keys as values")
	case sought.LengthInt() == 0:
		return none, nil
	case !values.IsWhollyKnown() || !keys.IsWhollyKnown():
		return cty.UnknownVal(values.Type()), nil
	}
	var matches []cty.Value
	candidates := sought.AsValueSlice()
	for at, key := range keys.Elements() {
		for _, candidate := range candidates {
			same := key.Equals(candidate)
			if !same.IsKnown() {
				// Terraform gives an empty list here, not an unknown one.
				return none, nil
			}
			if same.True() {
				matches = append(matches, values.Index(at))
				break
			}
		}
	}
	return listOf(values.Type().ElementType(), matches), nil
}
