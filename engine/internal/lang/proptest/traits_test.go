package proptest

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
)

// The traits that can be observed are held to the implementations.
func TestTraitsAreTrue(t *testing.T) {
	ctx, s := functionScope(), newSource(1)
	for _, name := range functionNames() {
		f := funcs.Lookup(name)
		if !f.Has(funcs.EmptyWithArgument|funcs.MarksSensitive|funcs.Impure) && f.Flow != funcs.Selects {
			continue
		}
		called := 0
		for range 200 {
			args := likelyArgs(s, name)
			if f.Has(funcs.Impure) {
				args = []cty.Value{cty.StringVal("a")}[:len(ctx.Functions[name].Params())]
			}
			result, diags := callThroughHCL(ctx, name, args)
			if diags.HasErrors() {
				continue
			}
			called++
			if f.Has(funcs.Impure) && result.IsKnown() || f.Has(funcs.MarksSensitive) && !result.HasMark(funcs.Sensitive) {
				t.Fatalf("%s(%#v) = %#v", name, args, result)
			}
			result, _ = result.Unmark()
			if len(args) != 1 || args[0].IsMarked() || !hasValue(args[0]) || !args[0].CanIterateElements() || !hasValue(result) {
				continue
			}
			empty := result.RawEquals(cty.Zero) || result.CanIterateElements() && result.LengthInt() == 0
			if f.Has(funcs.EmptyWithArgument) && empty != (args[0].LengthInt() == 0) ||
				f.Flow == funcs.Selects && result.LengthInt() > args[0].LengthInt() {
				t.Fatalf("%s(%#v) = %#v", name, args, result)
			}
		}
		if called == 0 {
			t.Errorf("no call to %s succeeded", name)
		}
	}
}

func hasValue(v cty.Value) bool { return v.IsKnown() && !v.IsNull() }
