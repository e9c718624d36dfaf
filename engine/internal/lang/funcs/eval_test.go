package funcs

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
)

// memoryFiles has its root module at /module and its home at /home.
type memoryFiles struct{ tree fstest.MapFS }

func (m memoryFiles) ReadFile(name string) ([]byte, error)  { return m.tree.ReadFile(m.key(name)) }
func (m memoryFiles) Stat(name string) (fs.FileInfo, error) { return m.tree.Stat(m.key(name)) }
func (m memoryFiles) Home() string                          { return "/home" }
func (m memoryFiles) key(name string) string                { return path.Clean("." + m.Abs(name)) }

func (m memoryFiles) ReadDir(name string) ([]fs.DirEntry, error) {
	return m.tree.ReadDir(m.key(name))
}

func (m memoryFiles) Abs(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return path.Join(m.Home(), rest)
	}
	if path.IsAbs(name) {
		return name
	}
	return path.Join("/module", name)
}

func sampleFiles() memoryFiles {
	return memoryFiles{fstest.MapFS{
		"home/key.pub":               {Data: []byte("key")},
		"module/note.txt":            {Data: []byte("note\n")},
		"module/binary":              {Data: []byte{0xff, 0}},
		"module/site/.hidden":        {},
		"module/site/main.css":       {},
		"module/site/page1.html":     {},
		"module/site/css/theme.css":  {},
		"module/site/css/deep/a.css": {},
		"module/linked/css":          {Mode: fs.ModeSymlink, Data: []byte("../site/css")},
		"module/linked/note":         {Mode: fs.ModeSymlink, Data: []byte("../note.txt")},
	}}
}

// scope has id, an unknown string that is not null, and dyn, an unknown of unknown type.
func scope(opts Options) *hcl.EvalContext {
	return &hcl.EvalContext{
		Functions: Table(opts),
		Variables: map[string]cty.Value{"id": cty.UnknownVal(cty.String).RefineNotNull(), "dyn": cty.DynamicVal},
	}
}

func parse(t testing.TB, src string) hclsyntax.Expression {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(src), "test", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%s: %v", src, diags)
	}
	return expr
}

func mustEval(t testing.TB, ctx *hcl.EvalContext, src string) cty.Value {
	t.Helper()
	v, diags := parse(t, src).Value(ctx)
	if diags.HasErrors() {
		t.Fatalf("%s: %v", src, diags)
	}
	return v
}

// outcome describes an expression's value or first error as testdata does.
func outcome(t *testing.T, ctx *hcl.EvalContext, src string) string {
	t.Helper()
	v, diags := parse(t, src).Value(ctx)
	if diags.HasErrors() {
		if strings.Contains(diags[0].Detail, "goroutine ") {
			t.Errorf("%s shows a stack trace", src)
		}
		return "error: " + diags[0].Summary
	}
	if unmarked, _ := v.Unmark(); !v.IsKnown() && unmarked.Range().DefinitelyNotNull() {
		return show(t, v) + ", not null"
	}
	return show(t, v)
}

// show writes JSON, extended with unknown and sensitive(…).
func show(t *testing.T, v cty.Value) string {
	t.Helper()
	switch ty := v.Type(); {
	case v.IsMarked():
		unmarked, _ := v.UnmarkDeep()
		return "sensitive(" + show(t, unmarked) + ")"
	case !v.IsKnown():
		return "unknown"
	case v.IsNull():
		return "null"
	case ty == cty.Number:
		return fastcty.NumberText(v)
	case ty == cty.Bool && v.True():
		return "true"
	case ty == cty.Bool:
		return "false"
	case ty == cty.String:
		var out bytes.Buffer
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(v.AsString()); err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(out.String())
	}
	var parts []string
	for key, elem := range v.Elements() {
		part := show(t, elem)
		if ctyval.IsMap(v.Type()) {
			part = show(t, key) + ":" + part
		}
		parts = append(parts, part)
	}
	if ctyval.IsMap(v.Type()) {
		return "{" + strings.Join(parts, ",") + "}"
	}
	return "[" + strings.Join(parts, ",") + "]"
}
