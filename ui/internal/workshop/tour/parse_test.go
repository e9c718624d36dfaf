package tour_test

import (
	"io/fs"
	"path"
	"reflect"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

const valid = `format = 1
title = "Title"
summary = "Summary"
var_files = ["a.tfvars", "./b.tfvars"]
step "Plain" {
  text = "One."
}
step "Full" {
  text = <<-EOT
    Two
    lines of $${text}.
  EOT
  dir = "first/"
  var_files = ["../a.tfvars"]
  state = "state.json"
  layer = 0
  view = "expand"
  address = "local.x[\"a  b\"]"
}
exercise {
  text = "Do it."
  hint = "Like so."
  file = "main.tf"
  without_findings = ["index-shift"]
  check {
    condition = (local.n + 1) == length(a.b[*].c) # not part of it
    message = "Not yet."
  }
  solution {
    replace = "old"
    with = ""
  }
}
`

func TestParse(t *testing.T) {
	got, diags := tour.Parse([]byte(valid), "tour.hcl")
	if len(diags) > 0 {
		t.Fatal(diags)
	}
	defaults := []string{"a.tfvars", "b.tfvars"}
	want := &tour.Tour{
		Format: 1, Title: "Title", Summary: "Summary", VarFiles: defaults,
		Lines: tour.Lines{"": 1, "title": 2, "summary": 3, "var_files": 4},
		Steps: []tour.Step{
			{
				Title: "Plain", Text: "One.", Dir: ".", VarFiles: defaults, Layer: tour.LastLayer, View: view.Instances,
				Lines: tour.Lines{"": 5, "text": 6},
			},
			{
				Title: "Full", Text: "Two lines of ${text}.", Dir: "first", VarFiles: []string{"../a.tfvars"},
				State: "state.json", Layer: 0, View: view.Expand, Address: `local.x["a  b"]`,
				Lines: tour.Lines{"": 8, "text": 9, "dir": 13, "var_files": 14, "state": 15, "layer": 16, "view": 17, "address": 18},
			},
			{
				Title: "Exercise", Text: "Do it.", Dir: ".", VarFiles: defaults, Layer: tour.LastLayer, View: view.Findings,
				Lines: tour.Lines{"": 20, "text": 21, "hint": 22, "file": 23, "without_findings": 24},
				Exercise: &tour.Exercise{
					Number: 1, Hint: "Like so.", File: "main.tf", WithoutFindings: []string{"index-shift"},
					Checks:   []tour.Check{{Condition: "(local.n + 1) == length(a.b[*].c)", Message: "Not yet.", Line: 26}},
					Solution: []tour.Edit{{Replace: "old", Line: 30}},
				},
			},
		},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestEmptyVarFilesReplaceTheDefault(t *testing.T) {
	got, diags := tour.Parse([]byte(strings.Replace(valid, `["../a.tfvars"]`, "[]", 1)), "tour.hcl")
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	if files := got.Steps[1].VarFiles; len(files) > 0 {
		t.Errorf("got %q, want none", files)
	}
}

// between returns the part of the valid tour from one text up to another.
func between(from, to string) string {
	return valid[strings.Index(valid, from):strings.LastIndex(valid, to)]
}

func TestTheOrderOfExercises(t *testing.T) {
	head, exercise, step := between("title", `step "Plain"`), between("exercise", "}")+"}\n", "step \"Step\" { text = \"x\" }\n"
	for _, test := range []struct{ format, blocks, want string }{
		{"2", step, "Step"},
		{"1", exercise + step, "Step Exercise"},
		{"2", exercise + step, "Exercise Step"},
		{"2", step + exercise + step + exercise, "Step Exercise Step Exercise"},
		{"1", step + exercise + step + exercise, "Step Exercise Step Exercise"},
	} {
		got, diags := tour.Parse([]byte("format = "+test.format+"\n"+head+test.blocks), "tour.hcl")
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		var titles []string
		for _, step := range got.Steps {
			titles = append(titles, step.Title)
		}
		if order := strings.Join(titles, " "); order != test.want {
			t.Errorf("format %s gave %s, want %s", test.format, order, test.want)
		}
	}
}

func TestParseErrors(t *testing.T) {
	tests := []struct {
		name, replace, with, summary string
		line                         int
	}{
		{"no format", "format = 1", "", "Missing required argument", 1},
		{"later format", "format = 1", "format = 3\nquiz {}", "Unsupported tour format", 1},
		{"quoted format", "format = 1", `format = "1"`, "Whole number required", 1},
		{"syntax", `"Title"`, "", "Invalid expression", 2},
		{"unknown argument", "layer = 0", "level = 0", "Unsupported argument", 16},
		{"no text", `text = "One."`, "", "Missing required argument", 5},
		{"blank text", `"One."`, `" "`, "Empty text", 6},
		{"long text", "One.", strings.Repeat("é", tour.MaxText+1), "Text too long", 6},
		{"escape in text", "One.", `\u001b[2J`, "Control character in text", 6},
		{"escape in title", "Plain", `\u009b2J`, "Control character in text", 5},
		{"interpolation", "One.", "One ${1}", "Literal string required", 6},
		{"null", `"One."`, "null", "Literal string required", 6},
		{"not a list", `["../a.tfvars"]`, `"a.tfvars"`, "Invalid expression", 14},
		{"negative layer", "layer = 0", "layer = -1", "Whole number required", 16},
		{"fractional layer", "layer = 0", "layer = 0.5", "Whole number required", 16},
		{"huge layer", "layer = 0", "layer = 1e30", "Whole number required", 16},
		{"unknown view", `"expand"`, `"graph"`, "Unknown view", 17},
		{"dir outside", `"first/"`, `"first/../.."`, "Invalid path", 13},
		{"var file outside", "../a.tfvars", "../../a.tfvars", "Invalid path", 14},
		{"absolute state", "state.json", "/state.json", "Invalid path", 15},
		{"windows path", "main.tf", `..\\main.tf`, "Invalid path", 23},
		{"no steps", between(`step "Plain"`, "exercise"), "", "Missing step block", 1},
		{"no checks", between("without_findings", "solution"), "", "Exercise checks nothing", 20},
		{"no solution", between("solution", "}"), "", "Missing solution block", 20},
		{"empty replace", `"old"`, `""`, "Nothing to replace", 30},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, diags := tour.Parse([]byte(strings.Replace(valid, test.replace, test.with, 1)), "tour.hcl")
			if got != nil || len(diags) == 0 {
				t.Fatalf("got a tour, with diagnostics %v", diags)
			}
			if first := diags[0]; first.Summary != test.summary || first.Subject.Start.Line != test.line {
				t.Errorf("got %v, want %s on line %d", diags, test.summary, test.line)
			}
		})
	}
}

func TestParseRefusesDeepNesting(t *testing.T) {
	if got, _ := tour.Parse([]byte("format = "+strings.Repeat("(", 100_000)), "tour.hcl"); got != nil {
		t.Error("got a tour")
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(valid))
	f.Fuzz(func(t *testing.T, src []byte) {
		got, diags := tour.Parse(src, "tour.hcl")
		if (got == nil) != diags.HasErrors() {
			t.Fatalf("got tour %v with diagnostics %v", got, diags)
		}
		if got == nil {
			return
		}
		for _, step := range got.Steps {
			if utf8.RuneCountInString(step.Text) > tour.MaxText || strings.ContainsFunc(step.Title+step.Text, unicode.IsControl) {
				t.Errorf("step %q cannot be shown: %q", step.Title, step.Text)
			}
			for _, name := range append([]string{step.State}, step.VarFiles...) {
				if !fs.ValidPath(path.Join(step.Dir, name)) {
					t.Errorf("%q in %q is outside the module", name, step.Dir)
				}
			}
			if step.Exercise != nil {
				_, _ = step.Exercise.Solve(string(src)) // may fail, but must not panic
			}
		}
	})
}
