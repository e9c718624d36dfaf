package engine_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/anmitsu/go-shlex"

	"github.com/tfpeel/tfpeel/engine/internal/casetest"
	"github.com/tfpeel/tfpeel/ui/cli"
)

func TestRecordedCasesAsText(t *testing.T) {
	eachCase(t, func(t *testing.T, c *casetest.Case) {
		if len(c.Lines("says"))+len(c.Lines("never")) == 0 {
			return
		}
		dir := t.TempDir()
		if err := os.CopyFS(dir, c.FS); err != nil {
			t.Fatal(err)
		}
		t.Chdir(filepath.Join(dir, c.Root))
		for _, pair := range c.Env {
			name, value, _ := strings.Cut(pair, "=")
			t.Setenv(name, value)
		}
		for _, word := range []string{"says", "never"} {
			for _, line := range c.Lines(word) {
				call, pattern, _ := strings.Cut(line, " => ")
				var out, errs strings.Builder
				status := cli.Run(t.Context(), must(shlex.Split(call, true))(t), &out, &errs)
				if status > 1 || regexp.MustCompile(pattern).MatchString(out.String()) != (word == "says") {
					t.Errorf("%s: %s: exit %d:\n%s%s", word, line, status, &out, &errs)
				}
			}
		}
	})
}
