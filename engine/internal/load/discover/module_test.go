package discover

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// factsOf lists what discovery learns from one file in the folder app.
func factsOf(name, text string) string {
	m := Scan(fstest.MapFS{"app/" + name: {Data: []byte(text)}}, ".").modules["app"]
	var facts []string
	for prefix, names := range map[string][]string{"var.": slices.Collect(maps.Keys(m.variables)), "secret.": m.secrets, "calls:": m.calls} {
		for _, name := range names {
			facts = append(facts, prefix+name)
		}
	}
	for name, isSet := range map[string]bool{"backend": m.backend != nil, "configured": m.configured, "builds": m.builds, "workspace": m.readsWorkspace} {
		if isSet {
			facts = append(facts, name)
		}
	}
	slices.Sort(facts)
	return strings.Join(facts, " ")
}

const (
	everything = `variable "size" {
  type      = string
  sensitive = true
}
module "net" {
  name   = "a"
  tags   = { a = [1] }
  source = "../net"
}
terraform {
  required_version = ">= 1"
  backend "s3" {
    key = "app"
  }
}
output "o" {
  value = terraform.workspace
}
variable "zone" {
  sensitive = false
}
`
	everythingInJSON = `{"variable": {"size": {"ephemeral": true}, "zone": {}}, "module": {"net": {"name": "a", "source": "..\/net"}},
"terraform": [{"cloud": {}}], "output": {"o": {"value": "${tofu.workspace}"}}}`
	allFacts = "backend builds calls:net configured secret.size var.size var.zone workspace"
)

func TestFactsComeFromEveryFormOfFile(t *testing.T) {
	for name, text := range map[string]string{
		"main.tf": everything, "main.tofu": everything, "main.tf.json": everythingInJSON, "main.tofu.json": everythingInJSON,
		"windows.tf":    "\ufeff" + strings.TrimSpace(strings.ReplaceAll(everything, "\n", "\r\n")),
		"unindented.tf": strings.ReplaceAll(everything, "  ", ""),
		"remarks.tf":    strings.NewReplacer(" {\n", " /* a */ {\n", "source =", "/* b */ source /* c */ =").Replace(everything),
	} {
		if got := factsOf(name, text); got != allFacts {
			t.Errorf("%s: got %q, want %q", name, got, allFacts)
		}
	}
}

func TestTextThatOnlyLooksLikeABlockIsNoFact(t *testing.T) {
	for text, want := range map[string]string{
		"/*\n" + everything + "*/":                                                                     "",
		"# " + strings.ReplaceAll(everything, "\n", "\n// "):                                           "",
		"locals {\n  a = <<EOT\n" + everything + "EOT\n}":                                              "builds",
		fmt.Sprintf("locals {\n  a = %q\n}", everything):                                               "builds",
		"locals {\n  source = \"../net\"\n  a = \"$${terraform.workspace}\"\n}":                        "builds",
		"locals {\n  a = var.terraform.workspace # not terraform.workspace\n}":                         "builds",
		"resource \"a\" \"b\" {\n  provisioner \"file\" {\n    source = \"../net\"\n  }\n}":            "builds",
		"resource \"a\" \"b\" {\n  backend \"x\" {}\n  cloud {}\n  variable \"v\" {}\n}":               "builds",
		"module \"m\" {\n  source = \"a/b/c\"\n  files = {\n    source = \"../net\"\n  }\n}":           "builds",
		"variable \"v\" {\n  default = {\n    sensitive = true\n  }\n  description = \"cloud {\"\n}":   "var.v",
		"terraform {\n  required_providers {\n    cloud = {\n      source = \"../net\"\n    }\n  }\n}": "",
	} {
		if got := factsOf("main.tf", text); got != want {
			t.Errorf("got %q, want %q from:\n%s", got, want, text)
		}
	}
	for text, want := range map[string]string{
		`{"resource": {"a": {"b": {"source": "../net", "backend": {}, "name": "terraform.workspace"}}}}`: "builds",
		`{"//": "${terraform.workspace}", "terraform": {"required_version": ">= 1"}}`:                    "",
	} {
		if got := factsOf("main.tf.json", text); got != want {
			t.Errorf("got %q, want %q from:\n%s", got, want, text)
		}
	}
}

func TestASyntaxErrorChangesNoFact(t *testing.T) {
	lines := strings.SplitAfter(everything, "\n")
	broken := []string{strings.Replace(everything, `net"`+"\n", "net\n", 1), strings.Replace(everything, `"net" {`, `"net"`, 1)}
	for at, line := range lines {
		before, after := strings.Join(lines[:at], ""), strings.Join(lines[at+1:], "")
		if strings.TrimSpace(line) == "}" {
			broken = append(broken, before+after)
		}
		indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
		for _, mistake := range []string{"x =", `x = "a`, "x = [", "x = {", "x = f(", `x = "${`, "x = <<EOT", "/*", "}", "]", "<<<<<<< HEAD", "x y z"} {
			broken = append(broken, before+indent+mistake+"\n"+line+after)
		}
	}
	for _, text := range broken {
		const decoys = "resource \"a\" \"b\" {\n  provisioner \"file\" {\n    source = \"../no\"\n  }\n}\n# variable \"no\" {}\n"
		if got := factsOf("main.tf", text+decoys); got != allFacts {
			t.Errorf("got %q from:\n%s", got, text)
		}
	}
}

func TestNestingTooDeepToParseHidesNoRoot(t *testing.T) {
	if got := factsOf("main.tf", "locals {\n  a = "+strings.Repeat("[", 100_000)+"\n}\n"+everything); got != allFacts {
		t.Errorf("got %q", got)
	}
}

func TestASyntaxErrorInJSONChangesNoFact(t *testing.T) {
	for _, mistake := range [][2]string{
		{`true}`, `true,}`}, {`{}},`, `{}}`}, {`"a",`, `,`}, {`"a",`, "\"a,\n"}, {`"a",`, `a b,`}, {`}"}}}`, `}"`}, {`{"variable"`, "\ufeff{\"variable\""},
	} {
		text := strings.Replace(everythingInJSON, mistake[0], mistake[1], 1)
		if got := factsOf("main.tf.json", text); got != allFacts || text == everythingInJSON {
			t.Errorf("got %q from:\n%s", got, text)
		}
	}
}
