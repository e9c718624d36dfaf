package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

// A query is what a command's answer is given: one loaded module, or under --all some environments, and the printer for the output.
type query struct {
	*call
	// argument is the command's own, and dir the DIR that was typed, if any.
	argument, dir string
	// folder is zero for a guest.
	folder  folder
	project *engine.Project
	// snapshot is the project evaluated up to --layer.
	snapshot     *engine.Snapshot
	environments []model.Environment
	out          *report.Printer
	// errorCount totals the errors of the snapshots that evaluate gave. Any makes the exit status 1.
	errorCount int
	// An answer sets errorsShown if it lists those errors, and failed to exit with 1 for a reason of its own.
	errorsShown, failed bool
	// mocked is set if the answer may rest on mock_outputs, and mocksShown if it says so itself.
	mocked, mocksShown bool
}

// runQuery loads the module and prints a command's answer.
func (c *call) runQuery(ctx context.Context, row command, args []string) error {
	dir, err := atMostOne(args)
	if err != nil {
		return err
	}
	q := &query{call: c, mocksShown: row.name == "show" || row.name == "check"}
	if row.argument != "" {
		if dir == "" {
			return fmt.Errorf("%s needs %s, as in: tfpeel %s", row.name, row.argument, row.examples[0])
		}
		q.argument, dir = dir, ""
	}
	if c.all {
		return q.runSurvey(ctx, row, dir)
	}
	if q.dir = dir; !row.loadsItself {
		if q.folder, q.project, err = c.load(ctx, dir, c.environment); err != nil {
			return err
		}
	}
	return q.print(ctx, row)
}

func (q *query) print(ctx context.Context, row command) (err error) {
	if !row.loadsItself {
		if q.snapshot, err = q.evaluate(ctx, q.project); err != nil {
			return err
		}
		if row.argument == "ADDRESS" && q.project.IsUnit() {
			q.narrowMocks(q.snapshot.Why(ctx, q.argument))
		}
	}
	return q.printAnswer(ctx, row.answer)
}

func (q *query) printAnswer(ctx context.Context, answer func(context.Context, *query) error) error {
	errorsAre := "The configuration has %s; 'tfpeel check' shows more."
	if q.environments != nil {
		if q.layer != nil {
			return errors.New("--layer is for one environment, since each has its own layers")
		}
		errorsAre = "The environments have %s; 'tfpeel check --all' shows more."
	}
	q.out = report.New(q.stdout, q.printOptions())
	err := answer(ctx, q)
	if flushErr := q.out.Flush(); flushErr != nil && !isClosedPipe(flushErr) && !errors.Is(err, flushErr) {
		return errors.Join(err, flushErr) // Either may be a bug, which must be reported.
	}
	if err == nil && q.mocked && !q.mocksShown && !q.json {
		fmt.Fprintln(q.stderr, "\n"+mockNotice)
	}
	if q.errorCount > 0 && !q.errorsShown && !q.json {
		fmt.Fprintf(q.stderr, "\n"+errorsAre+"\n", draw.Count(q.errorCount, "error"))
	}
	if err == nil && (q.errorCount > 0 || q.failed) {
		return errReported
	}
	return err
}

// evaluate gives a project's snapshot at --layer, and counts its errors towards the exit status.
func (q *query) evaluate(ctx context.Context, project *engine.Project) (*engine.Snapshot, error) {
	layer, err := q.lastLayer(project)
	if err != nil {
		return nil, err
	}
	snapshot, err := project.At(ctx, layer)
	if err != nil {
		return nil, err
	}
	q.errorCount += report.Count(snapshot.Diagnostics, model.Error)
	q.mocked = q.mocked || engine.NotesMocks(snapshot.Diagnostics)
	return snapshot, nil
}

func (f *flags) lastLayer(project *engine.Project) (int, error) {
	last := len(project.Layers()) - 1
	switch {
	case f.layer == nil:
		return last, nil
	case *f.layer > last:
		return 0, fmt.Errorf("there is no layer %d: the last is %d, %s", *f.layer, last, project.Layers()[last].Name)
	}
	return *f.layer, nil
}
