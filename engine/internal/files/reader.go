// Package files is the engine's one way to the file system. It resolves names
// as a configuration writes them, refuses what is not a plain file of a sane
// size, and remembers what it read, so that all layers see the same content.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfpeel/tfpeel/engine/internal/limits"
)

// Purpose says why a path is touched.
type Purpose uint8

// The purposes. Data is a read by a function such as file().
const (
	Config Purpose = 1 << iota
	Data
)

// Options place a Reader in its file system.
type Options struct {
	// Dir is the root module and Home is "~", both as paths in the file system.
	Dir, Home string
	// Edits replace the content of files, by their paths.
	Edits map[string]string
	// Permit, if set, is asked before any path is touched.
	Permit func(path string, purpose Purpose) error
}

// Reader reads files by the names that a configuration uses. It is safe for
// concurrent use.
type Reader struct {
	*store
	purpose Purpose
}

type store struct {
	fsys fs.FS
	Options

	mu      sync.Mutex
	content map[string][]byte
	touched map[string]Purpose
}

// New returns a Reader for configuration files.
func New(fsys fs.FS, options Options) Reader {
	return Reader{&store{fsys: fsys, Options: options, content: map[string][]byte{}, touched: map[string]Purpose{}}, Config}
}

// ForData returns the Reader that functions use.
func (r Reader) ForData() Reader { return Reader{r.store, Data} }

// Path turns a name into a path in the file system.
func (r Reader) Path(name string) string {
	name = filepath.ToSlash(name[len(filepath.VolumeName(name)):])
	switch {
	case r.Options.Home != "" && (name == "~" || strings.HasPrefix(name, "~/")):
		name = path.Join("/", r.Options.Home, name[1:])
	case !path.IsAbs(name):
		name = path.Join("/", r.Dir, name)
	}
	if name = path.Clean(name)[1:]; name == "" {
		return "."
	}
	return name
}

// Name gives the one name under which a file is shown: relative to the root module.
func (r Reader) Name(name string) string {
	relative, err := filepath.Rel(r.Dir, r.Path(name))
	if err != nil {
		return r.Abs(name)
	}
	return filepath.ToSlash(relative)
}

// Abs gives a name's absolute form.
func (r Reader) Abs(name string) string { return path.Join("/", r.Path(name)) }

// Home gives the absolute form of "~", or nothing if there is none.
func (r Reader) Home() string {
	if r.Options.Home == "" {
		return ""
	}
	return path.Join("/", r.Options.Home)
}

// Touched gives the purposes for which a path has been touched so far.
func (r Reader) Touched(path string) Purpose {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.touched[path]
}

// Paths lists every file and folder that has been touched so far.
func (r Reader) Paths() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Sorted(maps.Keys(r.touched))
}

// Cached gives the content of a file that has been read.
func (r Reader) Cached(name string) ([]byte, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	content, ok := r.content[r.Path(name)]
	return content, ok
}

func (r Reader) touch(name string) (string, error) {
	resolved := r.Path(name)
	if r.Permit != nil {
		if err := r.Permit(resolved, r.purpose); err != nil {
			return "", renamed(name, err)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.touched[resolved] |= r.purpose
	return resolved, nil
}

// Stat describes a file, following symbolic links.
func (r Reader) Stat(name string) (fs.FileInfo, error) {
	resolved, err := r.touch(name)
	if err != nil {
		return nil, err
	}
	info, err := fs.Stat(r.fsys, resolved)
	return info, renamed(name, err)
}

// ReadDir lists a folder in name order.
func (r Reader) ReadDir(name string) ([]fs.DirEntry, error) {
	info, err := r.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() { // opening a pipe would block
		return nil, renamed(name, errors.New("not a folder"))
	}
	entries, err := fs.ReadDir(r.fsys, r.Path(name))
	return entries, renamed(name, err)
}

// ReadFile gives a file's content, which must not be modified.
func (r Reader) ReadFile(name string) ([]byte, error) {
	resolved, err := r.touch(name)
	if err != nil {
		return nil, err
	}
	if content, ok := r.Cached(name); ok {
		return content, nil
	}
	content, err := r.read(resolved)
	if err != nil {
		return nil, renamed(name, err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.content[resolved] = content
	return content, nil
}

func (r Reader) read(resolved string) ([]byte, error) {
	if text, ok := r.Edits[resolved]; ok {
		return []byte(text), nil
	}
	info, err := fs.Stat(r.fsys, resolved)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("is a folder, not a file")
	case !info.Mode().IsRegular():
		return nil, errors.New("is a device, pipe or socket, not a regular file")
	case info.Size() > limits.FileBytes:
		return nil, fmt.Errorf("is larger than the file size limit of %d MiB", limits.FileBytes>>20)
	}
	return fs.ReadFile(r.fsys, resolved)
}

// renamed words an error with the name that the user wrote, not the resolved path.
func renamed(name string, err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// Glob lists the files that match a pattern, by their absolute names.
func (r Reader) Glob(pattern string) ([]string, error) {
	resolved, err := r.touch(pattern)
	if err != nil {
		return nil, err
	}
	matches, err := doublestar.Glob(r.fsys, resolved, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	for i, match := range matches {
		matches[i] = "/" + match
	}
	return matches, renamed(pattern, err)
}
