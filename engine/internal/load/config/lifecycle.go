package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/model"
)

// Lifecycle is a resource's lifecycle block, without its conditions.
type Lifecycle struct {
	// IgnoreChanges holds one empty path for all.
	IgnoreChanges                       []address.Path
	PreventDestroy, CreateBeforeDestroy bool
	// ReplaceTriggeredBy is compiled in the resource's loop.
	ReplaceTriggeredBy []expr.Expr
	// Range is the block's header.
	Range hcl.Range
}

// Ignores reports whether ignore_changes covers the whole of an argument or a type of block.
func (d *Decl) Ignores(name string) bool {
	return slices.ContainsFunc(d.Lifecycle.IgnoreChanges, func(path address.Path) bool {
		return len(path) == 0 || len(path) == 1 && path[0].Text() == name
	})
}

// takeLifecycle removes the lifecycle block from the body. It gives an empty one if there is none.
func (d *decoder) takeLifecycle() *hclsyntax.Body {
	blocks := d.takeBlocks("lifecycle")
	if len(blocks) == 0 {
		return &hclsyntax.Body{}
	}
	for _, extra := range blocks[1:] {
		d.errorf(extra.DefRange(), "Duplicate lifecycle block", "There is one already, at %s.", syntax.PlaceOf(blocks[0].TypeRange))
	}
	d.Lifecycle.Range = blocks[0].DefRange()
	return blocks[0].Body
}

var lifecycleArguments = []string{"create_before_destroy", "prevent_destroy", "ignore_changes", "replace_triggered_by"}

func (d *decoder) lifecycle(body *hclsyntax.Body) {
	d.checkNames(body, lifecycleArguments, "precondition", "postcondition", "action_trigger")
	if d.Kind != model.BlockResource {
		for _, attr := range syntax.Attributes(body) {
			if slices.Contains(lifecycleArguments, attr.Name) {
				d.errorf(attr.NameRange, "Invalid "+string(d.Kind)+" resource lifecycle argument", "Only a managed resource has %s.", attr.Name)
			}
		}
		if i := slices.IndexFunc(body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == "action_trigger" }); i >= 0 {
			d.errorf(body.Blocks[i].TypeRange, "Invalid "+string(d.Kind)+" resource lifecycle nested block", "Only a managed resource has actions.")
		}
		return
	}
	d.Lifecycle.CreateBeforeDestroy = d.boolean(body, "create_before_destroy", false)
	if prevent := body.Attributes["prevent_destroy"]; prevent != nil && d.Library.Tofu && len(variablesOf(inForce(prevent.Expr))) > 0 {
		d.notef(prevent.Expr.Range(), "Variables not allowed", "OpenTofu 1.11 takes only true or false here. A later one may take this.")
	} else {
		d.Lifecycle.PreventDestroy = d.boolean(body, "prevent_destroy", false)
	}
	d.ignoreChanges(inForce(take(body, "ignore_changes")))
	for _, item := range d.list(take(body, "replace_triggered_by")) {
		d.Lifecycle.ReplaceTriggeredBy = append(d.Lifecycle.ReplaceTriggeredBy, d.replaceTrigger(item))
	}
	d.orderOnlyRefs = append(d.orderOnlyRefs, d.takeRefs()...)
	for _, block := range body.Blocks {
		if block.Type == "action_trigger" {
			d.actionTrigger(block)
		}
	}
}

func (d *decoder) ignoreChanges(written expr.Expr) {
	if written != nil && hcl.ExprAsKeyword(syntax.Bare(written)) == "all" {
		d.Lifecycle.IgnoreChanges = []address.Path{nil}
		return
	}
	for _, item := range d.list(written) {
		if literalText(item) == "*" {
			d.errorf(item.Range(), "Invalid ignore_changes wildcard", "To ignore every argument, write ignore_changes = all.")
			continue
		}
		if steps := d.traversal(item); steps != nil {
			d.Lifecycle.IgnoreChanges = append(d.Lifecycle.IgnoreChanges, pathOf(steps))
			d.report(checkAttribute(d.Decl, steps.RootName(), item.Range())...)
		}
	}
}

func (d *decoder) replaceTrigger(item expr.Expr) expr.Expr {
	item = syntax.Bare(item)
	resources := 0
	for _, steps := range item.Variables() {
		switch root := steps.RootName(); {
		case startsWith(steps, "each.value"), slices.Contains([]string{"var", "local", "module", "path", "terraform"}, root):
			d.errorf(steps.SourceRange(), "Invalid reference in replace_triggered_by expression",
				"Only a resource, count.index and each.key can be read here. To go by a value, put it in a terraform_data's input.")
		case root != "each" && root != "count":
			resources++
		}
	}
	if resources != 1 {
		d.errorf(item.Range(), "Invalid replace_triggered_by expression", "Each element must refer to one resource.")
	}
	d.compiler.Check = func(ref *expr.Ref) hcl.Diagnostics { // Terraform looks the resource up for each instance
		if d.module.Target(ref) == nil {
			d.Remarks = append(d.Remarks, d.module.CheckRef(ref)...)
		}
		return nil
	}
	defer func() { d.compiler.Check = d.module.CheckRef }()
	return d.compiler.Compile(item)
}

func (d *decoder) dependsOn() {
	for _, item := range d.list(d.take("depends_on")) {
		steps := d.traversal(item)
		if steps == nil {
			continue
		}
		ref, ok := d.compiler.Compile(&hclsyntax.ScopeTraversalExpr{Traversal: steps, SrcRange: item.Range()}).(*expr.Ref)
		if !ok {
			continue
		}
		d.DependsOn = append(d.DependsOn, ref)
		if target := d.module.Target(ref); target != nil && target.IsResource() && slices.ContainsFunc(ref.Rest, isAttribute) {
			d.errorf(item.Range(), "Invalid depends_on reference", "depends_on takes a whole resource, such as %s, and no attribute.", ref.Name)
		}
	}
}

func isAttribute(step hcl.Traverser) bool {
	_, ok := step.(hcl.TraverseAttr)
	return ok
}
