package expr

import (
	"context"
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// Constant compiles and evaluates an expression that may refer to nothing, as
// in a default or a tfvars file. It is called outside Do.
func (r *Run) Constant(e Expr, hidden func(hcl.Range) bool) (compiled Expr, value cty.Value, diags hcl.Diagnostics) {
	compiler := Compiler{Mode: Constant, SecretRanges: hidden}
	compiled = compiler.Compile(e)
	value, diags = r.Evaluate(nil, compiled)
	return compiled, value, append(compiler.Diags, diags...)
}

// Evaluate gives the value of a compiled expression. The host is nil for a
// constant. It is called outside Do.
func (r *Run) Evaluate(host Host, e Expr) (value cty.Value, diags hcl.Diagnostics) {
	value = cty.DynamicVal
	err := r.Do(context.Background(), func() {
		result, more := e.Value(r.Scope(host))
		countNodes(result, e.Range())
		value, diags = result, more
	})
	if limit, ok := errors.AsType[*LimitError](err); ok {
		return value, diags.Append(Limitf(e.Range(), "%v", limit))
	}
	if err != nil { // a bug, which the bug.Catch of whatever is loading reports
		panic(err)
	}
	return value, diags
}
