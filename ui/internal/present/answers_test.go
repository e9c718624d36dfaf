package present

import (
	"slices"
	"testing"

	"github.com/tfpeel/tfpeel/model"
)

func TestAnAssumedOriginIsNeverOnlyCounted(t *testing.T) {
	written := func(line int) model.Origin {
		return model.Origin{Kind: model.FromFile, Layer: model.NoLayer, Place: model.Place{File: "main.tf", Start: model.Position{Line: line}}}
	}
	origins := []model.Origin{written(1), written(2), {Kind: model.FromAssumed, Name: "aws_vpc.a.id"}}
	for form, want := range map[Form]string{Long: "aws_vpc.a.id (assumed), main.tf:1 +1", Short: "assumed +2"} {
		if got := form.Origins(origins).String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestASharedDiskIsListedTwiceAndCountedOnce(t *testing.T) {
	shared := model.Disk{Address: "disk.data", Name: "data", SizeGB: 10}
	chart := Disks(&model.Disks{Machines: []model.Machine{
		{Address: "vm.a", Name: "a", Disks: []model.Disk{{Boot: true, SizeGB: 5}, shared}},
		{Address: "vm.b", Name: "(unknown)", Disks: []model.Disk{shared}},
	}})
	var got []string
	for _, row := range chart.Rows {
		got = append(got, row.Line.String()+" "+row.Size.String())
	}
	if want := []string{"a 15 GB", "├─ boot 5 GB", "└─ data 10 GB", "vm.b 10 GB", "└─ data 10 GB"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := chart.Totals.String(), "2 machines · 2 disks · 15 GB"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAQuotedLineLeavesOutTheElementsOfACollection(t *testing.T) {
	lines := []string{`apps = [{ name = "a" }, { name = "b" }]`, `zones = ["a"]`, `name = join("-", var.parts)`}
	diff := Diff{files: map[sourceFile][]string{{nil, "a.tfvars"}: lines}}
	for n, want := range []string{"apps = […", lines[1], lines[2]} {
		if got := diff.lineAt(t.Context(), nil, model.Cause{File: "a.tfvars", Line: n + 1}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
