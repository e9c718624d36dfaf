package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
)

// A folder is where a root module is on the disk. The engine gets the whole
// volume, since modules reach outside their own folder.
type folder struct {
	// path is absolute, with links resolved so that .. means what it does to
	// Terraform.
	path string
	// shell is where to look for a file that is not in the folder, or empty.
	shell string
}

// findFolder applies -chdir, and then the DIR argument if there is one.
func (f *flags) findFolder(dir string) (folder, error) {
	base, err := filepath.Abs(f.chdir)
	if err != nil {
		return folder{}, err
	}
	found := folder{path: base}
	if dir != "" {
		found = folder{path: from(base, dir), shell: base}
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

// from does not clean the result, which would undo a link followed by "..".
func from(base, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return base + string(filepath.Separator) + name
}

func (d folder) volume() fs.FS {
	return os.DirFS(filepath.VolumeName(d.path) + string(filepath.Separator))
}

// inVolume turns an absolute path into one for the volume's fs.FS.
func inVolume(absolute string) string {
	return cmp.Or(strings.Trim(filepath.ToSlash(absolute[len(filepath.VolumeName(absolute)):]), "/"), ".")
}

// locate gives the path on the disk of a file or glob that was typed.
func (d folder) locate(name string) string {
	inFolder := from(d.path, name)
	if d.shell != "" && !exists(inFolder) && exists(from(d.shell, name)) {
		return from(d.shell, name)
	}
	return inFolder
}

// file gives the engine's name for a file that was typed.
func (d folder) file(name string) string {
	if name == "" {
		return ""
	}
	name = expandHome(name)
	if located := d.locate(name); filepath.IsAbs(name) || located != from(d.path, name) {
		return "/" + inVolume(filepath.Clean(located))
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

// options completes what was typed, for the module in this folder.
func (d folder) options(typed engine.Options) engine.Options {
	options := typed
	options.Dir, options.Env = inVolume(d.path), terraformEnvironment()
	if home, err := os.UserHomeDir(); err == nil && filepath.VolumeName(home) == filepath.VolumeName(d.path) {
		options.Home = inVolume(filepath.Clean(home))
	}
	options.State, options.Schema = d.file(typed.State), d.file(typed.Schema)
	options.Inputs, options.AssumeFiles, options.Modules = nil, nil, map[string]string{}
	for _, input := range typed.Inputs {
		options.Inputs = append(options.Inputs, engine.Input{Var: input.Var, VarFile: d.file(input.VarFile)})
	}
	for _, name := range typed.AssumeFiles {
		options.AssumeFiles = append(options.AssumeFiles, d.file(name))
	}
	for source, dir := range typed.Modules {
		options.Modules[source] = d.file(dir)
	}
	return options
}

// terraformEnvironment gives the variables that bear on a plan's values.
func terraformEnvironment() []string {
	var kept []string
	for _, entry := range os.Environ() {
		for _, prefix := range []string{"TF_VAR_", "TF_CLI_ARGS", "TF_WORKSPACE=", "TF_DATA_DIR="} {
			if strings.HasPrefix(entry, prefix) {
				kept = append(kept, entry)
			}
		}
	}
	return kept
}

func (d folder) load(typed engine.Options) (*engine.Project, error) {
	project, err := engine.Load(d.volume(), d.options(typed))
	return project, d.explain(err)
}

// explain adds what to do about a folder with no module.
func (d folder) explain(err error) error {
	if errors.Is(err, engine.ErrNoModule) {
		return fmt.Errorf("%s: %w\nGive the folder of a root module, or try 'tfpeel demo'", d.path, engine.ErrNoModule)
	}
	return err
}

// create writes a new file, and never replaces one.
func (d folder) create(name string, content []byte) error {
	file, err := os.OpenFile(from(d.path, expandHome(name)), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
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
