package expr

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// This fails if a new HCL rewords an error that hclKinds knows by its summary.
func TestHCLKindsMatchHCL(t *testing.T) {
	scope := &hcl.EvalContext{Functions: map[string]function.Function{"upper": stdlib.UpperFunc}}
	seen := map[string]bool{}
	for text, want := range map[string]ErrorKind{
		`{ for v in [1, 2] : "k" => v }`: DuplicateKey,
		`"a${[]}"`:                       BadInterpolation,
		`true ? 1 : []`:                  InconsistentBranches,
		`nothing()`:                      UnknownFunction,
		`upper()`:                        WrongArgumentCount,
		`upper("a", "b")`:                WrongArgumentCount,
	} {
		parsed, diags := hclsyntax.ParseExpression([]byte(text), "f", hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		_, diags = parsed.Value(scope)
		if len(diags) != 1 || KindOf(diags[0]) != want {
			t.Fatalf("%s gives %v, want one error of kind %d", text, diags, want)
		}
		seen[diags[0].Summary] = true
	}
	for summary := range hclKinds {
		if !seen[summary] {
			t.Errorf("no expression here gives %q", summary)
		}
	}
}
