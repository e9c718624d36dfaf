package findings_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/engine/internal/query/findings"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/cli"
)

func TestManualListsTheCatalogue(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/findings.md")
	if err != nil {
		t.Fatal(err)
	}
	var rows []string
	for _, rule := range engine.Rules() {
		rows = append(rows, fmt.Sprintf("- `%s`%s:", rule.Code, map[model.Severity]string{model.Note: " (note)"}[rule.Severity]))
		if rule.Help == "" {
			t.Errorf("%s has no help", rule.Code)
		}
	}
	if diff := cmp.Diff(rows, regexp.MustCompile(`(?m)^- .*?:`).FindAllString(string(manual), -1)); diff != "" {
		t.Errorf("docs/findings.md (-catalogue +manual):\n%s", diff)
	}
}

func crashInRule() { panic("a bug in a rule") }

func TestPanicInRuleFailsCheck(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(`output "a" { value = upper("a") }`), 0o600); err != nil {
		t.Fatal(err)
	}
	for phase, run := range findings.PanicsWhen(crashInRule) {
		t.Run(phase, func(t *testing.T) {
			findings.AddRule(t, &findings.Rule{Code: "crashes", Severity: model.Note, Run: run})
			for flag, fails := range map[string]bool{"--strict=false": true, "--strict": true, "--json": true, "--ignore=crashes": false} {
				var stdout, stderr strings.Builder
				status := cli.Run(t.Context(), []string{"check", "-chdir=" + dir, flag}, &stdout, &stderr)
				reported := strings.Contains(stderr.String(), "internal error") && strings.Contains(stderr.String(), "crashInRule")
				if (status != 0) != fails || reported != fails {
					t.Errorf("check %s exits with %d, and prints:\n%s%s", flag, status, &stdout, &stderr)
				}
			}
		})
	}
}
