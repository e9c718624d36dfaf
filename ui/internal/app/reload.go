package app

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/host/watch"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// liveReload keeps the project in step with the files on disk.
type liveReload struct {
	watcher *watch.Watcher
	job     slot
	// trouble says why the last good view is being kept. It is empty if all is well.
	trouble string
	// at is where the trouble is, if it is in a file.
	at model.Place
}

// watchFiles follows each evaluation, as that may have read more files.
func (m *Model) watchFiles() {
	osPath, project := m.host().OSPath, m.bench.project
	if osPath == nil {
		return
	}
	if m.live.watcher == nil {
		watcher, err := watch.New(m.jobs.ctx)
		if err != nil {
			m.fail(fmt.Errorf("%w; press r to reload", err))
			return
		}
		m.live.watcher = watcher
		m.listenToDisk()
	}
	watcher := m.live.watcher
	m.jobs.start(func(context.Context) error {
		var paths []string
		for _, name := range project.Files() {
			paths = append(paths, osPath(name))
		}
		return watcher.Add(paths)
	}, func(err error) {
		if err != nil {
			m.fail(fmt.Errorf("%w; press r to reload", err))
		}
	})
}

func (m *Model) listenToDisk() {
	watcher := m.live.watcher
	m.jobs.listen(func(ctx context.Context) event {
		path, err := watcher.Wait(ctx)
		if err != nil {
			return nil
		}
		return func() {
			m.listenToDisk()
			if m.host().OSPath != nil {
				m.reload(filepath.Base(path) + " saved")
			}
		}
	})
}

type reloaded struct {
	project *engine.Project
	// broken is the syntax error that a half-typed file has brought in.
	broken *model.Diagnostic
}

func (m *Model) reload(cause string) {
	before := m.bench.project
	for n := range m.bench.undo {
		m.bench.undo[n].stale = true
	}
	m.live.job.replace(view.Run(m.shell(), func(ctx context.Context) (reloaded, error) { return reread(ctx, before) },
		func(after reloaded, err error) {
			m.live.trouble, m.live.at = "", model.Place{}
			switch {
			case m.bench.project != before:
				// A what-if came in between, and must not be lost.
				m.reload(cause)
			case err != nil:
				m.live.trouble = err.Error()
			case after.broken != nil:
				m.live.trouble, m.live.at = fmt.Sprintf("%s: %s", after.broken.Place, after.broken.Summary), after.broken.Place
			default:
				layer := m.bench.layer
				if layer == lastLayer(before) {
					layer = lastLayer(after.project)
				}
				m.replaceProject(after.project, layer, cause, baseline{before, m.bench.layer})
			}
		}))
}

func reread(ctx context.Context, before *engine.Project) (reloaded, error) {
	project, err := before.Reload()
	if err != nil {
		return reloaded{}, err
	}
	// Evaluating comes first, since it is what reads the child modules.
	snapshot, err := project.At(ctx, lastLayer(project))
	if err != nil || !project.HasSyntaxErrors() || before.HasSyntaxErrors() {
		return reloaded{project: project}, err
	}
	for n, problem := range snapshot.Diagnostics {
		if problem.Severity == model.Error && problem.Address == "" {
			return reloaded{broken: &snapshot.Diagnostics[n]}, nil
		}
	}
	return reloaded{project: project}, nil
}
