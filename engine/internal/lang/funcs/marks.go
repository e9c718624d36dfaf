package funcs

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfpeel/tfpeel/model"
)

// A Mark is one of Terraform's own cty marks. The only others are model.MaskMark.
type Mark string

const (
	// Sensitive marks a value that is not to be shown.
	Sensitive Mark = "sensitive"

	// Ephemeral marks a value that is not to be stored.
	Ephemeral Mark = "ephemeral"
)

func sensitive(v cty.Value) (cty.Value, error) { return v.Mark(Sensitive), nil }

func nonsensitive(v cty.Value) (cty.Value, error) { return without(v, Sensitive), nil }

// markFunc makes a function that changes the marks of a value but not its type.
func markFunc(impl func(cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		Params: params{acceptAny(param("value", cty.DynamicPseudoType))},
		Type:   func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args[0]) },
	})
}

func without(v cty.Value, mark Mark) cty.Value {
	unmarked, marks := v.Unmark()
	delete(marks, mark)
	return unmarked.WithMarks(marks)
}

func isSensitiveFunc(opts Options) function.Function {
	build := nullableFunc
	if opts.Tofu {
		build = newFunc
	}
	return build(params{acceptAny(param("value", cty.DynamicPseudoType))}, cty.Bool, func(args []cty.Value) (cty.Value, error) {
		// An unknown may yet turn out sensitive. OpenTofu does not answer even for one that already is.
		if v := args[0]; v.IsKnown() || v.HasMark(Sensitive) && !opts.Tofu {
			return cty.BoolVal(v.HasMark(Sensitive)), nil
		}
		return cty.UnknownVal(cty.Bool), nil
	})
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

// Hidden masks a value that Terraform does not take for a secret.
const Hidden = model.Hidden
