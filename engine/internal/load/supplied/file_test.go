package supplied

import (
	"testing"
	"testing/fstest"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
)

// FuzzParseFile holds that whatever is read can be saved and read again.
func FuzzParseFile(f *testing.F) {
	f.Add("format = 1\r\ndata.a.*.b = [\r\n  1, # one\r\n]\r\n")
	f.Add("\ufeffmodule.m[\"a=b\"].out = plain text\naws_x.y.z = <<T\nline\nT\n")
	run := expr.NewRun(expr.NewLibrary(files.NewStore(fstest.MapFS{}).Reader(".", ""), false))
	f.Fuzz(func(t *testing.T, src string) {
		first, err := ParseFile([]byte(src), "f", run)
		if err != nil {
			return
		}
		second, err := ParseFile(FormatFile(first), "f", run)
		if err != nil || len(second) != len(first) {
			t.Fatalf("%d became %d: %v", len(first), len(second), err)
		}
		for i, a := range first {
			if a.Address != second[i].Address || !a.Value.RawEquals(second[i].Value) {
				t.Errorf("%+v became %+v", a, second[i])
			}
		}
	})
}

func FuzzParseState(f *testing.F) {
	f.Add(`{"version":4,"resources":[{"type":"a","name":"b","instances":[{"attributes":{"c":[1]},"sensitive_attributes":[[{"value":"c"},{"value":{"value":0,"type":"number"}}]]}]}]}`)
	f.Fuzz(func(t *testing.T, src string) {
		state, _ := ParseState([]byte(src))
		for name, object := range state {
			if value := object.Value; !value.Type().IsObjectType() {
				t.Errorf("%s is %#v", name, value)
			}
		}
	})
}
