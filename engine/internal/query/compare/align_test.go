package compare

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/model"
)

// listOf makes a list of words. One such as a=1 is an object with the name a.
func listOf(words string) model.Value {
	return model.Mask(cty.TupleVal(Each(strings.Fields(words), func(word string) cty.Value {
		if name, size, ok := strings.Cut(word, "="); ok {
			return cty.ObjectVal(map[string]cty.Value{"name": cty.StringVal(name), "size": cty.StringVal(size)})
		}
		return cty.StringVal(word)
	})))
}

func leavesBetween(before, after string) []string {
	return Each(Leaves(listOf(before), listOf(after)), func(leaf model.LeafChange) string {
		return strings.TrimSpace(fmt.Sprint(leaf.Kind, leaf.Path, " ", leaf.From))
	})
}

func TestListsAreAligned(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"a b c", "x a b c", "added[0]"},
		{"a b c", "a c", "removed[1]"},
		{"a b c", "x a b", "added[0], removed[2]"},
		{"a b c", "b a c", "changed[0], changed[1]"},
		{"a b c", "a x c", "changed[1]"},
		{"a a b", "a b", "removed[1]"},
		{"a=1 b=1", "b=2", "removed[0].name, removed[0].size, changed[0].size [1].size"},
	} {
		if got := strings.Join(leavesBetween(c.before, c.after), ", "); got != c.want {
			t.Errorf("%s against %s: got %s, want %s", c.before, c.after, got, c.want)
		}
	}
}

func TestManyInsertionsChangeNothingElse(t *testing.T) {
	const count = 5000
	var before, after strings.Builder
	for i := range count {
		fmt.Fprintf(&before, "old%d ", i)
		fmt.Fprintf(&after, "new%d old%d ", i, i)
	}
	if got := strings.Join(leavesBetween(before.String(), after.String()), " "); strings.Count(got, "added") != count || strings.Contains(got, "changed") {
		t.Errorf("got %.200s", got)
	}
}
