package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/sample"
	"github.com/tfpeel/tfpeel/ui/internal/host"
)

// Samples offers the embedded samples with their tours. Files that options name
// are looked for in each sample.
func Samples(options engine.Options) ([]host.Entry, error) {
	var entries []host.Entry
	for _, name := range sample.Names() {
		options.Dir = name
		entry, err := WithTour(sample.FS(), options)
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// CheckSample fails unless there is a sample of that name.
func CheckSample(name string) error {
	if !slices.Contains(sample.Names(), name) {
		return fmt.Errorf("there is no sample %q; the samples are %s", name, strings.Join(sample.Names(), ", "))
	}
	return nil
}

// Export writes a sample into a folder on the disk. It writes nothing if any of
// the sample's files is there already.
func Export(name, dir string) error {
	if err := CheckSample(name); err != nil {
		return err
	}
	files, err := fs.Sub(sample.FS(), name)
	if err != nil {
		return err
	}
	err = fs.WalkDir(files, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		target := filepath.Join(dir, filepath.FromSlash(file))
		if info, err := os.Stat(target); err == nil && info.IsDir() && entry.IsDir() {
			return nil
		}
		if _, err := os.Lstat(target); !errors.Is(err, fs.ErrNotExist) {
			return cmp.Or(err, fmt.Errorf("%s exists already, so nothing was written", target))
		}
		return nil
	})
	if err != nil {
		return err
	}
	return os.CopyFS(dir, files)
}
