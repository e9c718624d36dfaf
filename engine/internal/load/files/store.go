package files

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/tfpeel/tfpeel/engine/internal/lang/limits"
)

// Store is a file system that gives the same answer each time it is asked about
// a path, whatever has happened on disk since. Failures are kept too. It belongs
// to no root module, and is safe for concurrent use.
type Store struct {
	fs.FS
	infos    answers[fs.FileInfo]
	listings answers[[]fs.DirEntry]
	contents answers[[]byte]
}

// NewStore gives a Store that has read nothing yet.
func NewStore(fsys fs.FS) *Store { return &Store{FS: fsys} }

// Stat describes a file, following symbolic links.
func (s *Store) Stat(path string) (fs.FileInfo, error) {
	return s.infos.get(path, func() (fs.FileInfo, error) { return fs.Stat(s.FS, path) })
}

// ReadDir lists a folder in name order.
func (s *Store) ReadDir(path string) ([]fs.DirEntry, error) {
	entries, err := s.listings.get(path, func() ([]fs.DirEntry, error) { return fs.ReadDir(s.FS, path) })
	return slices.Clone(entries), err
}

// content gives a plain file's bytes, which must not be modified.
func (s *Store) content(path string) ([]byte, error) {
	return s.contents.get(path, func() ([]byte, error) {
		switch info, err := s.Stat(path); {
		case err != nil:
			return nil, err
		case info.IsDir():
			return nil, errors.New("is a folder, not a file")
		case !info.Mode().IsRegular():
			return nil, errors.New("is a device, pipe or socket, not a regular file")
		case info.Size() > limits.FileBytes:
			return nil, fmt.Errorf("is larger than the file size limit of %d MiB", limits.FileBytes>>20)
		}
		return fs.ReadFile(s.FS, path)
	})
}

// answers keeps the first answer for each path. Callers who ask at the same time wait for it.
type answers[V any] struct {
	mu     sync.Mutex
	byPath map[string]func() (V, error)
}

func (a *answers[V]) get(path string, ask func() (V, error)) (V, error) {
	a.mu.Lock()
	if a.byPath == nil {
		a.byPath = map[string]func() (V, error){}
	}
	if a.byPath[path] == nil {
		a.byPath[path] = sync.OnceValues(ask)
	}
	answer := a.byPath[path]
	a.mu.Unlock()
	return answer()
}
