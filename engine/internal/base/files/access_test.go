package files

import (
	"io/fs"
	"testing"
	"testing/fstest"
)

func TestOnlyANamedPipeIsRead(t *testing.T) {
	pipe := &fstest.MapFile{Mode: fs.ModeNamedPipe}
	reader := NewStore(fstest.MapFS{"app/named": pipe, "app/other": pipe}).Reader("app", "").With(Access{Named: []string{"/app/named"}})
	for name, read := range map[string]bool{"named": true, "other": false} {
		if _, err := reader.ReadFile(name); (err == nil) != read {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestFolderFollowsLinks(t *testing.T) {
	link := func(target string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
	}
	reader := NewStore(fstest.MapFS{"lib/m/a": {}, "app/m": link("../lib/m"), "app/absolute": link("/lib"), "app/loop": link("loop")}).Reader("app", "")
	for name, want := range map[string]string{"m": "../lib/m", "./absolute/m": "../lib/m", "loop": "loop", "absent": "absent", ".": "."} {
		if got := reader.Folder(name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
