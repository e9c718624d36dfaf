package funcs

import (
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

type params = []function.Parameter

type implementation = func(args []cty.Value) (cty.Value, error)

func param(name string, ty cty.Type) function.Parameter {
	return function.Parameter{Name: name, Type: ty}
}

func stringParams(names ...string) (ps params) {
	for _, name := range names {
		ps = append(ps, param(name, cty.String))
	}
	return ps
}

// acceptAny lets every value of a parameter's type through to the implementation.
func acceptAny(p function.Parameter) function.Parameter {
	p.AllowNull, p.AllowUnknown, p.AllowDynamicType, p.AllowMarked = true, true, true, true
	return p
}

func notNull(b *cty.RefinementBuilder) *cty.RefinementBuilder { return b.NotNull() }

// newFunc makes a function whose result is of one type and never null.
func newFunc(ps params, result cty.Type, impl implementation) function.Function {
	spec := staticSpec(ps, result, impl)
	spec.RefineResult = notNull
	return function.New(spec)
}

// variadicFunc is like newFunc, with any number of further arguments.
func variadicFunc(ps params, rest function.Parameter, result cty.Type, impl implementation) function.Function {
	spec := staticSpec(ps, result, impl)
	spec.VarParam, spec.RefineResult = &rest, notNull
	return function.New(spec)
}

// nullableFunc is like newFunc, but an unknown result is not known to be non-null.
func nullableFunc(ps params, result cty.Type, impl implementation) function.Function {
	return function.New(staticSpec(ps, result, impl))
}

func staticSpec(ps params, result cty.Type, impl implementation) *function.Spec {
	return &function.Spec{
		Params: ps,
		Type:   function.StaticReturnType(result),
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	}
}

// textFunc makes a function from one string to another.
func textFunc(name string, impl func(string) (string, error)) function.Function {
	return newFunc(params{param(name, cty.String)}, cty.String, func(args []cty.Value) (cty.Value, error) {
		return stringResult(impl(args[0].AsString()))
	})
}

// textFunc2 makes a function from two strings to a third.
func textFunc2(first, second string, impl func(a, b string) (string, error)) function.Function {
	return newFunc(stringParams(first, second), cty.String, func(args []cty.Value) (cty.Value, error) {
		return stringResult(impl(args[0].AsString(), args[1].AsString()))
	})
}

func stringResult(s string, err error) (cty.Value, error) {
	if err == nil {
		err = checkBytes(len(s))
	}
	if err != nil {
		return cty.NilVal, err
	}
	return cty.StringVal(s), nil
}

func neverFails(impl func(string) string) func(string) (string, error) {
	return func(s string) (string, error) { return impl(s), nil }
}

// checked returns f with a check that runs first. The check sees arguments of
// the right types without their outer marks; they may be null or unknown.
func checked(f function.Function, check func(args []cty.Value) error) function.Function {
	spec := &function.Spec{
		Params: f.Params(),
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			unmarked := make([]cty.Value, len(args))
			for i, arg := range args {
				unmarked[i], _ = arg.Unmark()
			}
			if err := check(unmarked); err != nil {
				return cty.NilVal, err
			}
			out, err := f.Call(args)
			// The text of a recovered panic is a whole stack trace.
			if crash, ok := errors.AsType[function.PanicError](err); ok {
				return cty.NilVal, fmt.Errorf("%v", crash.Value)
			}
			return out, err
		},
	}
	for i, p := range spec.Params {
		spec.Params[i] = acceptAny(p)
	}
	if rest := f.VarParam(); rest != nil {
		spec.VarParam = new(acceptAny(*rest))
	}
	return function.New(spec)
}

// listOf is cty.ListVal for a slice that may be empty.
func listOf(elemType cty.Type, elems []cty.Value) cty.Value {
	if len(elems) == 0 {
		return cty.ListValEmpty(elemType)
	}
	return cty.ListVal(elems)
}

// StringList makes a list of strings, which may be empty.
func StringList(texts []string) cty.Value { return listOf(cty.String, stringVals(texts)) }

func stringVals(texts []string) []cty.Value {
	values := make([]cty.Value, len(texts))
	for i, s := range texts {
		values[i] = cty.StringVal(s)
	}
	return values
}

// quote shows a known string in an error, unless it is marked.
func quote(s cty.Value) string {
	if s.IsMarked() {
		return "(sensitive value)"
	}
	return fmt.Sprintf("%.80q", s.AsString())
}
