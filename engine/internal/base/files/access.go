package files

import (
	"cmp"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
)

// maxLinks is how many symbolic links one path may pass through, as on Linux.
const maxLinks = 40

// Access is what the user has said about reading files.
type Access struct {
	// Cwd is the path of the folder that the command was typed in.
	Cwd string
	// Named holds the names that the user typed. Only those may be pipes.
	Named []string
	// Private, if set, picks by path the files whose content is not to be shown.
	Private func(path string) bool
}

// With returns a Reader that follows an Access.
func (r Reader) With(access Access) Reader {
	named := make([]string, len(access.Named))
	for i, name := range access.Named {
		named[i] = r.Path(name)
	}
	r.access = Access{Cwd: access.Cwd, Named: named, Private: access.Private}
	return r
}

// HasPrivate reports whether any file may be private.
func (r Reader) HasPrivate() bool { return r.access.Private != nil }

// IsPrivate reports whether a name, which may be empty, is that of a private file or of a link to one.
func (r Reader) IsPrivate(name string) bool {
	if !r.HasPrivate() || name == "" {
		return false
	}
	resolved := r.Path(name)
	_, generated := r.generated[resolved]
	return !generated && r.access.Private(r.store.target(resolved))
}

// Cwd gives the absolute form of the folder that Terraform is started in.
func (r Reader) Cwd() string {
	if r.overlay != nil || r.access.Cwd == "" {
		return r.Abs(".")
	}
	return path.Join("/", r.access.Cwd)
}

// Folder gives the name that a module's folder is read by. It has no symbolic link in it, so .. leads on from a link's target.
func (r Reader) Folder(name string) string {
	from, to := r.written("."), r.written(name)
	if r.overlay == nil || r.overlay.Root == r.dir {
		from, to = r.store.target(from), r.store.target(to)
	}
	return Relative(from, to)
}

// target gives a path with its symbolic links followed. One whose links loop stays as it is.
func (s *Store) target(name string) string {
	target, _ := s.targets.Get(name, nil, func() (string, error) {
		done, rest := "/", strings.Split(name, "/")
		for links := 0; len(rest) > 0; {
			next := path.Join(done, rest[0])
			rest = rest[1:]
			link, err := fs.ReadLink(s.FS, cmp.Or(next[1:], "."))
			if err != nil {
				done = next
				continue
			}
			if links++; links > maxLinks {
				return name, nil
			}
			if path.IsAbs(link) {
				done = "/"
			}
			rest = append(strings.Split(link, "/"), rest...)
		}
		return cmp.Or(done[1:], "."), nil
	})
	return target
}

// content is Store.content, except that it reads a pipe that the user named.
func (r Reader) content(resolved string) ([]byte, error) {
	if !slices.Contains(r.access.Named, resolved) {
		return r.store.content(resolved)
	}
	if info, err := r.store.Stat(resolved); err != nil || info.Mode()&fs.ModeNamedPipe == 0 {
		return r.store.content(resolved)
	}
	return r.store.piped.Get(resolved, nil, func() ([]byte, error) {
		pipe, err := r.store.Open(resolved)
		if err != nil {
			return nil, err
		}
		defer func() { _ = pipe.Close() }() // it was only read
		content, err := io.ReadAll(io.LimitReader(pipe, limits.FileBytes+1))
		if len(content) > limits.FileBytes {
			return nil, errTooLarge
		}
		return content, err
	})
}
