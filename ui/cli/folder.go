package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tfpeel/tfpeel/ui/internal/kit/fspath"
)

// A folder is where a root module is on the disk. The engine gets the whole
// volume, since modules reach outside their own folder.
type folder struct {
	// path is absolute, with links resolved so that .. means what it does to
	// Terraform.
	path string
	// fallback is the working folder, where a file is looked for if it is not in path. It is empty unless DIR was given.
	fallback string
}

// findFolder applies -chdir, and then the DIR argument if there is one.
func (f *flags) findFolder(dir string) (folder, error) {
	base, err := filepath.Abs(f.chdir)
	if err != nil {
		return folder{}, err
	}
	found := folder{path: base}
	if dir != "" {
		found = folder{path: absolute(base, dir), fallback: base}
	}
	if found.path, err = filepath.EvalSymlinks(found.path); err != nil {
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err
		}
		return folder{}, fmt.Errorf("cannot open the folder %s: %w", cmp.Or(dir, f.chdir, "."), err)
	}
	if info, err := os.Stat(found.path); err == nil && !info.IsDir() {
		return folder{}, fmt.Errorf("%s is a file; give the folder of a root module", cmp.Or(dir, f.chdir))
	}
	return found, nil
}

// absolute finds a name from a base folder. It does not clean the result, since link/.. is not the same as "." on disk.
func absolute(base, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return base + string(filepath.Separator) + name
}

func (d folder) volumeRoot() string { return filepath.VolumeName(d.path) + string(filepath.Separator) }

func (d folder) volume() fs.FS {
	open := func(volume string) fs.FS { return os.DirFS(volume + string(filepath.Separator)) }
	if volume := filepath.VolumeName(d.path); volume != "" {
		return drives{volume, open}
	}
	return open("")
}

// inFS turns an absolute path on any volume into one for the folder's fs.FS.
func (d folder) inFS(name string) string {
	if volume := filepath.VolumeName(name); !strings.EqualFold(volume, filepath.VolumeName(d.path)) {
		return path.Join(driveFolder(volume), fspath.InVolume(name))
	}
	return fspath.InVolume(name)
}

// locate gives the path on the disk of a file or glob that was typed.
func (d folder) locate(name string) string {
	inFolder := absolute(d.path, name)
	if d.fallback != "" && !exists(inFolder) && exists(absolute(d.fallback, name)) {
		return absolute(d.fallback, name)
	}
	return inFolder
}

// engineName turns a file name that was typed into the form that engine.Options takes.
func (d folder) engineName(name string) string {
	if name == "" {
		return ""
	}
	name = expandHome(name)
	if located := d.locate(name); filepath.IsAbs(name) || located != absolute(d.path, name) {
		return "/" + d.inFS(filepath.Clean(located))
	}
	return filepath.ToSlash(name)
}

func exists(pattern string) bool {
	if _, err := os.Stat(pattern); err == nil {
		return true
	}
	matches, err := filepath.Glob(pattern)
	return err == nil && len(matches) > 0
}

// create writes a new file, and never replaces one.
func (d folder) create(name string, content []byte) error {
	return d.createWithMode(name, content, 0o600)
}

func (d folder) createWithMode(name string, content []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(absolute(d.path, expandHome(name)), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

// expandHome does what a shell leaves undone in -var-file=~/x.
func expandHome(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return name
}
