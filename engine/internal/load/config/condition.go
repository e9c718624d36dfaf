package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
)

// Condition is a validation, precondition or postcondition.
type Condition struct {
	// Kind is the type of the block.
	Kind          string
	Test, Message expr.Expr
	// Self binds self in a postcondition.
	Self  *expr.Loop
	Range hcl.Range
}

// conditions reads those of the blocks that are of some types.
func (d *decoder) conditions(blocks []*hclsyntax.Block, types ...string) {
	for _, block := range blocks {
		if slices.Contains(types, block.Type) {
			d.condition(block)
		}
	}
	d.orderOnlyRefs = append(d.orderOnlyRefs, d.takeRefs()...)
}

func (d *decoder) condition(block *hclsyntax.Block) {
	test, message := take(block.Body, "condition"), take(block.Body, "error_message")
	if test == nil || message == nil {
		d.errorf(block.DefRange(), "Missing required argument", "A %s needs a condition and an error_message.", block.Type)
		return
	}
	d.checkNames(block.Body, nil)
	condition := &Condition{Kind: block.Type, Range: block.DefRange()}
	if block.Type == "postcondition" {
		condition.Self = d.compiler.Enter(expr.NewSelf())
		defer d.compiler.Leave()
	}
	read, isOwn := variablesOf(test), func(steps hcl.Traversal) bool { return d.Key != "" && startsWith(steps, d.Key) }
	if len(read) == 0 {
		d.errorf(test.Range(), "Invalid "+block.Type+" expression", "A condition that refers to nothing always has the same result.")
	}
	if block.Type == "validation" && !slices.ContainsFunc(read, isOwn) {
		d.errorf(test.Range(), "Invalid variable validation condition", "A validation of %s must refer to %[1]s.", d.Key)
	}
	for _, steps := range slices.Concat(read, variablesOf(message)) {
		if d.IsResource() && isOwn(steps) {
			d.errorf(steps.SourceRange(), "Invalid reference in "+block.Type, "%s cannot refer to itself. A postcondition can read self.", d.Key)
		}
	}
	condition.Test, condition.Message = d.compiler.Compile(test), d.compiler.Compile(message)
	d.Conditions = append(d.Conditions, condition)
}

// variablesOf lists the names in an expression that is not yet compiled.
func variablesOf(e expr.Expr) []hcl.Traversal {
	if text, ok := e.(syntax.JSONString); ok {
		e, _ = text.Template() // compiling reports its errors
	}
	return e.Variables()
}

func startsWith(steps hcl.Traversal, key string) bool {
	path := pathOf(steps)
	return path[:min(len(path), 2)].Address() == key || path[:min(len(path), 3)].Address() == key
}

// check reads a check block. A failed assertion does not fail a plan, so only its references matter.
func (d *decoder) check() {
	var own []string
	for _, data := range d.takeBlocks("data") {
		own = append(own, "data."+strings.Join(data.Labels, "."))
	}
	d.compiler.Check = func(ref *expr.Ref) hcl.Diagnostics {
		if slices.Contains(own, ref.Name) {
			return nil
		}
		return d.module.CheckRef(ref)
	}
	d.checkNames(d.body, nil, "assert")
	if len(d.body.Blocks) == 0 {
		d.errorf(d.Range, "Zero assert blocks", "A check needs an assert.")
	}
	d.conditions(d.body.Blocks, "assert")
}
