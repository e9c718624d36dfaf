package view

import (
	"slices"
	"testing"
)

func TestAddressesSplitOutsideQuotes(t *testing.T) {
	const address = `a.b["x.\"=[y"].c`
	want := []string{"a", "a.b", `a.b["x.\"=[y"]`, address}
	if got := slices.Collect(Enclosing(address)); !slices.Equal(got, want) {
		t.Errorf("Enclosing gave %q", got)
	}
	if left, right := SplitAssignment(address + ` = x == 1`); left != address || right != "x == 1" {
		t.Errorf("SplitAssignment gave %q and %q", left, right)
	}
}
