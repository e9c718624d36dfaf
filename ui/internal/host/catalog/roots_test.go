package catalog

import (
	"slices"
	"testing"
	"testing/fstest"
)

func TestAFolderThatOnlyPinsVersionsIsNoRoot(t *testing.T) {
	fsys := fstest.MapFS{
		"versions.tf": {Data: []byte("# module versions\nterraform {\n" +
			"  provider_meta \"acme\" {\n    module_name = \"x\"\n  }\n}\n")},
		"live/main.tf":      {Data: []byte(`variable "zone" {}`)},
		"json/main.tf.json": {Data: []byte(`{"locals": {"a": 1}}`)},
	}
	if got := Roots(fsys, "."); !slices.Equal(got, []string{"json", "live"}) {
		t.Errorf("the roots are %q", got)
	}
	if !DeclaresNothing(fsys, ".") || DeclaresNothing(fsys, "live") {
		t.Error("only the top folder is hollow")
	}
}
