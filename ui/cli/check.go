package cli

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

func checkCommand(c *call) command {
	var strict, sarif bool
	codes := "\n\nCodes for --ignore:"
	for _, rule := range engine.Rules() {
		codes += "\n  " + rule.Code + ": " + rule.Description
	}
	return command{
		name: "check", summary: "Report errors, and the mistakes that Terraform lets through", moreHelp: codes,
		examples: []string{"check --strict -var-file=prod.tfvars", "check --ignore lexical-order --format sarif"},
		guestFlags: []flag{
			switchFlag("strict", "exit with 1 for warnings too", &strict),
			listFlag("ignore", "leave out the findings with this `CODE`; repeats", &c.options.Ignore),
			parsedFlag("format", "print as `FORMAT`: text, json or sarif", func(format string) error {
				if !slices.Contains([]string{"text", "json", "sarif"}, format) {
					return errors.New("expected text, json or sarif")
				}
				sarif, c.json = format == "sarif", format != "text"
				return nil
			}),
		},
		answer: func(ctx context.Context, q *query) error {
			findings, err := q.snapshot.Findings(ctx)
			if err != nil {
				return err
			}
			// The engine applies --ignore too, but a served module was loaded before its guest typed the flag.
			diagnostics := slices.DeleteFunc(slices.Concat(q.snapshot.Diagnostics, findings), func(d model.Diagnostic) bool {
				return d.Severity != model.Error && slices.Contains(q.options.Ignore, d.Code)
			})
			q.errorsShown, q.failed = true, strict && report.Count(diagnostics, model.Warning) > 0
			if sarif {
				return q.out.SARIF(diagnostics, programVersion(), q.folder.relativePath())
			}
			return q.out.Check(ctx, q.snapshot, diagnostics)
		},
	}
}

// relativePath leads from the working folder to the module, since SARIF viewers look for files from the top of the repository.
func (d folder) relativePath() string {
	working, findErr := new(flags).findFolder("")
	path, err := filepath.Rel(working.path, d.path)
	if findErr != nil || err != nil {
		return "."
	}
	return filepath.ToSlash(path)
}
