package files

import (
	"cmp"
	"fmt"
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
	// Within, if set, holds the paths of the only folders that may be read, besides Named.
	Within []string
	// Named holds the names that the user typed. Only those may be pipes.
	Named []string
}

// With returns a Reader that follows an Access.
func (r Reader) With(access Access) Reader {
	named := make([]string, len(access.Named))
	for i, name := range access.Named {
		named[i] = r.Path(name)
	}
	r.access = Access{Cwd: access.Cwd, Named: named}
	if len(access.Within) > 0 {
		for _, dir := range slices.Concat(access.Within, named) {
			r.access.Within = append(r.access.Within, r.store.target(path.Clean(dir)))
		}
	}
	return r
}

// Cwd gives the absolute form of the folder that Terraform is started in.
func (r Reader) Cwd() string {
	if r.overlay != nil || r.access.Cwd == "" {
		return r.Abs(".")
	}
	return path.Join("/", r.access.Cwd)
}

var errOutside = fmt.Errorf("%w: it is outside the folders that may be read", fs.ErrPermission)

func (r Reader) allowed(resolved string) bool {
	if len(r.access.Within) == 0 {
		return true
	}
	target := r.store.target(resolved)
	return target != "" && slices.ContainsFunc(r.access.Within, func(dir string) bool { return Contains(dir, target) })
}

// Contains reports whether a clean path is a folder or is below it.
func Contains(dir, path string) bool { return dir == "." || strings.HasPrefix(path+"/", dir+"/") }

// target gives a path with its symbolic links followed, or nothing if they loop.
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
				return "", nil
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
		defer pipe.Close()
		content, err := io.ReadAll(io.LimitReader(pipe, limits.FileBytes+1))
		if len(content) > limits.FileBytes {
			return nil, errTooLarge
		}
		return content, err
	})
}
