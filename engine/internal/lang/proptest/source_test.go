// Package proptest holds the fast paths of fastcty, funcs and expr to go-cty and
// HCL, on random values that this file makes.
package proptest

import (
	"math/rand/v2"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// A Source is a seeded source of small values. It draws on few names and
// strings, so that values often resemble one another.
type Source struct {
	*rand.Rand

	// Marks are put on a few parts of each value.
	Marks cty.ValueMarks
}

// newSource returns a source of unmarked values.
func newSource(seed uint64) *Source { return &Source{Rand: rand.New(rand.NewPCG(seed, 0))} }

// Pick returns one of the choices.
func Pick[T any](s *Source, choices ...T) T { return choices[s.IntN(len(choices))] }

// Type returns a type nested at most depth deep. Some attributes are optional.
func (s *Source) Type(depth int) cty.Type {
	if depth == 0 {
		return Pick(s, cty.String, cty.String, cty.String, cty.Number, cty.Number, cty.Bool, cty.DynamicPseudoType)
	}
	switch s.IntN(7) {
	case 0:
		return cty.List(s.Type(depth - 1))
	case 1:
		return cty.Set(s.Type(depth - 1))
	case 2:
		return cty.Map(s.Type(depth - 1))
	case 3:
		return cty.Tuple([]cty.Type{s.Type(depth - 1), s.Type(depth - 1)}[:s.IntN(3)])
	case 4, 5:
		attrs := map[string]cty.Type{"a": s.Type(depth - 1), "b": s.Type(depth - 1)}
		return cty.ObjectWithOptionalAttrs(attrs, []string{"b", "a"}[:s.IntN(3)])
	default:
		return s.Type(0)
	}
}

// Value returns a value that is likely to convert to ty. Parts of it may be
// null, unknown, marked or of the wrong type.
func (s *Source) Value(ty cty.Type) cty.Value {
	var v cty.Value
	switch s.IntN(40) {
	case 0:
		v = cty.NullVal(ty.WithoutOptionalAttributesDeep())
	case 1:
		v = cty.UnknownVal(ty.WithoutOptionalAttributesDeep())
	case 2:
		v = Pick(s, cty.NullVal(cty.DynamicPseudoType), cty.DynamicVal)
	case 3:
		v = s.known(s.Type(1))
	default:
		v = s.known(ty)
	}
	if s.IntN(15) == 0 {
		return v.WithMarks(s.Marks)
	}
	return v
}

func (s *Source) known(ty cty.Type) cty.Value {
	switch ty {
	case cty.DynamicPseudoType:
		return s.Value(s.Type(s.IntN(2)))
	case cty.String:
		return cty.StringVal(Pick(s, "a", "b", "", "1", "true", "É"))
	case cty.Number:
		return Pick(s, cty.Zero, cty.NumberIntVal(1), cty.NumberIntVal(-2), cty.MustParseNumberVal("3"),
			cty.MustParseNumberVal("1"), cty.NumberFloatVal(1.5), cty.NumberFloatVal(1<<60))
	case cty.Bool:
		return cty.BoolVal(s.IntN(2) == 0)
	}
	v := s.literal(ty)
	if s.IntN(3) == 0 {
		if typed, ok := Try(func() (cty.Value, error) { return convert.Convert(v, ty) }); ok {
			return typed
		}
	}
	return v
}

// literal is a tuple or object, as a configuration would write it.
func (s *Source) literal(ty cty.Type) cty.Value {
	var elems []cty.Value
	attrs := map[string]cty.Value{}
	switch {
	case ty.IsObjectType():
		for _, name := range []string{"a", "b"} {
			if !ty.AttributeOptional(name) || s.IntN(3) > 0 {
				attrs[name] = s.Value(ty.AttributeType(name))
			}
		}
		return cty.ObjectVal(attrs)
	case ty.IsMapType():
		for range s.IntN(5) {
			attrs[Pick(s, "a", "b", "c", "1")] = s.Value(ty.ElementType())
		}
		return cty.ObjectVal(attrs)
	case ty.IsTupleType():
		for _, elemType := range ty.TupleElementTypes() {
			elems = append(elems, s.Value(elemType))
		}
	default:
		for range s.IntN(5) {
			elems = append(elems, s.Value(ty.ElementType()))
		}
	}
	return cty.TupleVal(elems)
}

// Try reports whether f succeeds. The libraries panic on a few odd values.
func Try(f func() (cty.Value, error)) (v cty.Value, ok bool) {
	defer func() {
		if recover() != nil {
			ok = false
		}
	}()
	v, err := f()
	return v, err == nil
}
