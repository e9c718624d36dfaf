package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	urfave "github.com/urfave/cli/v3"

	"github.com/tfpeel/tfpeel/model"
)

func checkFlags(c *call) []urfave.Flag {
	return []urfave.Flag{
		switchFlag("strict", "exit with 1 for warnings too", &c.strict),
		listFlag("ignore", "leave out the findings with this `CODE`; repeats", &c.options.Ignore),
		parsed("format", "print as `FORMAT`: text, json or sarif", func(format string) error {
			if !slices.Contains([]string{"text", "json", "sarif"}, format) {
				return errors.New("expected text, json or sarif")
			}
			c.format, c.json = format, format != "text"
			return nil
		}),
	}
}

func check(ctx context.Context, q *query) error {
	snapshot, err := q.snapshot(ctx)
	if err != nil {
		return err
	}
	findings, err := snapshot.Findings(ctx)
	if err != nil {
		return err
	}
	// A served module was loaded before its guest said what to ignore.
	diagnostics := slices.DeleteFunc(slices.Concat(snapshot.Diagnostics, findings), func(d model.Diagnostic) bool {
		return d.Severity != model.Error && slices.Contains(q.options.Ignore, d.Code)
	})
	q.errorsShown = true
	if q.format == "sarif" {
		err = q.out.SARIF(diagnostics, programVersion(), q.folder.fromShell())
	} else {
		err = q.out.Check(ctx, snapshot, diagnostics)
	}
	if err == nil && q.strict && count(diagnostics, model.Warning) > 0 {
		return errFaulty
	}
	return err
}

// fromShell gives the way from the working folder to the module, since code
// review tools look for files from the top of the repository.
func (d folder) fromShell() string {
	shell, err := os.Getwd()
	if err == nil {
		shell, err = filepath.EvalSymlinks(shell)
	}
	if err != nil {
		return "."
	}
	way, err := filepath.Rel(shell, d.path)
	if err != nil {
		return "."
	}
	return filepath.ToSlash(way)
}
