package funcs

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
)

// aliasBomb is a short YAML document with a billion leaves.
func aliasBomb() string {
	lines := []string{"a0: &a0 [x]"}
	for i := range 9 {
		lines = append(lines, fmt.Sprintf("a%d: &a%[1]d [%s]", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 10)))
	}
	return strings.Join(lines, "\n")
}

// gzipBomb unpacks to more than the longest string. Gzip streams can be joined.
func gzipBomb(t *testing.T) string {
	t.Helper()
	const size = 1 << 20
	for extra := range 1000 {
		packed, err := base64Gzip(strings.Repeat("a", size) + strings.Repeat("b", extra))
		if err != nil {
			t.Fatal(err)
		}
		if !strings.HasSuffix(packed, "=") {
			return strings.Repeat(packed, limits.StringBytes/size+1)
		}
	}
	t.Fatal("every stream has padding")
	return ""
}

func callError(diags hcl.Diagnostics) error {
	for _, diag := range diags {
		if extra, ok := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](diag); ok {
			return extra.FunctionCallError()
		}
	}
	return nil
}

func TestLimits(t *testing.T) {
	files := sampleFiles()
	files.tree["module/loop/a"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(".")}
	files.tree["module/loop/b"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(".")}
	ctx := scope(Options{Files: files, Tofu: true})
	for name, s := range map[string]string{
		"long":    strings.Repeat("a", 100_000),
		"digits":  strings.Repeat("9", 100_000),
		"deep":    strings.Repeat("[", 100_000),
		"dashes":  strings.Repeat("- ", 100_000),
		"aliases": aliasBomb(),
		"packed":  gzipBomb(t),
	} {
		ctx.Variables[name] = cty.StringVal(s)
	}
	for _, src := range []string{
		`base64gunzip(packed)`,
		`cidrhost("10.0.0.0/8", 1e99999)`,
		`fileset("loop", "**")`,
		`fileset("site", "` + strings.Repeat("{a,b}", 30) + `")`,
		`format("%999999999999s", "a")`,
		`format("%.999999999f", 1)`,
		`format("%d", "1e99999999")`,
		`format("` + strings.Repeat("%[1]s", 1000) + `", long)`,
		`formatlist("%s%s", long, range(1000))`,
		`formatlist("%99999s", range(1000))`,
		`indent(999999999, "a")`,
		`join(long, range(1000))`,
		`jsondecode("[1e99999999]")`,
		`jsondecode(deep)`,
		`jsondecode(digits)`,
		`jsonencode([for i in range(1000) : long])`,
		`parseint(digits, 10)`,
		`parseint(substr(digits, 0, 5000), 10)`,
		`provider::terraform::decode_tfvars("a = ${deep}")`,
		`provider::terraform::decode_tfvars("a = 1e99999999")`,
		`provider::terraform::decode_tfvars("a = ` + strings.Repeat("[for x in [1, 2] : ", 50) + "x" + strings.Repeat("]", 50) + `")`,
		`replace(long, "a", long)`,
		`replace(long, "/a/", long)`,
		`setproduct(range(1000), range(1000), range(1000))`,
		`sum(["1e99999999", 1])`,
		`tonumber("1e-99999999")`,
		`tonumber(digits)`,
		`yamldecode("1e99999999")`,
		`yamldecode(aliases)`,
		`yamldecode(dashes)`,
		`yamldecode(deep)`,
	} {
		if _, diags := parse(t, src).Value(ctx); !errors.Is(callError(diags), ErrLimit) {
			t.Errorf("%.80s: got %.200v, want a limit", src, diags.Error())
		}
	}
}

func TestLimitOnElements(t *testing.T) {
	part := mustEval(t, scope(Options{}), `range(1000)`)
	parts := make([]cty.Value, limits.Elements/1000+1)
	for i := range parts {
		parts[i] = part
	}
	if err := checkConcat(parts); !errors.Is(err, ErrLimit) {
		t.Errorf("concat: got %v", err)
	}
	if err := checkFlatten([]cty.Value{cty.TupleVal(parts)}); !errors.Is(err, ErrLimit) {
		t.Errorf("flatten: got %v", err)
	}
}
