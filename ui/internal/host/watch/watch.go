// Package watch reports when any of a set of files changes on disk.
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

// inputExtensions are the kinds of file whose arrival in a watched folder matters.
var inputExtensions = []string{".tf", ".tofu", ".tfvars", ".json", ".yaml", ".yml", ".tftpl", ".hcl"}

// Watcher is safe for concurrent use.
type Watcher struct {
	events *fsnotify.Watcher

	mu sync.Mutex
	// isFolder has an entry for each file and folder that was added.
	isFolder map[string]bool
}

// New returns a watcher that lasts as long as ctx.
func New(ctx context.Context) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch for changes: %w", err)
	}
	context.AfterFunc(ctx, func() { _ = events.Close() }) // Nobody is left to hear of a failure.
	return &Watcher{events: events, isFolder: map[string]bool{}}, nil
}

// Add watches more files and folders. Of a link it watches the target too.
func (w *Watcher) Add(paths []string) error {
	var failure error
	for _, path := range paths {
		names := []string{filepath.Clean(path)}
		if target, err := filepath.EvalSymlinks(path); err == nil && target != names[0] {
			names = append(names, target)
		}
		for _, name := range names {
			if err := w.add(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
				failure = fmt.Errorf("cannot watch %s: %w", name, err)
			}
		}
	}
	return failure
}

func (w *Watcher) add(name string) error {
	info, err := os.Stat(name)
	folder := err == nil && info.IsDir()
	w.mu.Lock()
	w.isFolder[name] = folder
	w.mu.Unlock()
	if !folder {
		name = filepath.Dir(name)
	}
	return w.events.Add(name)
}

// Wait blocks until something has been saved, and gives its path.
func (w *Watcher) Wait(ctx context.Context) (string, error) {
	var changed string
	var settled <-chan time.Time
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return "", fsnotify.ErrClosed
			}
			if event.Op != fsnotify.Chmod && w.matters(filepath.Clean(event.Name)) {
				changed, settled = event.Name, time.After(debounce)
			}
		case _, open := <-w.events.Errors:
			if !open {
				return "", fsnotify.ErrClosed
			}
			// Events were lost, and a save may have been among them.
			changed, settled = "files", time.After(debounce)
		case <-settled:
			return changed, nil
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

func (w *Watcher) matters(name string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, known := w.isFolder[name]; known {
		return true
	}
	hidden := strings.HasPrefix(filepath.Base(name), ".")
	return w.isFolder[filepath.Dir(name)] && !hidden && slices.Contains(inputExtensions, filepath.Ext(name))
}
