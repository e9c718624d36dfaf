package proptest

import (
	"slices"
	"strconv"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
)

func functionScope() *hcl.EvalContext {
	return &hcl.EvalContext{Functions: funcs.Table(funcs.Options{})}
}

// functionNames lists Terraform's functions and OpenTofu's, in order.
func functionNames() []string {
	names := append(funcs.Names(false), funcs.Names(true)...)
	slices.Sort(names)
	return slices.Compact(names)
}

// likelyArgs returns arguments that the function often accepts.
func likelyArgs(s *Source, name string) []cty.Value {
	elem := s.Type(Pick(s, 0, 0, 1, 2))
	list := Pick(s, cty.List(elem), cty.List(elem), cty.Set(elem))
	types := []cty.Type{list}
	switch name {
	case "lower", "upper", "tostring", "tonumber", "tobool":
		types = []cty.Type{elem}
	case "coalesce":
		types = []cty.Type{elem, elem, elem}
	case "keys", "values", "tomap":
		types = []cty.Type{cty.Map(elem)}
	case "transpose":
		types = []cty.Type{cty.Map(list)}
	case "merge":
		types = []cty.Type{cty.Map(elem), cty.Map(elem), s.Type(1)}[:s.IntN(4)]
	case "lookup":
		types = []cty.Type{cty.Map(elem), cty.String, elem}[:2+s.IntN(2)]
	case "contains", "index":
		types = []cty.Type{list, elem}
	case "element", "chunklist":
		types = []cty.Type{list, cty.Number}
	case "concat", "setintersection", "setproduct", "setsubtract", "setunion", "zipmap":
		types = []cty.Type{list, list}
	case "matchkeys":
		types = []cty.Type{list, list, list}
	case "join":
		types = []cty.Type{cty.String, list}
	case "range":
		types = []cty.Type{cty.Number, cty.Number}[:1+s.IntN(2)]
	case "format":
		format := Pick(s, "%s", "a%%%s-%d", "%03d.", "%d%s", "%", "%5s", "%[1]s", "%00d", "%v", "a")
		return []cty.Value{cty.StringVal(format), s.Value(elem), s.Value(cty.Number)}[:1+s.IntN(3)]
	}
	if s.IntN(20) == 0 {
		types = []cty.Type{s.Type(2), s.Type(1), s.Type(0)}[:s.IntN(4)]
	}
	args := make([]cty.Value, len(types))
	for i, ty := range types {
		args[i] = s.Value(ty)
	}
	return args
}

func callThroughHCL(ctx *hcl.EvalContext, name string, args []cty.Value) (cty.Value, hcl.Diagnostics) {
	call := hclsyntax.FunctionCallExpr{Name: name}
	for _, arg := range args {
		call.Args = append(call.Args, &hclsyntax.LiteralValueExpr{Val: arg})
	}
	return call.Value(ctx)
}

func TestShortcutsAgreeWithCalls(t *testing.T) {
	for _, name := range functionNames() {
		if funcs.ShortcutFor(name) == nil {
			continue
		}
		t.Run(name, func(t *testing.T) {
			holdToCall(t, name, funcs.ShortcutFor(name), cty.NewValueMarks(funcs.Sensitive))
			holdToCall(t, name, funcs.PlainShortcutFor(name), nil)
		})
	}
}

func holdToCall(t *testing.T, name string, shortcut funcs.Shortcut, marks cty.ValueMarks) {
	t.Helper()
	const rounds = 500
	ctx, s, taken := functionScope(), newSource(1), 0
	s.Marks = marks
	for range rounds {
		args := likelyArgs(s, name)
		got, ok := shortcut(args)
		if !ok {
			continue
		}
		taken++
		if want, diags := callThroughHCL(ctx, name, args); diags.HasErrors() || !got.RawEquals(want) {
			t.Fatalf("%#v\ngot  %#v\nwant %#v (%v)", args, got, want, diags)
		}
	}
	if taken < rounds/100 {
		t.Errorf("taken only %d times", taken)
	}
}

func TestNoShortcut(t *testing.T) {
	if funcs.ShortcutFor("md5") != nil || funcs.PlainShortcutFor("nothing") != nil {
		t.Error("got a shortcut, want nil")
	}
}

func BenchmarkShortcuts(b *testing.B) {
	const size = 100_000
	names, objects := make([]cty.Value, size), make([]cty.Value, size/4)
	owners := map[string]cty.Value{}
	for i := range names {
		name := "host-" + strconv.Itoa(i)
		names[i], owners[name] = cty.StringVal(name), cty.StringVal("owner")
		objects[i/4] = cty.ObjectVal(map[string]cty.Value{name: names[i]})
	}
	tuple, last := cty.TupleVal(names), names[size-1]
	for name, args := range map[string][]cty.Value{
		"compact":  {tuple},
		"concat":   {tuple, tuple},
		"contains": {cty.SetVal(names), last},
		"distinct": {tuple},
		"element":  {tuple, cty.NumberIntVal(7)},
		"flatten":  {cty.TupleVal([]cty.Value{tuple, tuple})},
		"format":   {cty.StringVal("%s-%03d"), last, cty.NumberIntVal(7)},
		"index":    {tuple, last},
		"join":     {last, tuple},
		"keys":     {cty.MapVal(owners)},
		"length":   {cty.SetVal(names)},
		"lookup":   {cty.MapVal(owners), last, last},
		"merge":    objects,
		"tolist":   {tuple},
		"tomap":    {cty.ObjectVal(owners)},
		"toset":    {tuple},
		"values":   {cty.MapVal(owners)},
		"zipmap":   {tuple, tuple},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, ok := funcs.PlainShortcutFor(name)(args); !ok {
					b.Fatal("declined")
				}
			}
		})
	}
}
