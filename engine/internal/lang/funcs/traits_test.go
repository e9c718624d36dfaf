package funcs

import (
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty/function"
)

func TestEveryFunctionHasARow(t *testing.T) {
	for _, tofu := range []bool{false, true} {
		names := Names(tofu)
		for _, name := range []string{"try", "can", "templatefile", "templatestring", "provider::terraform::encode_expr"} {
			if !slices.Contains(names, name) {
				t.Errorf("tofu=%v: no row for %s", tofu, name)
			}
		}
		if slices.Contains(names, "cidrcontains") != tofu || slices.Contains(names, "convert") == tofu {
			t.Errorf("tofu=%v: got the other program's functions", tofu)
		}
	}
	for name, f := range functions {
		ways := 0
		for _, has := range []bool{f.impl != function.Function{}, f.bind != nil, f.Has(NeedsEvaluator)} {
			if has {
				ways++
			}
		}
		if ways != 1 {
			t.Errorf("%s needs just one of impl, bind and NeedsEvaluator", name)
		}
		if (f.Format != "") != (f.Flow == Decodes || f.Flow == Serializes) {
			t.Errorf("%s: a Format goes with Decodes and Serializes", name)
		}
		if f.Has(HoistsMarks) && f.shortcut == nil {
			t.Errorf("%s: HoistsMarks is about a shortcut, and it has none", name)
		}
	}
	if Lookup("provider::aws::arn_parse").Flow != RunsInProvider || Lookup("provider::terraform::encode_expr").Flow != Computes {
		t.Error("only the built-in provider's functions can be computed")
	}
}
