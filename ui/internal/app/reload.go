package app

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/tfpeel/tfpeel/ui/internal/app/jobs"
	"github.com/tfpeel/tfpeel/ui/internal/host/watch"
)

// liveReload reloads the session whenever one of its files is saved.
type liveReload struct {
	*shell
	watcher *watch.Watcher
}

// watchFiles adds the files that the project has read so far, and those of the other environments.
func (l *liveReload) watchFiles() {
	osPath, project, environments := l.access.OSPath, l.session.Project, l.session.Environments()
	if osPath == nil {
		return
	}
	report := func(err error) {
		if err != nil {
			l.Fail(fmt.Errorf("%w; press r to reload", err))
		}
	}
	if l.watcher == nil {
		var err error
		if l.watcher, err = watch.New(l.jobs.Context); err != nil {
			report(err)
			return
		}
		jobs.Listen(&l.jobs, l.watcher.Wait, func(path string) {
			if l.access.OSPath != nil {
				l.session.Reload(filepath.Base(path) + " saved")
			}
		})
	}
	l.Start(func(context.Context) error {
		var paths []string
		for _, name := range project.Files() {
			paths = append(paths, osPath(name))
		}
		for _, environment := range environments {
			for _, name := range environment.Files {
				paths = append(paths, osPath(name))
			}
		}
		return l.watcher.Add(paths)
	}, report)
}

// Fetch implements [view.Shell]. It reloads after a failure too, since some modules may have arrived.
func (s *shell) Fetch() {
	fetch, project := s.access.Fetch, s.session.Project
	switch {
	case fetch == nil:
		s.Say("Modules cannot be fetched from here.")
	case s.fetching:
		s.Say("The modules are still being fetched.")
	default:
		s.fetching = true
		s.Say("Fetching the modules that are not loaded…")
		s.Start(func(ctx context.Context) error { return fetch(ctx, project) }, func(err error) {
			s.fetching, s.message = false, nil
			s.session.Reload("modules fetched")
			if err != nil {
				s.Fail(err)
			}
		})
	}
}
