package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

// A query is a question about one module, with the printer for its answer.
type query struct {
	*call
	argument string
	// folder is zero for a guest.
	folder  folder
	project *engine.Project
	out     *report.Printer
	// errors counts those in the snapshots that the answer rests on.
	errors int
	// errorsShown is set by an answer that lists them.
	errorsShown bool
}

// ask loads the module, prints a command's answer and settles the exit status.
func (c *call) ask(ctx context.Context, row command, args []string) error {
	argument, err := atMostOne(args)
	if err != nil {
		return err
	}
	if row.argument != "" && argument == "" {
		return fmt.Errorf("%s needs %s, as in: tfpeel %s", row.name, row.argument, row.examples[0])
	}
	q := &query{call: c}
	dir := argument
	if row.argument != "" {
		q.argument, dir = argument, ""
	}
	if c.served == nil {
		defer relaxCollector()()
	}
	if err := q.load(dir); err != nil {
		return err
	}
	return q.print(ctx, row.answer)
}

// showProject stands in for the explorer where there is no terminal.
func (c *call) showProject(ctx context.Context, project *engine.Project) error {
	defer relaxCollector()()
	return (&query{call: c, project: project}).print(ctx, show)
}

func (q *query) print(ctx context.Context, answer func(context.Context, *query) error) error {
	q.out = report.New(q.stdout, q.printOptions())
	err := answer(ctx, q)
	if flushed := q.out.Flush(); flushed != nil && !readerLeft(flushed) {
		return flushed
	}
	if q.errors > 0 && !q.errorsShown && !q.json {
		fmt.Fprintf(q.stderr, "\nThe configuration has %s; 'tfpeel check' shows more.\n", report.Count(q.errors, "error"))
	}
	if err == nil && q.errors > 0 {
		return errFaulty
	}
	return err
}

func (q *query) load(dir string) (err error) {
	if q.served != nil {
		if dir != "" {
			return errors.New("a guest cannot name a folder")
		}
		q.project, err = whatIf(q.served, q.options)
		return err
	}
	if q.folder, err = q.findFolder(dir); err != nil {
		return err
	}
	q.project, err = q.folder.load(q.options)
	return err
}

// whatIf puts inputs, assumptions and a workspace on top of a loaded module.
func whatIf(project *engine.Project, on engine.Options) (_ *engine.Project, err error) {
	if len(on.Inputs) > 0 {
		if project, err = project.WithInputs(on.Inputs...); err != nil {
			return nil, err
		}
	}
	for _, assumption := range on.Assume {
		if project, err = project.WithAssumption(assumption); err != nil {
			return nil, err
		}
	}
	if on.Workspace != "" {
		return project.WithWorkspace(on.Workspace)
	}
	return project, nil
}

// snapshot evaluates the module at the layer that was asked for.
func (q *query) snapshot(ctx context.Context) (*engine.Snapshot, error) {
	return q.snapshotOf(ctx, q.project)
}

func (q *query) snapshotOf(ctx context.Context, project *engine.Project) (*engine.Snapshot, error) {
	layer, err := q.lastLayer(project)
	if err != nil {
		return nil, err
	}
	snapshot, err := project.At(ctx, layer)
	if err != nil {
		return nil, err
	}
	q.errors += count(snapshot.Diagnostics, model.Error)
	return snapshot, nil
}

func (f *flags) lastLayer(project *engine.Project) (int, error) {
	last := len(project.Layers()) - 1
	switch {
	case f.layer == nil:
		return last, nil
	case *f.layer > last:
		return 0, fmt.Errorf("there is no layer %d: the last is %d, %s", *f.layer, last, project.Layers()[last].Name)
	default:
		return *f.layer, nil
	}
}

func count(diagnostics []model.Diagnostic, severity model.Severity) int {
	found := 0
	for _, diagnostic := range diagnostics {
		if diagnostic.Severity == severity {
			found++
		}
	}
	return found
}

// relaxCollector trades memory for time in a process that is about to exit,
// unless the user has tuned the collector. It returns the undo.
func relaxCollector() func() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	// Nothing is collected below this size, and past it the collector is itself again.
	const firstCollection = 256 << 20
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(firstCollection)
	undo := sync.OnceFunc(func() {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	})
	runtime.AddCleanup(new(*int), func(undo func()) { undo() }, undo)
	return undo
}
