package proptest

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
)

const rounds = 10_000

func source() *Source {
	s := newSource(1)
	s.Marks = cty.NewValueMarks("secret")
	return s
}

// agree reports whether two calls both fail or both give the same value.
func agree(t *testing.T, fast, library func() (cty.Value, error)) bool {
	t.Helper()
	got, gotOK := Try(fast)
	want, wantOK := Try(library)
	if gotOK != wantOK || gotOK && !got.RawEquals(want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
		return false
	}
	return true
}

// loosen replaces parts of a type with any.
func loosen(s *Source, ty cty.Type) cty.Type {
	switch {
	case s.IntN(3) == 0:
		return cty.DynamicPseudoType
	case ty.IsListType():
		return cty.List(loosen(s, ty.ElementType()))
	case ty.IsSetType():
		return cty.Set(loosen(s, ty.ElementType()))
	case ty.IsMapType():
		return cty.Map(loosen(s, ty.ElementType()))
	default:
		return ty
	}
}

func TestConvertAgreesWithLibrary(t *testing.T) {
	s := source()
	for range rounds {
		ty := s.Type(3)
		v := s.Value(ty)
		ty = loosen(s, ty)
		if !agree(t,
			func() (cty.Value, error) { return fastcty.Convert(v, ty) },
			func() (cty.Value, error) { return convert.Convert(v, ty) },
		) {
			t.Fatalf("converting %#v\nto %#v", v, ty)
		}
	}
}

func constraint(t testing.TB, src string) (cty.Type, *typeexpr.Defaults) {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(src), "test", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return ty, defaults
}

func TestConformAgreesWithLibrary(t *testing.T) {
	const leaf = `object({ a = optional(string, "x"), b = optional(number) })`
	s := source()
	for _, pattern := range []string{
		`%s`, `map(%s)`, `list(%s)`, `set(%s)`, `map(list(%s))`, `tuple([string, %s])`,
		`object({ a = optional(%s, {}), b = optional(any, 1) })`,
		`map(object({ a = optional(list(%s), [{}]), b = string }))`,
		`list(object({ a = optional(map(%s)), b = optional(any) }))`,
	} {
		ty, defaults := constraint(t, fmt.Sprintf(pattern, leaf))
		for range rounds / 10 {
			v := s.Value(ty)
			if !agree(t,
				func() (cty.Value, error) { return fastcty.Conform(v, ty, defaults) },
				func() (cty.Value, error) { return convert.Convert(defaults.Apply(v), ty) },
			) {
				t.Fatalf("conforming %#v\nto %s", v, pattern)
			}
		}
	}
}

func conditional(condition cty.Value, a, b cty.Value) (cty.Value, error) {
	expr := hclsyntax.ConditionalExpr{
		Condition:   &hclsyntax.LiteralValueExpr{Val: condition},
		TrueResult:  &hclsyntax.LiteralValueExpr{Val: a},
		FalseResult: &hclsyntax.LiteralValueExpr{Val: b},
	}
	v, diags := expr.Value(nil)
	if diags.HasErrors() {
		return cty.NilVal, diags
	}
	return v, nil
}

func TestUnifyAgreesWithConditional(t *testing.T) {
	s := source()
	for range rounds {
		ty := s.Type(3)
		a, b := s.Value(ty), s.Value(ty)
		if !agree(t,
			func() (cty.Value, error) {
				x, y, ok := fastcty.Unify(a, b)
				if !ok {
					return cty.NilVal, errors.ErrUnsupported
				}
				return cty.TupleVal([]cty.Value{x.WithSameMarks(b), y.WithSameMarks(a)}), nil
			},
			func() (cty.Value, error) {
				x, errX := conditional(cty.True, a, b)
				y, errY := conditional(cty.False, a, b)
				if err := errors.Join(errX, errY); err != nil {
					return cty.NilVal, err
				}
				return cty.TupleVal([]cty.Value{x, y}), nil
			},
		) {
			t.Fatalf("unifying %#v\nwith %#v", a, b)
		}
	}
}

func TestNumberTextAgreesWithLibrary(t *testing.T) {
	numbers := []cty.Value{
		cty.Zero, cty.Zero.Negate(), cty.PositiveInfinity, cty.MustParseNumberVal("1e25"),
		cty.NumberIntVal(math.MinInt64), cty.NumberIntVal(math.MaxInt64), cty.NumberUIntVal(math.MaxUint64),
	}
	s := source()
	for range rounds / 10 {
		n := s.Int64() >> s.IntN(64)
		numbers = append(numbers, cty.NumberIntVal(-n), cty.NumberFloatVal(float64(n)), cty.NumberFloatVal(float64(n)/8))
	}
	for _, n := range numbers {
		want, err := convert.Convert(n, cty.String)
		if got := fastcty.NumberText(n); err != nil || got != want.AsString() {
			t.Errorf("got %s, want %#v (%v)", got, want, err)
		}
	}
}

func TestKeys(t *testing.T) {
	elems := map[string]cty.Value{"b": cty.True, "B": cty.True, "10": cty.True, "9": cty.True}
	for _, v := range []cty.Value{cty.ObjectVal(elems), cty.MapVal(elems)} {
		if got := fastcty.Keys(v); !slices.Equal(got, []string{"10", "9", "B", "b"}) {
			t.Errorf("keys of %#v are %q", v, got)
		}
	}
}

// This fails if a new go-cty stores its values differently.
func TestStringSearches(t *testing.T) {
	a, b, unknown := cty.StringVal("a"), cty.StringVal("b"), cty.UnknownVal(cty.String).RefineNotNull()
	set := cty.SetVal([]cty.Value{b, a})
	if got, ok := fastcty.SetStrings(set); !ok || !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("SetStrings = %q, %t", got, ok)
	}
	for s, want := range map[string]bool{"a": true, "c": false} {
		if has, sure := fastcty.SetHas(set, s); has != want || !sure {
			t.Errorf("SetHas(%q) = %t, %t", s, has, sure)
		}
	}
	if at, sure := fastcty.IndexOf(cty.ListVal([]cty.Value{a, b, b}), "b"); at != 1 || !sure {
		t.Errorf("IndexOf = %d, %t", at, sure)
	}
	for _, v := range []cty.Value{
		set.Mark("secret"), cty.SetVal([]cty.Value{a, unknown}), cty.TupleVal([]cty.Value{a.Mark("secret")}),
		cty.ListVal([]cty.Value{unknown}), cty.NullVal(set.Type()), cty.UnknownVal(set.Type()), a,
	} {
		_, sureOfSet := fastcty.SetHas(v, "c")
		_, sureOfList := fastcty.IndexOf(v, "c")
		if sureOfSet || sureOfList || fastcty.IsKnownStringSet(v) {
			t.Errorf("sure of %#v", v)
		}
	}
}

func TestContainsMarkedAgreesWithLibrary(t *testing.T) {
	s := source()
	for range rounds {
		if v := s.Value(s.Type(3)); fastcty.ContainsMarked(v) != v.ContainsMarked() {
			t.Fatalf("wrong for %#v", v)
		}
	}
}
