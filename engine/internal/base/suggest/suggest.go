// Package suggest finds the names nearest to a wrong one.
package suggest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// longest bounds the quadratic cost of comparing two names.
const longest = 200

// Nearest gives up to n names, the nearest first.
func Nearest(wrong string, names []string, n int) []string {
	distances := make(map[string]int, len(names))
	for _, name := range names {
		distances[name] = distance(wrong, name)
	}
	names = slices.SortedFunc(maps.Keys(distances), func(a, b string) int {
		return cmp.Or(distances[a]-distances[b], strings.Compare(a, b))
	})
	return names[:min(n, len(names))]
}

// Typo gives the name that wrong is probably a slip for, or nothing.
func Typo(wrong string, names []string) string {
	nearest := Nearest(wrong, names, 1)
	if len(nearest) == 0 || distance(wrong, nearest[0]) > min(3, max(len(wrong), len(nearest[0]))/3) {
		return ""
	}
	return nearest[0]
}

// Question gives " Did you mean NAME?" for a probable slip, or nothing. It never offers the name that was refused.
func Question(wrong string, names []string) string {
	if name := Typo(wrong, names); name != "" && name != wrong {
		return " Did you mean " + name + "?"
	}
	return ""
}

func distance(a, b string) int {
	a, b = strings.ToLower(a[:min(len(a), longest)]), strings.ToLower(b[:min(len(b), longest)])
	edits := levenshtein.Distance(a, b, nil)
	if edits == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b)))) {
		return 1 // two letters changed places
	}
	return edits
}
