package sample_test

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/sample"
)

func TestNamesAreTheFolders(t *testing.T) {
	folders, err := fs.Glob(sample.FS(), "*")
	if err != nil {
		t.Fatal(err)
	}
	if names := slices.Sorted(slices.Values(sample.Names())); !slices.Equal(names, folders) {
		t.Errorf("names are %q, but folders are %q", names, folders)
	}
}

func TestEachSampleHasAModuleAndATour(t *testing.T) {
	for _, name := range sample.Names() {
		for _, file := range []string{"main.tf", "tour.hcl"} {
			if _, err := fs.Stat(sample.FS(), path.Join(name, file)); err != nil {
				t.Error(err)
			}
		}
	}
}

// The source pane shows these files on an 80-column screen.
func TestSourcesAreNarrow(t *testing.T) {
	const width = 70
	err := fs.WalkDir(sample.FS(), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !slices.Contains([]string{".tf", ".tfvars", ".tftpl"}, path.Ext(name)) {
			return err
		}
		src, err := fs.ReadFile(sample.FS(), name)
		if err != nil {
			return err
		}
		for i, line := range strings.Split(string(src), "\n") {
			if len(line) > width {
				t.Errorf("%s:%d is wider than %d columns", name, i+1, width)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
