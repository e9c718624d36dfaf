// Package write is the one way in which tfpeel changes a user's configuration.
package write

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/kit/fspath"
)

// rename is replaced by a test that makes it fail.
var rename = os.Rename

// Patch writes all of a patch's files, or none. Each is replaced in one step, and keeps its mode.
// osPath turns a path of the engine's into one on the disk.
func Patch(patch engine.Patch, osPath func(string) string) error {
	// Each file's old content is staged too, so that going back needs no room on the disk.
	type staged struct{ name, path, after, before string }
	all := make([]staged, len(patch.Files))
	defer func() {
		for _, file := range all {
			_, _ = os.Remove(file.after), os.Remove(file.before) // those that were used are gone
		}
	}()
	for i, file := range patch.Files {
		s := &all[i]
		s.name, s.path = fspath.Relative(patch.Top, file.Path), osPath(file.Path)
		info, err := check(osPath(patch.Top), s.path, file)
		mode := fs.FileMode(0o600)
		if file.IsNew && !file.IsPrivate {
			mode = 0o644
		}
		if err == nil {
			s.after, err = stage(s.path, file.After, mode, info)
		}
		if err == nil && !file.IsNew {
			s.before, err = stage(s.path, file.Before, mode, info)
		}
		if err != nil {
			return refused(s.name, err)
		}
	}
	for i, s := range all {
		_, err := check(osPath(patch.Top), s.path, patch.Files[i]) // staging takes time
		if err == nil {
			err = rename(s.after, s.path)
		}
		if err == nil {
			continue
		}
		err = refused(s.name, err)
		for n, written := range all[:i] {
			if patch.Files[n].IsNew {
				_ = os.Remove(written.path) // nothing names it
			} else if failure := rename(written.before, written.path); failure != nil {
				all[n].before = ""
				err = fmt.Errorf("%w, except %s, whose old content is in %s", err, written.name, written.before)
			}
		}
		return err
	}
	return nil
}

func refused(name string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return &engine.Refusal{Reason: fmt.Sprintf("cannot write %s: %v. Nothing was written", name, err)}
}

// check fails unless a file is in the folder top, may be written, and has the content that was read. It describes one that is not new.
func check(top, path string, read engine.PatchedFile) (fs.FileInfo, error) {
	top, topErr := filepath.EvalSymlinks(top)
	target, err := filepath.EvalSymlinks(path)
	info, statErr := os.Lstat(path)
	if read.IsNew && errors.Is(statErr, fs.ErrNotExist) {
		target, err = filepath.EvalSymlinks(filepath.Dir(path))
		statErr = nil
	}
	for _, err := range []error{topErr, err, statErr} {
		if err != nil {
			return nil, err
		}
	}
	switch inside, _ := filepath.Rel(top, target); {
	case !filepath.IsLocal(inside):
		return nil, errors.New("it is outside the repository")
	case info == nil:
		return nil, nil
	case read.IsNew:
		return nil, errors.New("it has been made since its folder was read")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is no longer a plain file")
	case info.Mode().Perm()&0o222 == 0: // a rename would replace it all the same
		return nil, errors.New("it is read-only")
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	var content bytes.Buffer
	_, err = content.ReadFrom(file)
	if err = errors.Join(err, file.Close()); err == nil && !bytes.Equal(content.Bytes(), read.Before) {
		err = errors.New("it has changed since it was read")
	}
	return info, err
}

// stage writes a temporary file beside path. It is like the file there, or if there is none has a mode under the umask.
// It gives that file's path even if it fails.
func stage(path string, content []byte, mode fs.FileMode, like fs.FileInfo) (string, error) {
	file, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".tfpeel-"+rand.Text()+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	if like != nil {
		keepOwner(file, like)
		err = errors.Join(err, file.Chmod(like.Mode()))
	}
	return file.Name(), errors.Join(err, file.Sync(), file.Close())
}
