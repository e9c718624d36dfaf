package cli

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

func showCommand(c *call) command {
	var format, out string
	// startExport refuses the flags that do not go with a plan.
	startExport := func(q *query) error {
		q.json, q.mocksShown = false, false // a plan has no room for errors and notes, so standard error gets them
		switch {
		case format != "plan" || q.all != (out != ""):
			return errors.New("these go together: tfpeel show --format plan --all --out DIR")
		case q.options.State != "" || q.options.Plan != "":
			return errors.New("--format plan creates everything, so it takes no --state or --plan; --assume supplies an unknown")
		}
		return nil
	}
	return command{
		name: "show", summary: "List every instance and output, with each attribute's origin",
		examples: []string{"show -var-file=prod.tfvars", "show --layer 1 --json", "show --format plan --all --out plans"},
		hostFlags: []flag{
			c.formatFlag(func(typed string) { format = typed }, "text", "json", "plan"),
			textFlag("out", "with --all, write each environment's plan into `DIR`", &out),
		},
		answer: func(ctx context.Context, q *query) error {
			if format != "plan" && out == "" {
				q.errorsShown, q.out.JSON = true, q.json || format == "json"
				return q.out.Show(ctx, q.project, q.snapshot)
			}
			if err := startExport(q); err != nil {
				return err
			}
			plan, err := q.snapshot.Export(ctx)
			if err == nil {
				err = q.out.Export(plan)
			}
			if err != nil && !isClosedPipe(err) {
				return err
			}
			return q.nameMissing(plan.Missing)
		},
		answerAll: func(ctx context.Context, q *query) error {
			if err := startExport(q); err != nil {
				return err
			}
			return q.exportAll(ctx, expandHome(out))
		},
	}
}

// nameMissing lists what a plan lacks, and fails the command for it unless the configuration's errors do.
func (q *query) nameMissing(missing []string) error {
	if len(missing) == 0 {
		return nil
	}
	fmt.Fprintln(q.stderr, "The plan is not complete, so a policy cannot see these; 'tfpeel unknowns' says what each needs:")
	for _, line := range missing {
		fmt.Fprintln(q.stderr, "  "+model.Printable(line))
	}
	if q.errorCount > 0 {
		return nil
	}
	return errCannotTell
}

// exportAll writes a plan for each environment. One that does not load has a file too, so that no earlier plan stands for it.
func (q *query) exportAll(ctx context.Context, dir string) error {
	if q.chdir != "" {
		dir = absolute(q.chdir, dir)
	}
	answers, err := askAll(ctx, q, func(snapshot *engine.Snapshot, a *report.Answer[*engine.Export]) (err error) {
		a.Value, err = snapshot.Export(ctx)
		return err
	})
	if err == nil {
		err = os.MkdirAll(dir, 0o755)
	}
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if q.options.ShowSensitive {
		mode = 0o600
	}
	var missing []string
	for i, name := range planFileNames(answers) {
		plan := answers[i].Value
		if plan == nil {
			plan = engine.FailedExport(q.options.Tofu)
			plan.Missing = []string{"the environment cannot be evaluated"}
		}
		var encoded bytes.Buffer
		printer := report.New(&encoded, report.Options{})
		_ = os.Remove(filepath.Join(dir, name)) // so that a link is replaced and not followed; a failure shows in creating
		if err := errors.Join(printer.Export(plan), printer.Flush(), folder{path: dir}.createWithMode(name, encoded.Bytes(), mode)); err != nil {
			return err
		}
		for _, line := range plan.Missing {
			missing = append(missing, name+": "+line)
		}
	}
	fmt.Fprintf(q.stderr, "Wrote %s to %s.\n", draw.Count(len(answers), "plan"), model.Printable(dir))
	return q.nameMissing(missing)
}

// planFileNames gives each environment a name of its own that any system takes: live-web-prod.json for prod of live/web.
// One that would be too long, or differ from another only in case or punctuation, ends in a hash.
func planFileNames(answers []report.Answer[*engine.Export]) []string {
	const longest = 100
	word, device := regexp.MustCompile(`[\pL\pN_]+`), regexp.MustCompile(`(?i)^(con|prn|aux|nul|(com|lpt)\pN)$`)
	names, uses := make([]string, len(answers)), map[string]int{}
	for i, a := range answers {
		names[i] = strings.Join(word.FindAllString(a.Root+" "+a.Name, -1), "-")
		uses[strings.ToLower(names[i])]++
	}
	for i, name := range names {
		if name == "" || len(name) > longest || uses[strings.ToLower(name)] > 1 || device.MatchString(name) {
			sum := sha256.Sum256([]byte(answers[i].Root + "\x00" + answers[i].Name))
			name = fmt.Sprintf("%s+%x", strings.ToValidUTF8(name[:min(len(name), longest)], ""), sum[:6])
		}
		names[i] = name + ".json"
	}
	return names
}
