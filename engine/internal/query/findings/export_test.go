package findings

import (
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/model"
)

// AddRule puts a rule in the catalogue until the test ends.
func AddRule(t *testing.T, rule *Rule) {
	before := catalogue
	catalogue = append(slices.Clip(catalogue), rule)
	t.Cleanup(func() { catalogue = before })
}

// PanicsWhen gives, by the phase of a check, a Run function that calls crash in it.
func PanicsWhen(crash func()) map[string]func(*Pass) {
	everything := func(expr.Expr) bool { return true }
	return map[string]func(*Pass){
		"running":    func(*Pass) { crash() },
		"inspecting": func(p *Pass) { p.Inspect(everything, func(*Pass, occurrence) { crash() }) },
		"finishing":  func(p *Pass) { p.AfterWalk(crash) },
		"confirming": func(p *Pass) {
			p.Inspect(everything, func(p *Pass, n occurrence) {
				p.Propose(candidate{in: n, isWrong: func(address.Path) bool { crash(); return false }})
			})
		},
		"describing": func(p *Pass) {
			p.Report(hcl.Range{}, "", func() model.Diagnostic { crash(); return model.Diagnostic{} })
		},
	}
}
