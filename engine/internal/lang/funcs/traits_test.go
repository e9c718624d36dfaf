package funcs

import (
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty/ctytest"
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

// The traits that can be observed are held to the implementations.
func TestTraitsAreTrue(t *testing.T) {
	ctx, s := scope(Options{}), ctytest.New(1)
	for name, f := range functions {
		if !f.Has(EmptyWithArgument|MarksSensitive|Impure) && f.Flow != Selects {
			continue
		}
		called := 0
		for range 200 {
			args := likelyArgs(s, name)
			if f.Has(Impure) {
				args = []cty.Value{cty.StringVal("a")}[:len(f.impl.Params())]
			}
			result, diags := callThroughHCL(ctx, name, args)
			if diags.HasErrors() {
				continue
			}
			called++
			if f.Has(Impure) && result.IsKnown() || f.Has(MarksSensitive) && !result.HasMark(Sensitive) {
				t.Fatalf("%s(%#v) = %#v", name, args, result)
			}
			result, _ = result.Unmark()
			if len(args) != 1 || !isPlain(args[0]) || !args[0].CanIterateElements() || !hasValue(result) {
				continue
			}
			empty := result.RawEquals(cty.Zero) || result.CanIterateElements() && result.LengthInt() == 0
			if f.Has(EmptyWithArgument) && empty != (args[0].LengthInt() == 0) ||
				f.Flow == Selects && result.LengthInt() > args[0].LengthInt() {
				t.Fatalf("%s(%#v) = %#v", name, args, result)
			}
		}
		if called == 0 {
			t.Errorf("no call to %s succeeded", name)
		}
	}
}
