package tour_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

// The files in testdata/released are the first release's tours. Never edit them:
// they stand for the tours that users have written in format 1.
func TestReleasedToursOpenWhole(t *testing.T) {
	for _, name := range []string{"disks", "egress", "inventory", "secrets"} {
		t.Run(name, func(t *testing.T) {
			src, err := os.ReadFile("testdata/released/" + name + ".hcl")
			if err != nil {
				t.Fatal(err)
			}
			parsed, diags := tour.Parse(src, name)
			if len(diags) > 0 {
				t.Fatal(diags)
			}
			file, _ := hclsyntax.ParseConfig(src, name, hcl.InitialPos)
			got := settingsOf(parsed)
			for _, setting := range settingsIn(file.Body.(*hclsyntax.Body), src, "") {
				if !slices.Contains(got, setting) {
					t.Errorf("the tour has lost %s", setting)
				}
			}
		})
	}
}

func setting(path string, value any) string {
	return path + " = " + strings.Join(strings.Fields(fmt.Sprint(value)), " ")
}

// settingsIn lists every label and attribute of a file as HCL reads it, as in "step0.view = disks".
func settingsIn(body *hclsyntax.Body, src []byte, prefix string) []string {
	var all []string
	for name, attr := range body.Attributes {
		switch value, _ := attr.Expr.Value(nil); {
		case name == "condition" || value.Type() == cty.Number:
			all = append(all, setting(prefix+name, string(attr.Expr.Range().SliceBytes(src))))
		case value.Type() == cty.String:
			all = append(all, setting(prefix+name, value.AsString()))
		default:
			var items []string
			for _, item := range value.AsValueSlice() {
				items = append(items, item.AsString())
			}
			all = append(all, setting(prefix+name, items))
		}
	}
	seen := map[string]int{}
	for _, block := range body.Blocks {
		path := fmt.Sprint(block.Type, seen[block.Type], ".")
		seen[block.Type]++
		for _, label := range block.Labels {
			all = append(all, setting(path+"title", label))
		}
		all = append(all, settingsIn(block.Body, src, path)...)
	}
	return all
}

// settingsOf lists a parsed tour in the form of settingsIn.
func settingsOf(t *tour.Tour) []string {
	var all []string
	add := func(prefix string, values map[string]any) {
		for name, value := range values {
			all = append(all, setting(prefix+name, value))
		}
	}
	add("", map[string]any{"format": 1, "title": t.Title, "summary": t.Summary, "var_files": t.VarFiles})
	for n, s := range t.Steps {
		add(fmt.Sprint("step", n, "."), map[string]any{
			"title": s.Title, "text": s.Text, "dir": s.Dir, "var_files": s.VarFiles,
			"state": s.State, "layer": s.Layer, "view": s.View, "address": s.Address,
		})
	}
	last := t.Steps[len(t.Steps)-1]
	e := last.Exercise
	add("exercise0.", map[string]any{"text": last.Text, "hint": e.Hint, "file": e.File, "without_findings": e.WithoutFindings})
	for n, check := range e.Checks {
		add(fmt.Sprint("check", n, "."), map[string]any{"condition": check.Condition, "message": check.Message})
	}
	for n, edit := range e.Solution {
		add(fmt.Sprint("solution", n, "."), map[string]any{"replace": edit.Replace, "with": edit.With})
	}
	return all
}
