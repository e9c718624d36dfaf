package engine_test

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/tfpeel/tfpeel/engine"
)

func TestAFolderThatOnlyPinsVersionsIsNoRoot(t *testing.T) {
	fsys := fstest.MapFS{
		"versions.tf": {Data: []byte("# module versions\nterraform {\n" +
			"  provider_meta \"acme\" {\n    module_name = \"x\"\n  }\n}\n")},
		"live/main.tf":      {Data: []byte(`variable "zone" {}`)},
		"json/main.tf.json": {Data: []byte(`{"locals": {"a": 1}}`)},
	}
	if got := engine.Open(fsys, engine.Options{}).UncalledModules("."); !slices.Equal(got, []string{"json", "live"}) {
		t.Errorf("the roots are %q", got)
	}
	if !engine.Open(fsys, engine.Options{}).DeclaresNothing() || engine.Open(fsys, engine.Options{Dir: "live"}).DeclaresNothing() {
		t.Error("only the top folder declares nothing")
	}
}
