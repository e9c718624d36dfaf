package proptest

import (
	"strconv"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
)

// fleet returns 25,000 objects as an object and as a tuple. If varied is set,
// half of them lack an attribute.
func fleet(varied bool) (object, tuple cty.Value) {
	byName := map[string]cty.Value{}
	for i := range 25_000 {
		attrs := map[string]cty.Value{"size": cty.NumberIntVal(int64(i)), "zone": cty.StringVal("a")}
		if varied && i%2 == 0 {
			delete(attrs, "zone")
		}
		byName["m"+strconv.Itoa(i)] = cty.ObjectVal(attrs)
	}
	object = cty.ObjectVal(byName)
	return object, cty.TupleVal(object.AsValueSlice())
}

func BenchmarkConform(b *testing.B) {
	const machine = `object({ size = string, zone = optional(string, "b"), tags = optional(map(string), {}) })`
	object, tuple := fleet(true)
	typed, err := fastcty.Convert(object, cty.Map(cty.ObjectWithOptionalAttrs(
		map[string]cty.Type{"size": cty.Number, "zone": cty.String}, []string{"zone"})))
	if err != nil {
		b.Fatal(err)
	}
	for _, c := range []struct {
		name, constraint string
		v                cty.Value
	}{
		{"object to map", "map(" + machine + ")", object},
		{"map to map", "map(" + machine + ")", typed},
		{"tuple to list", "list(" + machine + ")", tuple},
		{"object to any", "map(any)", object},
		{"tuple to any", "list(any)", tuple},
	} {
		ty, defaults := constraint(b, c.constraint)
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if _, err := fastcty.Conform(c.v, ty, defaults); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkUnify(b *testing.B) {
	object, tuple := fleet(false)
	for name, pair := range map[string][2]cty.Value{
		"object": {object, cty.EmptyObjectVal},
		"tuple":  {tuple, cty.EmptyTupleVal},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, _, ok := fastcty.Unify(pair[0], pair[1]); !ok {
					b.Fatal("not unified")
				}
			}
		})
	}
}
