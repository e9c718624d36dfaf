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
	run := log.Runs[0]
	described := sarifRule{rule.Code, sarifMessage{rule.Description}, sarifMessage{rule.Description}, sarifMessage{rule.Help}}
	isBare := func(r sarifRule) bool { return r.Description.Text == "" || r.Full.Text == "" || r.Help.Text == "" }
	if got := run.Tool.Driver.Rules; len(got) != 2 || !slices.Contains(got, described) || slices.ContainsFunc(got, isBare) {
		t.Errorf("the rules are %+v", got)
	}
	for _, result := range run.Results {
		if len(result.Locations) != 1 || result.Locations[0].Physical.Region.StartLine != 1 {
			t.Errorf("a diagnostic with no place is at %+v", result.Locations)
		}
	}
}
