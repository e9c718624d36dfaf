package supplied

import (
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
)

func TestAStateThatCannotBeReadNamesTheCause(t *testing.T) {
	for src, cause := range map[string]string{
		"PK\x03\x04\x14\x00":       "binary plan",
		`{"version":5}`:            "version 5",
		`{"format_version":"2.0"}`: `"2.0"`,
		`{"serial":1,"encrypted_data":"AA==","encryption_version":"v0"}`: "encrypted by OpenTofu",
		`{"version":"ENC[AES256_GCM,data:AA==]","sops":{}}`:              "encrypted by SOPS",
	} {
		if _, err := ParseState([]byte(src)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: want %q, got %v", src, cause, err)
		}
	}
}

func TestACallThatFailsIsNotKeptAsText(t *testing.T) {
	run := expr.NewRun(expr.NewLibrary(files.NewStore(fstest.MapFS{"a": {}}).Reader(".", ""), false))
	for _, value := range []string{`toset([a, b])`, `toset([`, `tosett([])`, `file("a")`, `[upper(file("a"))]`, `uuid()`, `provider::a::b()`} {
		if a, err := Parse("module.m.x="+value, run); err == nil {
			t.Errorf("%s became %#v", value, a.Value)
		}
	}
}

func TestAStateThatPowerShellSavedIsRead(t *testing.T) {
	const text = `{"version":4,"resources":[{"type":"a","name":"b","instances":[{"attributes":{"c":"größer"}}]}]}` + "\r\n"
	src, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	if state, err := ParseState(src); err != nil || state["a.b"].Value.GetAttr("c").AsString() != "größer" {
		t.Errorf("got %#v, %v", state, err)
	}
}
