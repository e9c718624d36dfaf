package engine

import (
	"os"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfpeel/tfpeel/engine/internal/casetest"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
)

// Wherever a walk says that the value is still a copy, HCL must have produced
// that very value there.
func TestEveryStepExplainsTheValue(t *testing.T) {
	cases, err := casetest.All(os.DirFS("testdata/cases"))
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for _, c := range cases {
		options := Options{Dir: casetest.Dir, Env: c.Env, Tofu: c.Tofu}
		for _, input := range c.Inputs {
			options.Inputs = append(options.Inputs, Input(input))
		}
		project, err := Load(c.FS, options)
		if err != nil {
			t.Fatal(err)
		}
		s, err := project.At(t.Context(), len(project.Layers())-1)
		if err == nil {
			_, err = queryPoint(t.Context(), s, func(x *query.Query) int {
				x.EachResult(func(target query.Target) { checked += checkCopies(t, x, c.Name, target) })
				return checked
			})
		}
		if err != nil {
			t.Fatal(c.Name, err)
		}
	}
	if checked < 3000 {
		t.Errorf("only %d steps were checked", checked)
	}
}

func checkCopies(t *testing.T, x *query.Query, name string, target query.Target) (checked int) {
	address.Leaves(target.Value, nil, func(path address.Path, leaf cty.Value) {
		leaf, _ = leaf.Unmark()
		if !leaf.IsKnown() || leaf.IsNull() || !leaf.Type().IsPrimitiveType() {
			return
		}
		x.Asker(target)(path, trace.Query{Observe: func(v trace.Visit) bool {
			if v.Copied && len(v.Path.Parts()) == len(v.Path) {
				checked++
				if !convertsTo(v.Value, leaf) {
					t.Errorf("%s: %s%s is %#v, and a step on its way has %#v", name, target.Base(), path, leaf, v.Value)
				}
			}
			return true
		}})
	})
	return checked
}

// convertsTo allows for a value that went through any primitive type.
func convertsTo(from, to cty.Value) bool {
	from, _ = from.Unmark()
	for _, ty := range []cty.Type{cty.String, cty.Number, cty.Bool} {
		a, errA := convert.Convert(from, ty)
		b, errB := convert.Convert(to, ty)
		if errA == nil && errB == nil && a.RawEquals(b) {
			return true
		}
	}
	return false
}
