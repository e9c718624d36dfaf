package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

// numbered repeats a text, with @ for each number below n.
func numbered(n int, text string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.ReplaceAll(text, "@", fmt.Sprint(i)))
	}
	return all.String()
}

// Allocations stand for work, since they are the same on a busy machine.
func TestWorkGrowsInProportion(t *testing.T) {
	predict := func(base, head string) {
		predicted(t, last(t, open(t, base, engine.Options{})), last(t, open(t, head, engine.Options{})))
	}
	for name, work := range map[string]func(n int){
		"edited data files": func(n int) {
			files := "-- main.tf --\nresource \"terraform_data\" \"a\" {\nfor_each = { for f in fileset(\".\", \"*.yaml\") : f => yamldecode(file(f)) }\ninput = each.value\n}\n"
			predict(files+numbered(n, "-- @.yaml --\nsize: 1\n"), files+numbered(n, "-- @.yaml --\nsize: 2\n"))
		},
		"deep merge": func(n int) {
			inputs := "inputs = { m = {\n" + numbered(n, "k@ = { size = 1 }\n") + "} }\n"
			include := "include {\npath = \"root.hcl\"\nmerge_strategy = \"deep\"\n}\n"
			last(t, open(t, "-- main.tf --\nvariable \"m\" { type = any }\n-- root.hcl --\n"+inputs+"-- terragrunt.hcl --\n"+include+inputs, engine.Options{}))
		},
		"declared environments": func(n int) {
			text := "-- tfpeel.hcl --\nformat = 1\n" + numbered(n, "environment \"e@\" { vars = { n = @ } }\n") + "-- main.tf --\nvariable \"n\" {}\n"
			r := engine.Open(archiveFS(text), engine.Options{Dir: moduleDir})
			for i := range n {
				must(r.Load(model.Environment{Name: fmt.Sprint("e", i), Root: moduleDir, File: moduleDir + "/tfpeel.hcl", Line: i + 2, Vars: []string{"n"}}))(t)
			}
		},
	} {
		small, large := testing.AllocsPerRun(1, func() { work(20) }), testing.AllocsPerRun(1, func() { work(200) })
		if large > 13*small {
			t.Errorf("%s: %.0f allocations for 20, and %.0f for 200", name, small, large)
		}
	}
}
