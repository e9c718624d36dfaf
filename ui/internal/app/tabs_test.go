package app

import (
	"slices"
	"testing"

	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

func TestToursCanNameEveryTab(t *testing.T) {
	var names []view.Name
	for _, tab := range newTabs(&shell{}, host.Access{}) {
		names = append(names, tab.name)
	}
	if !slices.Equal(names, view.Tabs) {
		t.Errorf("the explorer has %q, and view.Tabs has %q", names, view.Tabs)
	}
}
