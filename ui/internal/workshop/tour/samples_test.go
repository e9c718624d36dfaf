package tour_test

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfpeel/tfpeel/sample"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

// 76 columns are left beside the bar on an 80-column screen.
func TestSampleNarrationTakesThreeLines(t *testing.T) {
	for _, name := range sample.Names() {
		src, err := fs.ReadFile(sample.FS(), path.Join(name, tour.FileName))
		if err != nil {
			t.Fatal(err)
		}
		got, diags := tour.Parse(src, name)
		if len(diags) > 0 {
			t.Fatal(diags)
		}
		for _, step := range got.Steps {
			if strings.Count(ansi.Wrap(step.Text, 76, ""), "\n") >= 3 {
				t.Errorf("%s, %s: the text takes more than three lines", name, step.Title)
			}
		}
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
