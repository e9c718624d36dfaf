package engine_test

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/engine/internal/casetest"
)

// FuzzLoadEvaluateTrace holds that no module makes the engine fail, as opposed
// to reporting a fault, and that each leaf that it shows can be traced.
func FuzzLoadEvaluateTrace(f *testing.F) {
	for _, c := range must(casetest.All(os.DirFS("testdata/cases")))(f) {
		var module, values []byte
		for path, file := range c.FS {
			if path == casetest.Dir+"/main.tf" {
				module = file.Data
			} else if strings.HasSuffix(path, ".tfvars") && len(file.Data) > len(values) {
				values = file.Data
			}
		}
		f.Add(module, values)
	}
	f.Fuzz(func(t *testing.T, module, values []byte) {
		fsys := fstest.MapFS{"main.tf": {Data: module}, "terraform.tfvars": {Data: values}}
		s := last(t, must(engine.Open(fsys, engine.Options{Dir: "."}).Load(engine.AsTyped))(t))
		for _, d := range append(must(s.Findings(t.Context()))(t), s.Diagnostics...) {
			if strings.Contains(d.Detail, "runtime error") {
				t.Error(d)
			}
		}
		must(s.Disks(t.Context()))(t)
		must(s.Unknowns(t.Context()))(t)
		must(s.Source(t.Context(), "main.tf"))(t)
		for block := range s.Root.All() {
			must(s.WhyNot(t.Context(), block.Address))(t)
		}
		if !utf8.Valid(module) || !utf8.Valid(values) { // HCL lets some such keys through, and no address can spell them
			return
		}
		traced := 0
		for address := range allLeaves(s) {
			if why(t, s, address); traced == 300 {
				break
			}
			traced++
		}
	})
}
