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
	if got := engine.NewCache(fsys).UncalledModules("."); !slices.Equal(got, []string{"json", "live"}) {
		t.Errorf("the roots are %q", got)
	}
	if cache := engine.NewCache(fsys); !cache.DeclaresNothing(".") || cache.DeclaresNothing("live") {
		t.Error("only the top folder declares nothing")
	}
}
