package git

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// storage holds files by paths that have no symbolic link before their last name. An [os.DirFS] is one.
type storage interface {
	Lstat(name string) (fs.FileInfo, error)
	ReadLink(name string) (string, error)
	ReadDir(name string) ([]fs.DirEntry, error)
	ReadFile(name string) ([]byte, error)
}

// view is a file system that follows symbolic links itself, so as to know where each leads.
type view struct {
	files storage
	// allowed lists the only files and folders that may be read. It is nil if all may.
	allowed []string
	// resolved holds each path that has been followed, without its links.
	resolved sync.Map
}

var errOutside = fmt.Errorf("%w: a review reads nothing outside the repository or in .git, unless a flag names it", fs.ErrPermission)

func within(dir, name string) bool {
	return dir == "." || strings.HasPrefix(name, dir) && (len(name) == len(dir) || name[len(dir)] == '/')
}

// mayRead refuses what is inside .git too, where CI keeps its token.
func (v *view) mayRead(name string) bool {
	return v.allowed == nil || slices.ContainsFunc(v.allowed, func(dir string) bool {
		return within(dir, name) && !strings.Contains(strings.ToLower(name[len(dir):]), "/.git/")
	})
}

func (v *view) resolve(name string, links int) (string, error) {
	const mostLinks = 40
	if name == "." {
		return name, nil
	}
	if known, ok := v.resolved.Load(name); ok {
		return known.(string), nil
	}
	dir, err := v.resolve(path.Dir(name), links)
	if err != nil {
		return "", err
	}
	found := path.Join(dir, path.Base(name))
	if !v.mayRead(found) && !slices.ContainsFunc(v.allowed, func(allowed string) bool { return within(found, allowed) }) {
		return "", errOutside
	}
	info, err := v.files.Lstat(found)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if links == mostLinks {
			return "", errors.New("too many levels of symbolic links")
		}
		if found, err = v.files.ReadLink(found); err == nil {
			if found = filepath.ToSlash(found); !path.IsAbs(found) {
				found = path.Join("/", dir, found)
			}
			found, err = v.resolve(cmp.Or(path.Clean(found)[1:], "."), links+1)
		}
	}
	if err == nil {
		v.resolved.Store(name, found)
	}
	return found, err
}

// at does something to the file that a name leads to. Of a folder above the allowed ones, only Stat is open.
func at[T any](v *view, op, name string, do func(string) (T, error)) (result T, err error) {
	found, err := v.resolve(name, 0)
	if err == nil && op != "stat" && !v.mayRead(found) {
		err = errOutside
	}
	if err != nil {
		if inner, ok := errors.AsType[*fs.PathError](err); ok {
			err = inner.Err
		}
		return result, &fs.PathError{Op: op, Path: name, Err: err}
	}
	return do(found)
}

func (v *view) Stat(name string) (fs.FileInfo, error) { return at(v, "stat", name, v.files.Lstat) }
func (v *view) ReadDir(name string) ([]fs.DirEntry, error) {
	return at(v, "readdir", name, v.files.ReadDir)
}
func (v *view) ReadFile(name string) ([]byte, error) { return at(v, "read", name, v.files.ReadFile) }

// Lstat and ReadLink let the engine tell which file a link stands for.
func (v *view) Lstat(name string) (fs.FileInfo, error) { return atLink(v, name, v.files.Lstat) }
func (v *view) ReadLink(name string) (string, error) {
	return atLink(v, name, func(found string) (string, error) {
		if target, err := v.resolve(found, 0); err == nil && target == found {
			return "", fs.ErrInvalid
		}
		return v.files.ReadLink(found)
	})
}

// atLink is at, except that it does not follow a path's last name.
func atLink[T any](v *view, name string, do func(string) (T, error)) (result T, err error) {
	dir, err := v.resolve(path.Dir(name), 0)
	if found := path.Join(dir, path.Base(name)); err == nil && v.mayRead(found) {
		return do(found)
	}
	return result, cmp.Or(err, errOutside)
}

func (v *view) Open(name string) (fs.File, error) {
	info, err := v.Stat(name)
	if err != nil {
		return nil, err
	}
	var content []byte
	if info.Mode().IsRegular() {
		content, err = v.ReadFile(name)
	}
	return openFile{bytes.NewReader(content), info}, err
}

type openFile struct {
	*bytes.Reader
	info fs.FileInfo
}

func (f openFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (openFile) Close() error                 { return nil }
