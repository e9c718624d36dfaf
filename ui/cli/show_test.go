package cli

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

func TestPlanFileNamesAreSafeAndDistinct(t *testing.T) {
	answers := []report.Answer[*engine.Export]{{Root: "live/web", Name: "prod"}, {Root: "a/b", Name: "c"}, {Root: "a", Name: "b-c"}}
	for _, name := range []string{"../../x", "..", "/", "-rf", "NUL", "dev", "Dev", "a\nb\x1b", `c:\d`, strings.Repeat("東", 200)} {
		answers = append(answers, report.Answer[*engine.Export]{Root: ".", Name: name})
	}
	names, seen := planFileNames(answers), map[string]bool{"nul.json": true}
	if names[0] != "live-web-prod.json" {
		t.Errorf("an ordinary name is %q", names[0])
	}
	for i, name := range names {
		if !regexp.MustCompile(`^[\pL\w+][\pL\w+-]*\.json$`).MatchString(name) || len(name) > 128 || seen[strings.ToLower(name)] {
			t.Errorf("%q of %s is written to %q", answers[i].Name, answers[i].Root, name)
		}
		seen[strings.ToLower(name)] = true
	}
}
