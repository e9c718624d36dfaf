package report

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

func TestSARIFDescribesTheRulesThatFired(t *testing.T) {
	rule := engine.Rules()[0]
	text := printed(t, Options{}, func(p *Printer) {
		if err := p.SARIF([]model.Diagnostic{{Code: rule.Code}, {Code: rule.Code}, {Severity: model.Error}}, "1", "."); err != nil {
			t.Fatal(err)
		}
	})
	var log sarifLog
	if err := json.Unmarshal([]byte(text), &log); err != nil {
		t.Fatal(err)
	}
	got, described := log.Runs[0].Tool.Driver.Rules, sarifRule{rule.Code, sarifMessage{rule.Description}, sarifMessage{rule.Help}}
	if len(got) != 2 || !slices.Contains(got, described) || !slices.Contains(got, sarifRule{ID: "configuration"}) {
		t.Errorf("the rules are %+v", got)
	}
}
