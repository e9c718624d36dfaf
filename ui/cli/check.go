package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/present"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

func checkCommand(c *call) command {
	var strict, sarif bool
	var known []string
	codes := "\n\nCodes for --ignore:"
	for _, rule := range engine.Rules() {
		known = append(known, rule.Code)
		codes += "\n  " + rule.Code + ": " + rule.Description
	}
	var check command
	var isPartial atomic.Bool
	diagnose := func(ctx context.Context, snapshot *engine.Snapshot) ([]model.Diagnostic, error) {
		notLoaded, err := snapshot.NotLoaded(ctx)
		if err != nil {
			return nil, err
		}
		isPartial.CompareAndSwap(false, len(notLoaded) > 0)
		diagnostics, err := diagnosticsOf(ctx, snapshot, c.options.Ignore)
		return present.NotChecked(diagnostics, notLoaded), err
	}
	// ending gives status 4 where --strict found nothing wrong, but could not read everything.
	ending := func(q *query, err error) error {
		if err != nil || !strict || !isPartial.Load() || q.failed || q.errorCount > 0 {
			return err
		}
		fmt.Fprintln(q.stderr, "\n--strict cannot tell, since a part of the configuration is not loaded; 'tfpeel unknowns' lists each.")
		return errCannotTell
	}
	check = command{
		name: "check", summary: "Report errors, and the mistakes that Terraform lets through", moreHelp: codes,
		examples:  []string{"check --strict -var-file=prod.tfvars", "check --all", "check --ignore lexical-order --format sarif"},
		hostFlags: []flag{textFlag("tour", "verify the tour in `FILE` against its module instead", &c.tour)},
		// A tour names its own inputs, so checking one loads nothing beforehand.
		run: func(ctx context.Context, args []string) error {
			if c.tour != "" {
				return c.checkTour(ctx, args, sarif)
			}
			return c.checkDeployed(ctx, check, args)
		},
		guestFlags: []flag{
			switchFlag("strict", "exit with 1 for warnings too, and with 4 if a module is not loaded", &strict),
			parsedFlag("ignore", "leave out the findings with this `CODE`; repeats", func(code string) error {
				if !slices.Contains(known, code) {
					return fmt.Errorf("no finding has that code; the codes are %s", strings.Join(known, ", "))
				}
				c.options.Ignore = append(c.options.Ignore, code)
				return nil
			}),
			c.formatFlag(func(format string) { sarif, c.json = format == "sarif", format != "text" }, "text", "json", "sarif"),
		},
		answer: func(ctx context.Context, q *query) error {
			diagnostics, err := diagnose(ctx, q.snapshot)
			if err != nil {
				return err
			}
			q.errorsShown, q.failed = true, strict && report.Count(diagnostics, model.Warning) > 0
			if sarif {
				return ending(q, q.out.SARIF(report.Placed(diagnostics, q.snapshot), programVersion(), q.folder.relativePath()))
			}
			return ending(q, q.out.Check(ctx, q.snapshot, diagnostics))
		},
		answerAll: func(ctx context.Context, q *query) error {
			q.leaveOutNeverDeployed()
			answers, err := askAll(ctx, q, func(snapshot *engine.Snapshot, a *report.Answer[report.Excerpts]) (err error) {
				if a.Diagnostics, err = diagnose(ctx, snapshot); err == nil && !q.json {
					a.Value, err = report.ExcerptsOf(ctx, snapshot, a.Diagnostics)
				}
				if sarif {
					a.Diagnostics = report.Placed(a.Diagnostics, snapshot)
				}
				return err
			})
			hasWarning := func(a report.Answer[report.Excerpts]) bool { return report.Count(a.Diagnostics, model.Warning) > 0 }
			q.errorsShown, q.failed = true, strict && slices.ContainsFunc(answers, hasWarning)
			if sarif {
				return ending(q, errors.Join(err, q.out.SARIF(report.MergedDiagnostics(answers), programVersion(), q.repository.folder.relativePath())))
			}
			return ending(q, errors.Join(err, q.out.CheckAll(answers)))
		},
	}
	return check
}

// checkDeployed checks each of the root's environments, unless the command line says what to check.
func (c *call) checkDeployed(ctx context.Context, check command, args []string) error {
	dir, err := atMostOne(args)
	if err != nil || c.isGuest() || c.all || c.environment != "" || c.layer != nil {
		return c.runQuery(ctx, check, args)
	}
	if c.repository, err = c.openRepository(dir); err != nil {
		return err
	}
	q := &query{call: c}
	if q.environments, err = c.repository.Deployed(ctx); err != nil {
		return err
	}
	if len(q.environments) == 0 {
		return c.runQuery(ctx, check, args)
	}
	return q.printAnswer(ctx, check.answerAll)
}

func diagnosticsOf(ctx context.Context, snapshot *engine.Snapshot, ignored []string) ([]model.Diagnostic, error) {
	findings, err := snapshot.Findings(ctx)
	diagnostics := slices.Concat(snapshot.Diagnostics, findings)
	// The engine applies --ignore too, but a served module was loaded before its guest typed the flag.
	return slices.DeleteFunc(diagnostics, func(d model.Diagnostic) bool {
		return d.Severity != model.Error && slices.Contains(ignored, d.Code)
	}), err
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
