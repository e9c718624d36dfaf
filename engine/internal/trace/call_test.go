package trace

import (
	"testing"

	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
)

func TestEveryFlowHasARule(t *testing.T) {
	for flow, rule := range rules {
		f := funcs.Function{Flow: funcs.Flow(flow)}
		computed := f.Flow == funcs.Computes || f.Flow == funcs.RunsInProvider
		asWhole := rule.whole != nil || rule.known != nil
		if moves := f.Has(funcs.MovesElements); (rule.element != nil) != moves || asWhole != (!moves && !computed) {
			t.Errorf("flow %d has no rule, or the wrong kind", flow)
		}
	}
}
