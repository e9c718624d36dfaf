package tour_test

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/sample"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

func TestSampleTours(t *testing.T) {
	for _, name := range sample.Names() {
		t.Run(name, func(t *testing.T) {
			read := func(elems ...string) []byte {
				t.Helper()
				src, err := fs.ReadFile(sample.FS(), path.Join(name, path.Join(elems...)))
				if err != nil {
					t.Fatal(err)
				}
				return src
			}
			got, diags := tour.Parse(read(tour.FileName), tour.FileName)
			if len(diags) > 0 {
				t.Fatal(diags)
			}

			for _, step := range got.Steps {
				for _, file := range step.VarFiles {
					read(step.Dir, file)
				}
				if step.State != "" {
					read(step.Dir, step.State)
				}
				if step.Layer > len(step.VarFiles) && step.Environment == "" {
					t.Errorf("%s: there is no layer %d", step.Title, step.Layer)
				}
				// 76 columns are left inside a border on an 80-column screen.
				if strings.Count(ansi.Wrap(step.Text, 76, ""), "\n") >= 3 {
					t.Errorf("%s: the text takes more than three lines", step.Title)
				}
				if step.Address != "" {
					mustParseExpression(t, step.Address)
				}
			}

			for _, check := range got.Exercise.Checks {
				mustParseExpression(t, check.Condition)
			}
			solved, err := got.Exercise.Solve(string(read(got.Exercise.File)))
			if err != nil {
				t.Fatal(err)
			}
			if _, diags := hclsyntax.ParseConfig([]byte(solved), got.Exercise.File, hcl.InitialPos); diags.HasErrors() {
				t.Errorf("the solution does not parse: %v", diags)
			}
		})
	}
}

func mustParseExpression(t *testing.T, src string) {
	t.Helper()
	if _, diags := hclsyntax.ParseExpression([]byte(src), src, hcl.InitialPos); diags.HasErrors() {
		t.Error(diags)
	}
}

func TestDocumentedExample(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/tours.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(page), "```hcl")
	example, _, _ = strings.Cut(example, "```")
	if _, diags := tour.Parse([]byte(example), "tours.md"); len(diags) > 0 {
		t.Error(diags)
	}
}
