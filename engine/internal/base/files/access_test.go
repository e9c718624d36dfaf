package files

import (
	"io/fs"
	"testing"
	"testing/fstest"
)

func TestAccess(t *testing.T) {
	link := func(target string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
	}
	reader := New(fstest.MapFS{
		"repo/app/own": {}, "repo/shared": {}, "repo2/other": {}, "home/key": {}, "home/named": {},
		"repo/app/inside": link("../shared"), "repo/app/out": link("../../home"), "repo/app/absolute": link("/home/key"),
		"repo/app/loop": link("loop"), "repo/app/pipe": {Mode: fs.ModeNamedPipe}, "dev/fd": {Mode: fs.ModeNamedPipe},
	}, "repo/app", "home").With(Access{Within: []string{"repo"}, Named: []string{"~/named", "/dev/fd"}})
	for name, allowed := range map[string]bool{
		"own": true, "../shared": true, "inside": true, "~/named": true, "/dev/fd": true,
		"~/key": false, "../../repo2/other": false, "out/key": false, "absolute": false, "loop": false, "pipe": false,
	} {
		if _, err := reader.ReadFile(name); (err == nil) != allowed {
			t.Errorf("%s: %v", name, err)
		}
	}
}
