package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/base/suggest"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
)

// actionKeys lists the addresses of the action blocks among a module's statements.
func actionKeys(statements []*hclsyntax.Block) (keys []string) {
	for _, block := range statements {
		if block.Type == "action" {
			keys = append(keys, "action."+strings.Join(block.Labels, "."))
		}
	}
	return keys
}

// action checks the references in an action block, which gives no value.
func (d *decoder) action() {
	d.take("provider")
	d.compiler.Check = func(ref *expr.Ref) hcl.Diagnostics {
		if strings.HasPrefix(ref.Name, "caller.") { // in a later Terraform, the resource that triggers it
			return nil
		}
		return d.module.CheckRef(ref)
	}
	d.repetition(&hclsyntax.Body{})
	d.compiler.Body(d.body, d.Range, expr.Layout{})
}

// actionTrigger checks the references in a lifecycle's action_trigger block.
func (d *decoder) actionTrigger(block *hclsyntax.Block) {
	d.compiler.Compile(take(block.Body, "condition"))
	d.takeRefs()
	for _, item := range d.list(take(block.Body, "actions")) {
		for _, steps := range unquote(item).Variables() {
			path := pathOf(steps)
			key := path[:min(len(path), 3)].Address()
			if steps.RootName() == "action" && !slices.Contains(d.module.actions, key) && !d.module.HasSyntaxError {
				d.errorf(item.Range(), "action_trigger actions references non-existent action",
					"This module declares no %s.%s", key, suggest.Question(key, d.module.actions))
			}
		}
	}
}
