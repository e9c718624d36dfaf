package funcs

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// A Mark is a cty mark. There are no others than these.
type Mark string

const (
	// Sensitive marks a value that is not to be shown.
	Sensitive Mark = "sensitive"

	// Ephemeral marks a value that is not to be stored.
	Ephemeral Mark = "ephemeral"
)

func markFuncs() table {
	return table{
		"sensitive":       remark(func(v cty.Value) (cty.Value, error) { return v.Mark(Sensitive), nil }),
		"nonsensitive":    remark(func(v cty.Value) (cty.Value, error) { return without(v, Sensitive), nil }),
		"ephemeralasnull": remark(ephemeralAsNull),
		"issensitive":     unrefined(params{open(param("value", cty.DynamicPseudoType))}, cty.Bool, isSensitive),
	}
}

// remark makes a function that changes the marks of a value but not its type.
func remark(impl func(cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		Params: params{open(param("value", cty.DynamicPseudoType))},
		Type:   func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args[0]) },
	})
}

func without(v cty.Value, mark Mark) cty.Value {
	unmarked, marks := v.Unmark()
	delete(marks, mark)
	return unmarked.WithMarks(marks)
}

func isSensitive(args []cty.Value) (cty.Value, error) {
	if v := args[0]; v.IsKnown() || v.HasMark(Sensitive) {
		return cty.BoolVal(v.HasMark(Sensitive)), nil
	}
	// The value that arrives may yet be sensitive.
	return cty.UnknownVal(cty.Bool), nil
}

func ephemeralAsNull(v cty.Value) (cty.Value, error) {
	return cty.Transform(v, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if !part.HasMark(Ephemeral) {
			return part, nil
		}
		stand := cty.NullVal(part.Type())
		if !part.IsKnown() {
			stand = cty.UnknownVal(part.Type())
		}
		return stand.WithSameMarks(without(part, Ephemeral)), nil
	})
}
