package write

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
)

func TestAPatchIsWrittenWholeOrNotAtAll(t *testing.T) {
	for want, spoil := range map[string]func(b string) error{
		"":                  func(string) error { return nil },
		"has changed since": func(b string) error { return os.WriteFile(b, []byte("old, and more"), 0o640) },
		"read-only":         func(b string) error { return os.Chmod(b, 0o440) },
		"outside the repository": func(b string) error {
			outside := filepath.Join(b, "..", "..", "b")
			return errors.Join(os.Rename(b, outside), os.Symlink(outside, b))
		},
		"the disk is full": func(b string) error {
			rename = func(from, to string) error {
				if to == b {
					return errors.New("the disk is full")
				}
				return os.Rename(from, to)
			}
			return nil
		},
	} {
		t.Run(want, func(t *testing.T) {
			t.Cleanup(func() { rename = os.Rename })
			dir := t.TempDir()
			onDisk := func(name string) string { return filepath.Join(dir, name) }
			a, b := onDisk("top/a"), onDisk("top/b")
			err := errors.Join(os.Mkdir(onDisk("top"), 0o700), os.WriteFile(a, []byte("old"), 0o600), os.Chmod(a, 0o751), os.WriteFile(b, []byte("old"), 0o640), spoil(b))
			if err != nil {
				t.Skip(err)
			}
			before, _ := os.Stat(a)
			patch := engine.Patch{Top: "top"}
			for _, name := range []string{"top/a", "top/b"} {
				patch.Files = append(patch.Files, engine.PatchedFile{Path: name, Before: []byte("old"), After: []byte("new")})
			}
			content := "new"
			if err := Patch(patch, onDisk); want != "" {
				if content = "old"; err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("got %v", err)
				}
			} else if err != nil {
				t.Fatal(err)
			}
			for _, name := range []string{a, b} {
				if got, _ := os.ReadFile(name); !strings.HasPrefix(string(got), content) {
					t.Errorf("%s holds %q", name, got)
				}
			}
			after, _ := os.Stat(a)
			if entries, _ := os.ReadDir(onDisk("top")); len(entries) != 2 || after.Mode() != before.Mode() {
				t.Errorf("it leaves %v, with the mode %v", entries, after.Mode())
			}
		})
	}
}

func TestANewFileIsMadeOnlyIfItIsStillMissingAndTheRestIsWritten(t *testing.T) {
	dir := t.TempDir()
	onDisk := func(name string) string { return filepath.Join(dir, name) }
	patch := engine.Patch{Top: ".", Files: []engine.PatchedFile{{Path: "a", After: []byte("a"), IsNew: true}, {Path: "b", After: []byte("b"), IsNew: true}}}
	rename = func(from, to string) error {
		if to == onDisk("b") {
			return errors.New("the disk is full")
		}
		return os.Rename(from, to)
	}
	err := Patch(patch, onDisk)
	rename = os.Rename
	if left, _ := os.ReadDir(dir); err == nil || len(left) > 0 {
		t.Errorf("got %v, and left %v", err, left)
	}
	if err := Patch(patch, onDisk); err != nil {
		t.Fatal(err)
	}
	if err := Patch(patch, onDisk); err == nil || !strings.Contains(err.Error(), "has been made") {
		t.Errorf("got %v the second time", err)
	}
}

func TestANewPrivateFileIsForItsOwnerAlone(t *testing.T) {
	dir := t.TempDir()
	onDisk := func(name string) string { return filepath.Join(dir, name) }
	if err := Patch(engine.Patch{Top: ".", Files: []engine.PatchedFile{{Path: "a", IsNew: true, IsPrivate: true}}}, onDisk); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(onDisk("a")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}
