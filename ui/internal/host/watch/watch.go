// Package watch reports when any of a set of files changes on disk, comes or goes.
//
// It watches their folders, because editors save by writing a new file and
// renaming it over the old one, which would end a watch on the file itself.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// debounce is how long a burst of events must have been over to count as one save.
const debounce = 60 * time.Millisecond

// inputExtensions are the kinds of file whose arrival in any watched folder matters.
var inputExtensions = []string{".tf", ".tofu", ".tfvars", ".json", ".yaml", ".yml", ".tftpl", ".hcl"}

// An interest says how much of what happens at a path matters. Each includes those before it.
type interest int

const (
	onTheWay interest = iota + 1 // a folder above a wanted path, which matters when it comes or goes
	wanted
	listed // a folder in which any new file matters
)

// Watcher is safe for concurrent use.
type Watcher struct {
	events *fsnotify.Watcher

	mu    sync.Mutex
	paths map[string]interest
}

// New returns a watcher that lasts as long as ctx.
func New(ctx context.Context) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch for changes: %w", err)
	}
	context.AfterFunc(ctx, func() { _ = events.Close() }) // Nobody is left to hear of a failure.
	return &Watcher{events: events, paths: map[string]interest{}}, nil
}

// Add watches more paths, which need not exist, and all that is in some folders. Of a link it watches the target too.
func (w *Watcher) Add(paths []string, folders ...string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, path := range paths {
		if strings.Contains(filepath.Base(path), "*") {
			w.want(filepath.Dir(path), wanted)
		}
		w.want(path, wanted)
	}
	for _, folder := range folders {
		w.want(folder, listed)
	}
	return w.renew()
}

func (w *Watcher) want(path string, level interest) {
	target, _ := filepath.EvalSymlinks(path) // empty if there is nothing yet
	for _, name := range []string{filepath.Clean(path), target} {
		for level := level; name != "" && w.paths[name] < level; name, level = filepath.Dir(name), onTheWay {
			w.paths[name] = level
		}
	}
}

// renew watches each wanted folder, and the nearest folder that exists above each wanted path.
func (w *Watcher) renew() (failure error) {
	tried := map[string]bool{}
	var watch func(folder string)
	watch = func(folder string) {
		if tried[folder] {
			return
		}
		tried[folder] = true
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			watch(filepath.Dir(folder))
		} else if err := w.events.Add(folder); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			failure = fmt.Errorf("cannot watch %s: %w", folder, err)
		}
	}
	for path, level := range w.paths {
		if level >= wanted {
			watch(path)
			watch(filepath.Dir(path))
		}
	}
	return failure
}

// Changes blocks until something has changed, and gives the paths.
func (w *Watcher) Changes(ctx context.Context) (changed []string, _ error) {
	var settled <-chan time.Time
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return nil, fsnotify.ErrClosed
			}
			if w.matters(event) {
				changed, settled = append(changed, event.Name), time.After(debounce)
			}
		case _, open := <-w.events.Errors:
			if !open {
				return nil, fsnotify.ErrClosed
			}
			settled = time.After(debounce) // Events were lost, and a save may have been among them.
		case <-settled:
			// Folders that came or went are watched before anything is read, so that no later change is missed.
			_ = w.Add(nil) // The Add that follows a reload reports a failure.
			return changed, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (w *Watcher) matters(event fsnotify.Event) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	name := filepath.Clean(event.Name)
	base, folder := filepath.Base(name), w.paths[filepath.Dir(name)]
	switch {
	case event.Op == fsnotify.Chmod:
		return false
	case w.paths[name] > 0:
		return true
	case folder == listed && event.Op != fsnotify.Write && !isEditors(base):
		if info, err := os.Stat(name); err == nil && info.IsDir() {
			w.want(name, listed)
		}
		return true
	}
	return folder >= wanted && !strings.HasPrefix(base, ".") && slices.Contains(inputExtensions, filepath.Ext(base))
}

// isEditors picks the swap, lock and backup files of Vim and Emacs.
func isEditors(name string) bool {
	return strings.HasSuffix(name, "~") || strings.HasPrefix(name, ".#") || strings.HasPrefix(filepath.Ext(name), ".sw") && name[0] == '.'
}
