package funcs

import (
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
)

var (
	boolList      = params{param("list", cty.List(cty.Bool))}
	stringLists   = cty.Map(cty.List(cty.String))
	transposeFunc = newFunc(params{param("values", stringLists)}, stringLists, transpose)
	mergeFunc     = checked(stdlib.MergeFunc, checkMerge)
)

func allTrue(args []cty.Value) (cty.Value, error) {
	for _, flag := range args[0].Elements() {
		if !flag.IsKnown() {
			return cty.UnknownVal(cty.Bool), nil
		}
		if flag.IsNull() || flag.False() {
			return cty.False, nil
		}
	}
	return cty.True, nil
}

func anyTrue(args []cty.Value) (cty.Value, error) {
	result := cty.False
	for _, flag := range args[0].Elements() {
		if !flag.IsKnown() {
			result = cty.UnknownVal(cty.Bool)
		} else if !flag.IsNull() && flag.True() {
			return cty.True, nil
		}
	}
	return result, nil
}

func coalesceFunc() function.Function {
	rest := acceptAny(param("vals", cty.DynamicPseudoType))
	rest.AllowMarked = false
	return function.New(&function.Spec{
		VarParam:     &rest,
		RefineResult: notNull,
		Type: func(args []cty.Value) (cty.Type, error) {
			types := make([]cty.Type, len(args))
			for i, arg := range args {
				types[i] = arg.Type()
			}
			ty, _ := convert.UnifyUnsafe(types)
			if ty == cty.NilType {
				return ty, errors.New("the arguments have no type in common")
			}
			return ty, nil
		},
		Impl: func(args []cty.Value, ty cty.Type) (cty.Value, error) {
			for _, arg := range args {
				v, err := fastcty.Convert(arg, ty)
				switch {
				case err != nil:
					return cty.NilVal, err
				case !v.IsKnown():
					return cty.UnknownVal(ty), nil
				case !v.IsNull() && (ty != cty.String || v.AsString() != ""):
					return v, nil
				}
			}
			return cty.NilVal, errors.New("every argument is null or an empty string")
		},
	})
}

func lengthFunc() function.Function {
	value := acceptAny(param("value", cty.DynamicPseudoType))
	value.AllowNull = false
	return newFunc(params{value}, cty.Number, func(args []cty.Value) (cty.Value, error) {
		v := args[0]
		switch ty := v.Type(); {
		case ty == cty.DynamicPseudoType:
			return cty.UnknownVal(cty.Number).WithSameMarks(v), nil
		case ty == cty.String:
			return stdlib.Strlen(v)
		case ty.IsObjectType():
			return cty.NumberIntVal(int64(len(ty.AttributeTypes()))).WithSameMarks(v), nil
		case ty.IsTupleType() || ty.IsCollectionType():
			return v.Length(), nil
		default:
			return cty.NilVal, errors.New("only a string, a collection, a tuple or an object has a length")
		}
	})
}

func removedFunc(advice string) function.Function {
	refuse := func([]cty.Value) (cty.Value, error) { return cty.NilVal, errors.New(advice) }
	return variadicFunc(nil, acceptAny(param("vals", cty.DynamicPseudoType)), cty.DynamicPseudoType, refuse)
}

// checkMerge refuses nothing but nulls of one object type with attributes, as
// Terraform does and the library no longer does.
func checkMerge(args []cty.Value) error {
	for _, arg := range args {
		if ty := arg.Type(); !arg.IsNull() || !ty.IsObjectType() || !ty.Equals(args[0].Type()) {
			return nil
		}
	}
	if len(args) == 0 || args[0].Type().Equals(cty.EmptyObject) {
		return nil
	}
	return errors.New("every object is null; add {} as an argument")
}

func oneFunc() function.Function {
	refusal := function.NewArgErrorf(0, "must be a list, set or tuple of at most one element")
	return function.New(&function.Spec{
		Params: params{param("list", cty.DynamicPseudoType)},
		Type: func(args []cty.Value) (cty.Type, error) {
			switch ty := args[0].Type(); {
			case ty.IsListType() || ty.IsSetType():
				return ty.ElementType(), nil
			case !ty.IsTupleType() || ty.Length() > 1:
				return cty.NilType, refusal
			case ty.Length() == 0:
				return cty.DynamicPseudoType, nil
			default:
				return ty.TupleElementType(0), nil
			}
		},
		Impl: func(args []cty.Value, ty cty.Type) (cty.Value, error) {
			switch v := args[0]; {
			case !v.Length().IsKnown():
				return cty.UnknownVal(ty), nil
			case v.LengthInt() == 0:
				return cty.NullVal(ty), nil
			case v.LengthInt() == 1:
				return v.AsValueSlice()[0], nil
			default:
				return cty.NilVal, refusal
			}
		},
	})
}

func transpose(args []cty.Value) (cty.Value, error) {
	if !args[0].IsWhollyKnown() {
		return cty.UnknownVal(args[0].Type()), nil
	}
	holders := map[string][]cty.Value{}
	for key, list := range args[0].Elements() {
		if list.IsNull() {
			return cty.NilVal, errors.New("a list in the map is null")
		}
		for _, member := range list.Elements() {
			if member.IsNull() {
				return cty.NilVal, errors.New("a list in the map holds a null")
			}
			holders[member.AsString()] = append(holders[member.AsString()], key)
		}
	}
	lists := make(map[string]cty.Value, len(holders))
	for member, keys := range holders {
		lists[member] = cty.ListVal(keys)
	}
	return mapOf(cty.List(cty.String), lists), nil
}
