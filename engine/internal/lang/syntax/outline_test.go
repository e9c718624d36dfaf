package syntax

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

var outlineNames = []string{"source", "backend"}

func needNames(string, []byte) Need { return Need{Header: true, Names: outlineNames} }

// describeBlocks spells out what needNames asks for, with lines and offsets.
func describeBlocks(blocks []*hclsyntax.Block) (text string) {
	for _, block := range blocks {
		text += fmt.Sprintln(block.Type, block.Labels)
		for _, attr := range Attributes(block.Body) {
			if slices.Contains(outlineNames, attr.Name) {
				value, _ := attr.Expr.Value(nil)
				text += fmt.Sprintf("  %s %#v %d %d\n", attr.Name, value, attr.SrcRange.Start.Line, attr.SrcRange.End.Byte)
			}
		}
		for _, nested := range block.Body.Blocks {
			if slices.Contains(outlineNames, nested.Type) {
				text += fmt.Sprint(nested.TypeRange.Start.Line, nested.TypeRange.Start.Byte) + describeBlocks([]*hclsyntax.Block{nested})
			}
		}
	}
	return text
}

// outlineAgrees holds ParseOutline to a full parse, if the text has no error.
func outlineAgrees(t *testing.T, src string) (isValid bool) {
	t.Helper()
	blocks, _ := ParseOutline([]byte(src), "f.tf", needNames)
	file := ParseConfig([]byte(src), "f.tf")
	if got, want := describeBlocks(blocks), describeBlocks(file.Blocks); !file.Diags.HasErrors() && got != want {
		t.Fatalf("%q\ngot:\n%s\nwant:\n%s", src, got, want)
	}
	return !file.Diags.HasErrors()
}

func randomConfig(r *rand.Rand) string {
	const decoy = "\n}\nmodule \"no\" {\n  source = \"../no\"\n"
	values := []string{
		`"../a"`, `"}"`, `"\"{"`, `"\\"`, `"$${"`, `"%%{ #"`, `"a/*"`, `"${f("}", { a = "${1}" })}"`, `"%{if a}{%{endif}"`,
		"1 < 2", "4 / 2", "a == b ? {} : { source = 1 }", "[ # ]\n]", "(\n1 /* ) */)", "{\nsource = \"../no\"\n}", "\"${\n1}\"",
		"<<E" + decoy + "E", "<<-E-1\n\"\n E\n $${\n  E-1", "<<E\n${<<F\nE\nF\n}E\nE", "<<名\n{\n名",
	}
	others := []string{"# {", "// \"", "/*" + decoy + "*/", `backend "s3" { source = 1 }`, "inner {\nsource = \"../no\"\n}", ""}
	var lines []string
	for range 1 + r.IntN(3) {
		lines = append(lines, []string{`module "a" {`, "module a /* { */ {", `/**/ 名 "{" "=" { # }`, "  terraform{"}[r.IntN(4)])
		for _, name := range []string{"a", "source", "sources"} {
			lines = append(lines, others[r.IntN(len(others))], "  "+name+" = "+values[r.IntN(len(values))])
		}
		lines = append(lines, "}", others[r.IntN(3)], []string{"", `module "b" { source = "./b" }`}[r.IntN(2)])
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), "\n", []string{"\n", "\r\n"}[r.IntN(2)])
}

func TestOutlineAgreesWithHCL(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	const noise = "\"\\{}[]()= \n\r#/*$%<-E~"
	for range 400 {
		src := randomConfig(r)
		if _, skimmed := parseNeeded(&skimmer{src: []byte(src)}, "f.tf", needNames); !outlineAgrees(t, src) || !skimmed {
			t.Fatalf("skimmed: %v, in %q", skimmed, src)
		}
		at := r.IntN(len(src))
		outlineAgrees(t, "\ufeff"+src[:at]+string(noise[r.IntN(len(noise))])+src[at+r.IntN(2):])
	}
}

func FuzzOutline(f *testing.F) {
	f.Add("module \"a\" {\n  b = <<E\n${\"}\"}$${\nE\n  source = \"../a\" # }\n}\n")
	f.Add("a {\n  b = \"$$${\"}\"}\" /* } */\n  backend x {}\n}\nc {}")
	f.Add("a {\n  b = <<E\n%${1}\n}\nc {\nE\n}\n")
	f.Fuzz(func(t *testing.T, src string) {
		outlineAgrees(t, src)
		ParseOutline([]byte(src), "f.tf.json", needNames) // must not panic
	})
}
