package proptest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
)

// variables is a module whose unknowns are Terraform's own.
type variables map[string]cty.Value

func (v *variables) Read(ref *expr.Ref) (cty.Value, hcl.Traversal, hcl.Diagnostics) {
	return (*v)[strings.TrimPrefix(ref.Name, "var.")], ref.Rest, nil
}

func (v *variables) Taint(ref *expr.Ref) expr.Taint {
	value, _, _ := v.Read(ref)
	return (expr.AfterApply | expr.Secret).Narrow(value)
}

func (v *variables) HasProvider(string) bool { return false }

func (v *variables) MeetsGuess(*expr.Call) bool { return false }

var forms = []string{
	"(@ ? @ : @)", "(true ? @ : @)", "(false ? @ : @)", "(@ == @)", "(@ != null)", "(@ + @)", "(@ - @)", "(@ < @)", "(@ > @)", "(-@)",
	"(@ && @)",
	`"x${@}${@}"`, "[@, @]", "{ a = @, (@) = 1 }", "(@)[@]", "(@).a", "(@)[*].a", "[for k, v in @ : @]", "{ for k, v in @ : k => @ if @ }",
	"try(@, @)", "can(@)", "lookup(@, @, @)", "merge(@...)", "length(@)",
	"merge(@, { a = @, b = 1, a = @ })", "merge(@, @, { c = @ })", "contains(@, @)", "distinct(@)",
	`[for v in ["s3", "no", @] : [contains(var.long, v), index(var.long, "s7"), length(var.a)]]`,
}

func randomExpression(r *rand.Rand, depth int) string {
	if depth == 0 || r.IntN(5) == 0 {
		leaves := []string{"var.a", "var.b", "var.c", "var.long", "1", "0.5", `"a"`, `"2"`, "true", "null", "[]", "{}"}
		return leaves[r.IntN(len(leaves))]
	}
	text := forms[r.IntN(len(forms))]
	for strings.Contains(text, "@") {
		text = strings.Replace(text, "@", randomExpression(r, depth-1), 1)
	}
	return text
}

func valueByHCL(e expr.Expr, scope expr.Scope) (value cty.Value, diags hcl.Diagnostics, panicked bool) {
	defer func() { panicked = recover() != nil }()
	value, diags = e.Value(scope)
	return value, diags, false
}

// Every wrapper gives what HCL's own node does, or fails where it fails.
func TestCompiledTreesAgreeWithHCL(t *testing.T) {
	library := expr.NewLibrary(files.NewStore(fstest.MapFS{}).Reader(".", ""), false)
	functions := funcs.Table(funcs.Options{})
	functions["try"], functions["can"] = tryfunc.TryFunc, tryfunc.CanFunc
	var long []cty.Value
	for i := range 20 {
		long = append(long, cty.StringVal(fmt.Sprint("s", i%12)))
	}
	r, succeeded := rand.New(rand.NewPCG(3, 4)), 0
	for seed := range 20_000 {
		values := newSource(uint64(seed))
		values.Marks = cty.NewValueMarks(funcs.Sensitive)
		host := variables{"a": values.Value(values.Type(2)), "b": values.Value(values.Type(2)), "c": values.Value(values.Type(2)),
			"long": cty.ListVal(long)}
		text := randomExpression(r, 2)
		parse := func() expr.Expr {
			parsed, _ := hclsyntax.ParseExpression([]byte(text), "f", hcl.InitialPos)
			return parsed
		}
		scope := &hcl.EvalContext{Variables: map[string]cty.Value{"var": cty.ObjectVal(host)}, Functions: functions}
		want, wantDiags, panicked := valueByHCL(parse(), scope)
		if panicked {
			continue
		}
		run := expr.NewRun(library)
		if err := run.Do(t.Context(), func() {
			got, diags := (&expr.Compiler{}).Compile(parse()).Value(run.Scope(&host))
			if diags.HasErrors() != wantDiags.HasErrors() || !diags.HasErrors() && !got.RawEquals(want) {
				t.Fatalf("%d: %s\nwith %#v\ngot  %#v %v\nwant %#v %v", seed, text, host, got, diags, want, wantDiags)
			}
		}); err != nil {
			t.Fatal(text, err)
		}
		if !wantDiags.HasErrors() {
			succeeded++
		}
	}
	if succeeded < 5000 {
		t.Errorf("only %d expressions had a value", succeeded)
	}
}
