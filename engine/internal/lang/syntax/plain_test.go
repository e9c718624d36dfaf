package syntax

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// outline spells out the value and the range of every node.
func outline(e hclsyntax.Expression) string {
	value, _ := e.Value(nil)
	text := fmt.Sprintf("%#v at %#v", value, e.Range())
	switch e := e.(type) {
	case *hclsyntax.TupleConsExpr:
		for _, element := range e.Exprs {
			text += "\n" + outline(element)
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			text += "\n" + outline(item.KeyExpr) + "\n" + outline(item.ValueExpr)
		}
	}
	return text
}

func outlineAll(attrs []*hclsyntax.Attribute) (text string) {
	for _, attr := range attrs {
		text += fmt.Sprintf("%s %#v %#v\n%s\n", attr.Name, attr.NameRange, attr.SrcRange, outline(attr.Expr))
	}
	return text
}

// agreesWithHCL reports whether the plain reader took the text.
func agreesWithHCL(t *testing.T, src string) bool {
	t.Helper()
	if checkText([]byte(src), "f") != nil || !utf8.ValidString(src) {
		return false
	}
	attrs, ok := readPlain([]byte(src), "f")
	if !ok {
		return false
	}
	body, diags := parseBody([]byte(src), "f", hcl.InitialPos)
	if got, want := outlineAll(attrs), outlineAll(Attributes(body)); diags.HasErrors() || got != want {
		t.Fatalf("%q: %v\ngot:\n%s\nwant:\n%s", src, diags, got, want)
	}
	return true
}

func randomValue(r *rand.Rand, depth int) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	gap := func() string { return pick("", " ", " ", "\t", "\n", "\r\n", " # 名前\n", " // c\r\n") }
	var parts []string
	switch kind := r.IntN(4); {
	case depth == 0 || kind > 1:
		return pick(`"名前é"`, `"a\n\"b\\"`, `"👍🏽\u00e9"`, "\"e\u0301，\"", `""`, `"a b"`, `"100%"`, `"$$"`, `"#{x}"`, `"$${x}"`, `"a%%{b} ${1}"`,
			"-1", "-0.5", "0", "007", "1.50", "true", "false", "null", "12345678901234567890123")
	case kind == 0:
		for range r.IntN(4) {
			parts = append(parts, gap()+randomValue(r, depth-1)+gap())
		}
		return "[" + strings.Join(parts, ",") + gap() + "]"
	default:
		for range r.IntN(4) {
			key := gap() + pick("a", "b-1", `"c d"`, "null", "true", "_e")
			parts = append(parts, key+pick("=", " = ")+randomValue(r, depth-1)+pick(",", "\n", " # c\n", " ,\n"))
		}
		return "{" + strings.Join(parts, "") + gap() + "}"
	}
}

func TestPlainReaderAgreesWithHCL(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	const noise = "\"\\{}[],=:.-e1 \n\r#/*$%(<é"
	for range 1500 {
		src := "a = " + randomValue(r, 3) + "\nb = " + randomValue(r, 2) + "\nc = {\n d = <<-E\n  名\n   $${b}\n  E\n}\ne = <<F\r\nx\r\nF\r\n"
		if !agreesWithHCL(t, src) {
			t.Fatalf("declined %q", src)
		}
		at := r.IntN(len(src))
		agreesWithHCL(t, src[:at]+string([]rune(noise)[r.IntN(len(noise)-1)])+src[at+r.IntN(2):])
	}
}

func FuzzPlainReader(f *testing.F) {
	f.Add("a = { b = [1, \"x\"], c = null } # note\r\n")
	f.Fuzz(func(t *testing.T, src string) { agreesWithHCL(t, src) })
}
