package funcs

import (
	"reflect"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
)

// conversion is the row of a function such as tolist. Unlike the library's, it
// leaves each mark on its own element.
func conversion(want cty.Type, traits Trait) *Function {
	impl := func(args []cty.Value) (cty.Value, error) { return convertTo(args[0], want) }
	shortcut := func(args []cty.Value) (cty.Value, bool) {
		if len(args) != 1 {
			return cty.NilVal, false
		}
		out, err := impl(args)
		return out, err == nil
	}
	ps := params{acceptAny(param("v", cty.DynamicPseudoType))}
	return &Function{Flow: Converts, traits: traits, impl: nullableFunc(ps, want, impl), shortcut: shortcut}
}

func convertTo(v cty.Value, want cty.Type) (cty.Value, error) {
	if want == cty.Number {
		if err := checkNumeric(v); err != nil {
			return cty.NilVal, err
		}
	}
	out, err := fastcty.Convert(v, want)
	if err == nil && !v.IsKnown() {
		// Terraform forgets all that was known of it, even its element type.
		return cty.UnknownVal(want).WithSameMarks(v), nil
	}
	if err == nil {
		return out, nil
	}
	what := v.Type().FriendlyName()
	if v.Type() == cty.String && ctyval.HasValue(v) {
		what = quote(v)
	}
	return cty.NilVal, function.NewArgErrorf(0, "cannot convert %s to %s", what, want.FriendlyNameForConstraint())
}

// A constraint is the type argument of convert.
type constraint struct {
	ty       cty.Type
	defaults *typeexpr.Defaults
}

// constraintType makes HCL read an argument as a type instead of evaluating it.
func constraintType() cty.Type {
	var capsule cty.Type
	decode := func(expr hcl.Expression, _ *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
		if diags.HasErrors() {
			return cty.NilVal, diags
		}
		return cty.CapsuleVal(capsule, &constraint{ty, defaults}), diags
	}
	capsule = cty.CapsuleWithOps("type constraint", reflect.TypeFor[constraint](), &cty.CapsuleOps{
		ExtensionData: func(key any) any {
			if key == customdecode.CustomExpressionDecoder {
				return customdecode.CustomExpressionDecoderFunc(decode)
			}
			return nil
		},
	})
	return capsule
}

func convertFunc() function.Function {
	value := acceptAny(param("value", cty.DynamicPseudoType))
	value.AllowMarked, value.AllowUnknown = false, false
	return function.New(&function.Spec{
		Params: params{value, param("type", constraintType())},
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			want, ok := args[1].EncapsulatedValue().(*constraint)
			if !ok {
				return cty.NilVal, function.NewArgErrorf(1, "must be a type")
			}
			out, err := fastcty.Conform(args[0], want.ty, want.defaults)
			if err != nil {
				return cty.NilVal, function.NewArgErrorf(0, "%s", fastcty.Describe(err))
			}
			return out, checkParts(out, checkExponent)
		},
	})
}
