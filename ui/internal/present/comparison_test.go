package present_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

func TestContrastShowsWhereValuesDiffer(t *testing.T) {
	const width = 16
	for _, start := range []string{"", "short/", strings.Repeat("long/", 3), strings.Repeat("long/", 5000), strings.Repeat("長い", 30)} {
		for _, end := range []string{"", strings.Repeat("/end", 20)} {
			text := func(middle string) model.Value { return model.Mask(cty.StringVal(start + middle + end)) }
			lines := present.Contrast(width, text("A"), text("B"), model.Mask(cty.NumberIntVal(1)), model.Value{})
			for n, want := range []string{"A", "B", "1", "absent"} {
				if got := lines[n].String(); !strings.Contains(got, want) || lines[n].Width() > width {
					t.Errorf("after %d bytes, got %q, want %q in %d cells", len(start), got, want, width)
				}
			}
		}
	}
}

func TestContrastGivesNothingWhereThereIsNoRoom(t *testing.T) {
	for width := -20; width <= 0; width++ {
		if got := present.Contrast(width, model.Mask(cty.StringVal("a")), model.Mask(cty.StringVal("b"))); got[0].Width()+got[1].Width() > 0 {
			t.Errorf("in %d cells, got %q", width, got)
		}
	}
}

func TestAReviewPutsTheGravestFirst(t *testing.T) {
	effects := []model.Effect{
		{Address: "possible", Action: model.ActionUpdate, Possible: true},
		{Address: "create", Action: model.ActionCreate},
		{Address: "database", Action: model.ActionUpdate, MayReplace: true, HoldsData: true},
		{Address: "possibly replaced", Action: model.ActionReplace, Possible: true, HoldsData: true},
		{Address: "destroy", Action: model.ActionDestroy},
		{Address: "old key", Action: model.ActionDestroy, RekeyedTo: "new key"},
		{Address: "new key", Action: model.ActionCreate, RekeyedFrom: "old key"},
		{Address: "disk", Action: model.ActionDestroy, HoldsData: true},
	}
	var got []string
	for _, section := range (present.Review{Environments: []model.EnvironmentReview{{Review: model.Review{Effects: effects}}}}).Sections() {
		got = append(got, section.Title.String())
		for _, row := range slices.Concat(section.Paragraphs...) {
			if row.Address != "" {
				got = append(got, row.Address)
			}
		}
	}
	want := []string{
		"Destroys or replaces", "disk", "new key", "destroy", "possibly replaced",
		"May replace what holds data", "database",
		"Changes", "create", "possible",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
