package funcs

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
)

// A Shortcut gives exactly what a call through HCL would, marks included, or
// reports false. It takes the arguments unconverted, after any ... has been
// expanded, and does not change the slice. It never stands in for an error.
//
// An ordinary call walks the whole of every argument at least once, which
// makes a cheap call on a large value quadratic inside a loop.
type Shortcut func(args []cty.Value) (cty.Value, bool)

// ShortcutFor returns the shortcut for a function, or nil if it has none.
func ShortcutFor(name string) Shortcut {
	f := Lookup(name)
	if !f.Has(HoistsMarks) {
		return f.shortcut
	}
	return func(args []cty.Value) (cty.Value, bool) {
		if slices.ContainsFunc(args, fastcty.ContainsMarked) {
			return cty.NilVal, false
		}
		return f.shortcut(args)
	}
}

// PlainShortcutFor is like ShortcutFor, but the shortcut of a function that
// HoistsMarks assumes that no argument holds a mark at any depth.
func PlainShortcutFor(name string) Shortcut { return Lookup(name).shortcut }

// withConversion gives a shortcut to a function that is slow only because HCL
// converts a tuple or an object for it.
func withConversion(f Function) *Function {
	f.shortcut = convertThenCall(f.impl)
	return &f
}

// convertThenCall makes the ordinary call with arguments converted in linear time.
func convertThenCall(f function.Function) Shortcut {
	ps, rest := f.Params(), f.VarParam()
	return func(args []cty.Value) (cty.Value, bool) {
		if len(args) < len(ps) || len(args) > len(ps) && rest == nil {
			return cty.NilVal, false
		}
		converted := make([]cty.Value, len(args))
		for i, arg := range args {
			p := rest
			if i < len(ps) {
				p = &ps[i]
			}
			var err error
			if converted[i], err = fastcty.Convert(arg, p.Type); err != nil {
				return cty.NilVal, false
			}
		}
		out, err := f.Call(converted)
		return out, err == nil
	}
}

// isPlain reports whether v is known, not null and not marked on the outside.
func isPlain(v cty.Value) bool { return !v.IsMarked() && ctyval.HasValue(v) }

func isPlainString(v cty.Value) bool { return v.Type() == cty.String && isPlain(v) }

// asText is the string that a plain primitive converts to.
func asText(v cty.Value) (string, bool) {
	switch {
	case isPlainString(v):
		return v.AsString(), true
	case isPlain(v) && v.Type() == cty.Number:
		return fastcty.NumberText(v), true
	}
	return "", false
}

// asInt is a plain whole number that is far from overflowing.
func asInt(v cty.Value) (int, bool) {
	if v.Type() != cty.Number || !isPlain(v) {
		return 0, false
	}
	f := v.AsBigFloat()
	n, _ := f.Int64()
	return int(n), f.IsInt() && -1<<30 < n && n < 1<<30
}
