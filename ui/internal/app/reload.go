package app

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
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
		jobs.Listen(&l.jobs, l.watcher.Changes, func(changed []string) {
			if l.access.OSPath == nil {
				return
			}
			l.session.Reload()
			if slices.ContainsFunc(changed, func(name string) bool { return filepath.Base(name) == engine.EnvironmentsFile }) {
				l.onSaved()
			}
		})
	}
	files, prepared := l.access.FS, l.session.Prepared
	l.Start(func(context.Context) error {
		paths, folders := append(project.Files(), declarations(files, project.Dir())...), project.ListedFolders()
		for _, other := range prepared { // or a step would show them as they were when evaluated
			paths, folders = append(paths, other.Files()...), append(folders, other.ListedFolders()...)
		}
		for _, environment := range environments {
			paths = append(paths, environment.Files...)
		}
		for _, names := range [][]string{paths, folders} {
			for n := range names {
				names[n] = osPath(names[n])
			}
		}
		return l.watcher.Add(paths, folders...)
	}, report)
}

// followServer shows the newest files whenever a server has read them.
func (o *opener) followServer() {
	if o.config.Reloaded == nil {
		return
	}
	jobs.Listen(&o.jobs, o.config.Reloaded, func(reload Reload) {
		o.config.Entries, o.config.Loaded = reload.Entries, reload.Loaded
		if o.picker != nil {
			o.picker.Set(o.choices())
		}
		if o.at.entry != nil && o.at.entry.Tour == nil {
			o.session.Reload()
		}
	})
}

// declarations lists where a tfpeel.hcl may be for a folder: in it or above it, up to the top of its repository.
func declarations(files fs.FS, dir string) (names []string) {
	for ; files != nil; dir = path.Dir(dir) {
		names = append(names, path.Join(dir, engine.EnvironmentsFile))
		if _, err := fs.Stat(files, path.Join(dir, ".git")); err == nil || dir == path.Dir(dir) {
			break
		}
	}
	return names
}

// Fetch implements [view.Shell]. It reloads after a failure too, since some modules may have arrived.
func (s *shell) Fetch() { s.fetchWith(s.access.Fetch) }

func (s *shell) fetchWith(fetch func(context.Context, *engine.Project) error) {
	project := s.session.Project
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
			s.session.ReloadFetched()
			if err != nil {
				s.Fail(err)
			}
		})
	}
}
