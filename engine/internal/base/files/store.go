package files

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
)

// Store is a file system that gives the same answer each time it is asked about
// a path, whatever has happened on disk since. Failures are kept too. It belongs
// to no root module, and is safe for concurrent use.
type Store struct {
	fs.FS
	// These are asked with no sources, so each keeps its first answer for a path.
	infos    Parses[string, fs.FileInfo]
	listings Parses[string, []fs.DirEntry]
	contents Parses[string, []byte]
	targets  Parses[string, string]
	// piped outlives a reload, since a pipe can be read only once.
	piped *Parses[string, []byte]
}

// NewStore gives a Store that has read nothing yet.
func NewStore(fsys fs.FS) *Store { return &Store{FS: fsys, piped: &Parses[string, []byte]{}} }

// Fresh gives a Store for the same file system as it is now.
func (s *Store) Fresh() *Store { return &Store{FS: s.FS, piped: s.piped} }

// Stat describes a file, following symbolic links.
func (s *Store) Stat(path string) (fs.FileInfo, error) {
	return s.infos.Get(path, nil, func() (fs.FileInfo, error) { return fs.Stat(s.FS, path) })
}

// ReadDir lists a folder in name order.
func (s *Store) ReadDir(path string) ([]fs.DirEntry, error) {
	entries, err := s.listings.Get(path, nil, func() ([]fs.DirEntry, error) { return fs.ReadDir(s.FS, path) })
	return slices.Clone(entries), err
}

var errTooLarge = fmt.Errorf("is larger than the file size limit of %d MiB", limits.FileBytes>>20)

// content gives a plain file's bytes, which must not be modified.
func (s *Store) content(path string) ([]byte, error) {
	return s.contents.Get(path, nil, func() ([]byte, error) {
		switch info, err := s.Stat(path); {
		case err != nil:
			return nil, err
		case info.IsDir():
			return nil, errors.New("is a folder, not a file")
		case !info.Mode().IsRegular():
			return nil, errors.New("is a device, pipe or socket, not a regular file")
		case info.Size() > limits.FileBytes:
			return nil, errTooLarge
		}
		return fs.ReadFile(s.FS, path)
	})
}
