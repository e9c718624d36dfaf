package serve

import (
	"slices"
	"testing"
)

func TestSplitWords(t *testing.T) {
	for line, want := range map[string][]string{
		"":                          nil,
		"  disks   show ":           {"disks", "show"},
		`why a.b["c d"].e --json`:   {"why", `a.b["c d"].e`, "--json"},
		`why 'a.b["c"]'`:            {"why", `a.b["c"]`},
		`why a["]\" "] x`:           {"why", `a["]\" "]`, "x"},
		`eval max(1, 2) "1 + 2" ''`: {"eval", "max(1, 2)", "1 + 2", ""},
		`-var name=a\ b`:            {"-var", "name=a b"},
	} {
		if got, err := splitWords(line); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q and %v, want %q", line, got, err, want)
		}
	}
	if _, err := splitWords(`eval "a`); err == nil {
		t.Error("an open quote is accepted")
	}
}
