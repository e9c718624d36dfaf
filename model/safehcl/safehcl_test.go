package safehcl

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func TestDeepTextIsRefused(t *testing.T) {
	const n = 5000
	for name, expr := range map[string]string{
		"brackets":           strings.Repeat("[", n),
		"closers in strings": strings.Repeat(`["]",`, n),
		"unary":              strings.Repeat("!", n) + "true",
		"conditional":        strings.Repeat("a ? b : ", n) + "c",
		"sum":                strings.Repeat("1+", n) + "1",
		"index":              "a" + strings.Repeat("[b]", n),
		"lines in a for":     "{for k in a: k =>\n" + strings.Repeat("!\n", n) + "k}",
		"directives":         `"` + strings.Repeat("%{ if a }", n) + `"`,
	} {
		if !Check([]byte("x = "+expr), "f").HasErrors() {
			t.Errorf("%s was let through", name)
		}
	}
	if !CheckTemplate([]byte(strings.Repeat("%{ for a in b }", n)), "f").HasErrors() {
		t.Error("a template was let through")
	}
	if !CheckJSON([]byte(strings.Repeat(`["\"]",`, n)), "f").HasErrors() {
		t.Error("JSON was let through")
	}
}

func TestLargeDeepTextIsRefusedByItsBeginning(t *testing.T) {
	src, lexed := []byte("x = "+strings.Repeat("[", 1<<24)), 0
	diags := check(src, "f", func(src []byte, name string, start hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics) {
		lexed += len(src)
		return hclsyntax.LexConfig(src, name, start)
	})
	if !diags.HasErrors() || lexed > 1<<16 {
		t.Errorf("got %v after %d bytes", diags, lexed)
	}
}

func TestLongFlatTextPasses(t *testing.T) {
	const n = 5000
	for name, src := range map[string]string{
		"arguments":  strings.Repeat("a = b.c[0] ? -1 : f(2) # note\n", n),
		"comment":    "/*" + strings.Repeat("[", 50*n) + "*/",
		"elements":   "a = [" + strings.Repeat("{ b = [-1] },", n) + "]",
		"directives": `a = "` + strings.Repeat("%{ if a.b }${c.d}%{ endif }", n) + `"`,
	} {
		if diags := Check([]byte(src), "f"); diags != nil {
			t.Errorf("%s: %v", name, diags)
		}
	}
}
