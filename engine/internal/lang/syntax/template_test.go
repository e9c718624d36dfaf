package syntax

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func TestALongTemplateParsesAsInHCL(t *testing.T) {
	lines := []string{
		"plain\n", "plain\n", "plain\n", "  \n", "\n", "crlf\r\n", "東京\n", "$ref $${x} %%{y} 5%\n", "a ${x} b\n", "${x ~}\n", "  ${~ x}\n",
		"%{ if x }\n1\n2\n3\n4\n5\n%{ else ~}\n6\n%{ endif }\n", "%{ for a in b ~}\n1\n2\n3\n4\n5\n%{~ endfor }", "${{a = 1}.a}\n",
		"${<<E\n1\n2\n3\n4\n5\nE\n}\n", "${\"q\"}\n", "$\n", "%\n", "\ufeffmark\n", "\u0301e\n", "${x /*\n1\n2\n*/}\n", "${1}\n",
		"%{ if x }" + strings.Repeat("long\n", 150) + "%{ endif }\n",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 30 {
		var src []byte
		for range 400 {
			src = append(src, lines[random.IntN(min(len(lines), 3+round))]...)
		}
		if round == 29 {
			src = append(src, "${ broken"...)
		}
		if len(firstPiece(src, linesPerPiece)) == len(src) {
			t.Fatalf("round %d is not cut", round)
		}
		got, gotDiags := ParseTemplate(src, "t", hcl.InitialPos)
		want, wantDiags := hclsyntax.ParseTemplate(src, "t", hcl.InitialPos)
		if !reflect.DeepEqual(got, want) || len(gotDiags) != len(wantDiags) {
			t.Errorf("round %d differs", round)
		}
	}
}
