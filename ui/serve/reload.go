package serve

import (
	"context"
	"runtime/debug"
	"time"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/host/git"
	"github.com/tfpeel/tfpeel/ui/internal/host/watch"
)

// settleTime lets a checkout finish, whose first file is what the watcher reports.
const settleTime = 300 * time.Millisecond

// Reload reads the modules again. Guests stay, and their screens follow. A failure is logged, and changes nothing.
func (s *Server) Reload(ctx context.Context) {
	m := s.modules
	m.loading.Lock()
	defer m.loading.Unlock()
	defer func() {
		if cause := recover(); cause != nil {
			s.config.Log.Printf("panic while reloading: %v\n%s", cause, debug.Stack())
		}
	}()
	entries, err := s.config.Entries, error(nil)
	if s.config.Find != nil {
		entries, err = s.config.Find(ctx)
	}
	if err == nil {
		err = m.load(ctx, entries)
	}
	if err != nil {
		s.config.Log.Print("not reloaded, so the earlier files are still served: ", model.Printable(err.Error()))
		return
	}
	s.config.Log.Print("reloaded: ", m.newest.Load().loaded)
}

// followDisk reloads after each change to the files that were read, until ctx ends.
func (s *Server) followDisk(ctx context.Context) {
	if len(s.config.Folders) == 0 {
		return
	}
	watcher, err := watch.New(ctx)
	if err != nil {
		s.config.Log.Printf("%v; send SIGHUP to reload", err)
		return
	}
	m := s.modules
	m.loading.Lock()
	defer m.loading.Unlock()
	m.watch = func(paths []string) {
		if err := watcher.Add(paths); err != nil && ctx.Err() == nil {
			s.config.Log.Printf("%v; send SIGHUP to reload", err)
		}
	}
	m.watch(m.newest.Load().paths)
	go func() {
		for _, err := watcher.Changes(ctx); err == nil; _, err = watcher.Changes(ctx) {
			time.Sleep(settleTime)
			s.Reload(ctx)
		}
	}()
}

// explorerConfig describes an explorer of an offer, and of those that replace it.
func (s *Server) explorerConfig(o *offer) app.Config {
	config := app.Config{Entries: o.entries, Layer: s.config.Layer, Room: s.room}
	if len(s.config.Folders) == 0 {
		return config
	}
	replaced := o.replaced
	config.Loaded, config.Reloaded = o.loaded, func(ctx context.Context) (app.Reload, error) {
		select {
		case <-replaced:
			newest := s.modules.newest.Load()
			replaced = newest.replaced
			return app.Reload{Entries: newest.entries, Loaded: newest.loaded}, nil
		case <-ctx.Done():
			return app.Reload{}, ctx.Err()
		}
	}
	return config
}

// describeFiles gives the time, after the commit if the first folder is in a repository. The files may differ from that commit.
func describeFiles(ctx context.Context, folders []string) string {
	loaded := "loaded " + time.Now().Format("Jan 2 15:04 MST")
	if len(folders) == 0 {
		return loaded
	}
	repository, err := git.Open(ctx, folders[0])
	if err != nil {
		return loaded
	}
	head, err := repository.Base(ctx, "HEAD")
	if err != nil {
		return loaded
	}
	return head.Commit[:7] + ", " + loaded
}
