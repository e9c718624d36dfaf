// Package files is the engine's one way to the file system. A Store remembers
// what is on disk, Parses remembers what was made of it, and a Reader is one root
// module's view of a Store, by the names that its configuration writes.
package files

import (
	"cmp"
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
)

// use is what has been done with a path.
type use uint8

const (
	statted use = 1 << iota
	listedAsConfig
	listedAsData
	readAsConfig
	readAsData
	readAsState
	// hasContent is added once a read has succeeded.
	hasContent
)

// Reader reads files by the names that one configuration uses. It is safe for
// concurrent use, and its copies share one record of what has been used.
type Reader struct {
	store     *Store
	dir, home string
	access    Access
	*record
	// reading and listing are the uses that ReadFile and ReadDir record.
	reading, listing use
	edits            map[string]string
	// generated holds the files that are in no folder, by path.
	generated map[string][]byte
	overlay   *Overlay
	// mounts maps paths to the folders that they stand for in data reads.
	mounts map[string]string
	// withheld is set on a confined Reader.
	withheld func(name string) bool
}

type record struct {
	mu   sync.Mutex
	uses map[string]use
}

// Reader returns a Reader for configuration files. The root module's folder and
// the home folder, which may be empty, are paths in the Store.
func (s *Store) Reader(dir, home string) Reader {
	return Reader{store: s, dir: dir, home: home, record: &record{uses: map[string]use{}}, reading: readAsConfig, listing: listedAsConfig}
}

// ForData returns the Reader that functions such as file() use.
func (r Reader) ForData() Reader {
	r.reading, r.listing = readAsData, listedAsData
	return r
}

// ForState returns a Reader for state files, whose content Cached never gives.
func (r Reader) ForState() Reader {
	r.reading = readAsState
	return r
}

// Edited returns a Reader in which some files, by name, have other content.
func (r Reader) Edited(edits map[string]string) Reader {
	r.edits = edits
	return r
}

// Confined returns a Reader that can only repeat what its copies have done, and
// cannot read as data the files that withheld picks.
func (r Reader) Confined(withheld func(name string) bool) Reader {
	r.withheld = withheld
	return r
}

// Path turns a name into a path in the file system.
func (r Reader) Path(name string) string {
	written := r.written(name)
	if r.listing == listedAsData {
		written = r.mounted(written)
	}
	if r.overlay != nil {
		return r.source(written)
	}
	return written
}

// written gives the path that a name spells, even if it is in an overlay.
func (r Reader) written(name string) string {
	if r.overlay != nil {
		return r.join(r.overlay.Work, name)
	}
	return r.join(r.dir, name)
}

func (r Reader) join(dir, name string) string {
	name = filepath.ToSlash(name[len(filepath.VolumeName(name)):])
	switch {
	case r.home != "" && (name == "~" || strings.HasPrefix(name, "~/")):
		name = path.Join("/", r.home, name[1:])
	case !path.IsAbs(name):
		name = path.Join("/", dir, name)
	}
	return cmp.Or(path.Clean(name)[1:], ".")
}

// Name gives the one name under which a file is shown: relative to the root module.
// In an overlay, a folder's name is for reading from, and so starts at the working folder.
func (r Reader) Name(name string) string {
	from, to := r.dir, r.Path(name)
	if _, generated := r.generated[to]; r.overlay != nil && !generated {
		if info, err := r.store.Stat(to); err != nil || info.IsDir() {
			from, to = r.overlay.Work, r.written(name)
		}
	}
	return Relative(from, to)
}

// Abs gives a name's absolute form.
func (r Reader) Abs(name string) string { return path.Join("/", r.written(name)) }

// Home gives the absolute form of "~", or nothing if there is none.
func (r Reader) Home() string {
	if r.home == "" {
		return ""
	}
	return path.Join("/", r.home)
}

// Paths lists every file and folder that has been touched so far.
func (r Reader) Paths() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Sorted(maps.Keys(r.uses))
}

// Listed gives those of Paths whose entries a function has listed.
func (r Reader) Listed() (folders []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for name, how := range r.uses {
		if how&listedAsData != 0 {
			folders = append(folders, name)
		}
	}
	return folders
}

// Cached gives the content of a file that this configuration has read. What only
// another root module has read is not given.
func (r Reader) Cached(name string) ([]byte, bool) {
	r.overlay = nil
	if len(r.edits) > 0 {
		if text, ok := r.edits[r.Name(name)]; ok {
			return []byte(text), true
		}
	}
	resolved := r.Path(name)
	if content, ok := r.generated[resolved]; ok {
		return content, true
	}
	r.mu.Lock()
	read := r.uses[resolved]&hasContent != 0
	r.mu.Unlock()
	if !read {
		return nil, false
	}
	content, err := r.content(resolved)
	return content, err == nil
}

var errConfined = fmt.Errorf("%w: only what the served configuration reads is available, and no secret", fs.ErrPermission)

// ErrWithheld is for a file that a confined Reader may not read as data.
var ErrWithheld = fmt.Errorf("%w: it holds a secret", fs.ErrPermission)

// touch records a use of a name and gives its path, or refuses it to a confined Reader.
func (r Reader) touch(name string, how use) (string, error) {
	resolved := r.Path(name)
	if r.withheld != nil && r.withheld(r.Name(name)) && how == readAsData {
		return "", renamed(name, ErrWithheld)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	repeated := r.uses[resolved]&how != 0 || how == statted && r.uses[resolved] != 0
	if r.withheld != nil && !repeated {
		return "", renamed(name, errConfined)
	}
	r.uses[resolved] |= how
	return resolved, nil
}

// Stat describes a file, following symbolic links.
func (r Reader) Stat(name string) (fs.FileInfo, error) {
	resolved, err := r.touch(name, statted)
	if err != nil {
		return nil, err
	}
	if content, ok := r.generated[resolved]; ok {
		return generatedFile{path.Base(resolved), len(content)}, nil
	}
	info, err := r.store.Stat(resolved)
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
	resolved, err := r.touch(name, r.listing)
	if err != nil {
		return nil, err
	}
	entries, err := r.store.ReadDir(resolved)
	if err == nil && r.overlay != nil {
		entries = r.overlaid(r.written(name), entries)
	}
	return entries, renamed(name, err)
}

// ReadFile gives a file's content, which must not be modified.
func (r Reader) ReadFile(name string) ([]byte, error) {
	resolved, err := r.touch(name, r.reading)
	if err != nil {
		return nil, err
	}
	if content, ok := r.Cached("/" + resolved); ok {
		return content, nil
	}
	content, err := r.content(resolved)
	if err != nil {
		return nil, renamed(name, err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.reading != readAsState {
		r.uses[resolved] |= hasContent
	}
	return content, nil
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
	resolved, err := r.touch(pattern, r.listing)
	if err != nil {
		return nil, err
	}
	matches, err := doublestar.Glob(r.store, resolved, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	for i, match := range matches {
		matches[i] = "/" + match
	}
	return matches, renamed(pattern, err)
}

// Relative spells a path from a folder.
func Relative(dir, name string) string {
	relative, _ := filepath.Rel("/"+dir, "/"+name) // both are absolute, so it cannot fail
	return filepath.ToSlash(relative)
}
