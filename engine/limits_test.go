package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

// chain writes locals l1 to ln, each made from the one before by a template in
// which @ stands for it.
func chain(first, next string, n int) string {
	text := "locals {\n  l0 = " + first + "\n"
	for i := 1; i <= n; i++ {
		text += fmt.Sprintf("  l%d = %s\n", i, strings.ReplaceAll(next, "@", fmt.Sprintf("local.l%d", i-1)))
	}
	return text + "}\n"
}

func local(expression string) string { return "locals {\n  x = " + expression + "\n}\n" }

func aliasBomb() string {
	text := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	return text
}

func callTwice(depth int) (archive string) {
	for i := range depth {
		call := fmt.Sprintf("  source = \"../m%d\"\n}\n", i+1)
		archive += fmt.Sprintf("-- m%d/main.tf --\nmodule \"a\" {\n%smodule \"b\" {\n%[2]s", i, call)
	}
	return fmt.Sprintf("module \"m\" {\n  source = \"./m0\"\n}\n%s-- m%d/main.tf --\n", archive, depth)
}

func blowUps() map[string]string {
	const deep, longText = 100_000, `format("%1000000s", "")`
	return map[string]string{
		"nested brackets":       local(strings.Repeat("[", deep) + strings.Repeat("]", deep)),
		"unary chain":           local(strings.Repeat("!", deep) + "true"),
		"conditional chain":     local(strings.Repeat("false ? 1 : ", deep) + "2"),
		"nested try":            local(strings.Repeat("try(", deep) + "1" + strings.Repeat(")", deep)),
		"nested tfvars":         "variable \"x\" {}\n-- terraform.tfvars --\nx = " + strings.Repeat("[", deep) + strings.Repeat("]", deep),
		"nested JSON":           "\n-- x.tf.json --\n" + strings.Repeat(`{"a":`, deep),
		"nested template":       local(`templatefile("t", {})`) + "-- t --\n" + strings.Repeat("%{ if true }", deep),
		"nested jsondecode":     local(`jsondecode(file("d"))`) + "-- d --\n" + strings.Repeat("[", deep),
		"module calls itself":   "module \"m\" {\n  source = \"./\"\n}\n",
		"modules double":        callTwice(40),
		"count":                 "resource \"terraform_data\" \"a\" {\n  count = 1e9\n}\n",
		"count of counts":       "module \"m\" {\n  source = \"./m\"\n  count = 20\n}\n-- m/main.tf --\nresource \"terraform_data\" \"a\" {\n  count = 99999\n}\n",
		"setproduct":            local("setproduct(range(1000), range(1000), range(1000))"),
		"nested range":          local("[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : a + b + c]]]"),
		"shared nested range":   local("[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : c]]]"),
		"nested filters":        local("[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : c if a + b + c < 0]]]"),
		"nested objects":        local("[for a in range(1000) : [for b in range(1000) : { a = a, b = b }]]"),
		"nested dynamic":        "resource \"x_y\" \"a\" {\n" + strings.Repeat("dynamic \"d\" {\nfor_each = range(1000)\ncontent {\n", 3) + strings.Repeat("}\n", 7),
		"shared text":           chain(longText, "[for a in range(1000) : @]", 1),
		"joined text":           chain(longText, `length("%{ for a in range(1000) }${@}%{ endfor }")`, 1),
		"text in instances":     local(longText) + "resource \"terraform_data\" \"a\" {\n  count = 1000\n  input = local.x\n}\n",
		"exponent":              local("1e100000000"),
		"exponent in tfvars":    "variable \"x\" {}\n-- terraform.tfvars --\nx = 1e100000000",
		"exponent as text":      "variable \"x\" {\n  type = list(number)\n  default = [\"1e100000000\"]\n}\n",
		"exponent in a sum":     local(`"1e100000000" + 1`),
		"exponent negated":      local(`-"1e100000000"`),
		"exponent in a call":    local(`abs("1e100000000")`),
		"exponent in a spread":  local(`max(["1e100000000"]...)`),
		"exponent as an index":  local(`[1][lower("1e100000000")]`),
		"squaring":              chain("1e100", "@ * @", 40),
		"format width":          local(`format("%999999999d", 1)`),
		"try hides no limit":    local(`try(format("%999999999d", 1), "")`),
		"YAML aliases":          local(`yamldecode(file("d"))`) + "-- d --\n" + aliasBomb(),
		"doubling a string":     chain(`"x"`, `"${@}${@}"`, 40),
		"doubling a tuple":      chain("1", "[@, @]", 60),
		"doubling a list":       chain("1", "tolist([@, @])", 60),
		"doubling by concat":    chain("[1]", "concat(@, @)", 60),
		"doubling inside loops": local("[for a in [1] : " + strings.Repeat("[for a in [[a, a]] : ", 40) + "jsonencode(a)" + strings.Repeat("]", 41)),
		"template calls itself": local(`templatefile("t", {})`) + "-- t --\n${templatefile(\"t\", {})}\n-- tofu.tofu --",
	}
}

// Each blow-up is refused with a message that names a limit, and the output
// beside it is still evaluated.
func TestBlowUpsAreRefused(t *testing.T) {
	for name, text := range blowUps() {
		t.Run(name, func(t *testing.T) {
			options := engine.Options{Tofu: strings.Contains(text, "tofu.tofu")}
			s := last(t, open(t, "-- fine.tf --\noutput \"fine\" { value = 1 + 1 }\n-- main.tf --\n"+text, options))
			if !slices.ContainsFunc(errorsOf(s), func(d model.Diagnostic) bool { return strings.Contains(d.Detail, "limit") && !d.Place.IsZero() }) {
				t.Errorf("no error names a limit: %v", errorsOf(s))
			}
			if got := why(t, s, "output.fine").Value.String(); got != "2" {
				t.Errorf("the output beside it is %s", got)
			}
		})
	}
}

func TestDeepButSaneInputIsEvaluated(t *testing.T) {
	for name, text := range map[string]string{
		"nested try":                    chain("1", strings.Repeat("try(", 200)+"@"+strings.Repeat(", 0)", 200), 2),
		"chain of locals":               chain("1", "@", 5000),
		"a constant loop in a long one": chain("1", "[for a in flatten([for i in range(100) : range(1000)]) : length([for b in range(600) : [for c in range(600) : b]]) > a ? @ : 0][0]", 1),
		"diamonds":                      chain("1", "max(@, @)", 200),
	} {
		t.Run(name, func(t *testing.T) {
			final := strings.Count(text, "\n") - 3
			s := last(t, open(t, "-- main.tf --\n"+text, engine.Options{}))
			p := why(t, s, fmt.Sprintf("local.l%d", final))
			if len(errorsOf(s)) > 0 || p.Value.String() != "1" || !slices.Equal(places(p.Origins), []string{"main.tf:2"}) {
				t.Errorf("got %s from %v, with %v", p.Value, places(p.Origins), errorsOf(s))
			}
		})
	}
}
