package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
)

// provisioners checks the references in a resource's provisioners, which give it no value.
func (d *decoder) provisioners() {
	connections, provisioners := d.takeBlocks("connection"), d.takeBlocks("provisioner")
	if len(provisioners) == 0 { // a connection alone is never read
		return
	}
	d.compiler.Enter(expr.NewSelf())
	defer d.compiler.Leave()
	anyOnDestroy := false
	for _, block := range provisioners {
		if len(block.Labels) == 1 && slices.Contains([]string{"chef", "habitat", "puppet", "salt-masterless"}, block.Labels[0]) {
			d.errorf(block.DefRange(), `The "`+block.Labels[0]+`" provisioner has been removed`, "It was last in Terraform 0.14.")
		}
		d.Provisioners = append(d.Provisioners, block.Labels...)
		d.keyword(block.Body, "on_failure", "continue", "fail")
		onDestroy := d.keyword(block.Body, "when", "create", "destroy") == "destroy"
		anyOnDestroy = anyOnDestroy || onDestroy
		d.provisionerBody(block, onDestroy)
	}
	for _, block := range connections {
		d.provisionerBody(block, anyOnDestroy)
	}
}

func (d *decoder) provisionerBody(block *hclsyntax.Block, onDestroy bool) {
	body := d.compiler.Body(block.Body, block.DefRange(), expr.Layout{})
	d.orderOnlyRefs = append(d.orderOnlyRefs, d.takeRefs()...)
	if !onDestroy {
		return
	}
	for _, ref := range slices.Concat(expr.OuterRefs(body), expr.LoopRefs(body)) {
		if ref.Kind == expr.RefDeclared || ref.Name == "each.value" {
			d.errorf(ref.SrcRange, "Invalid reference from destroy provisioner",
				"When the resource is destroyed, %s may be gone. Only self, count.index and each.key can be read.", ref.Name)
		}
	}
}

func (d *decoder) keyword(body *hclsyntax.Body, name string, allowed ...string) string {
	e := take(body, name)
	if e == nil {
		return ""
	}
	word := hcl.ExprAsKeyword(unquote(e))
	if !slices.Contains(allowed, word) {
		d.errorf(e.Range(), `Invalid "`+name+`" keyword`, "%s is %s.", name, strings.Join(allowed, " or "))
	}
	return word
}
