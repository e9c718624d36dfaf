package widget

import (
	"testing"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// questions is a shell that keeps the last question asked.
type questions struct {
	view.Shell
	last view.Question
}

func (q *questions) Ask(question view.Question) { q.last = question }

func TestFilterListKeepsTheChosenItem(t *testing.T) {
	shell := &questions{}
	list := FilterList[string]{Key: func(s string) string { return s }, Near: model.Overlap}
	on := func(when, want string) {
		t.Helper()
		if got := list.Current(); got != want {
			t.Errorf("%s, the cursor is on %q, want %q", when, got, want)
		}
	}
	list.Set([]string{"a", "b", "c"})
	view.Press(list.Bindings(shell), "j")
	list.Set([]string{"c"})
	on("in a layer that lacks the item", "c")
	list.Set([]string{"x", "a", "b", "c"})
	on("back in a layer that has it", "b")
	view.Press(list.Bindings(shell), "/")
	shell.last.Changed("c")
	shell.last.Changed("cz")
	on("with nothing matching", "")
	view.Press(list.Bindings(shell), "esc")
	on("after clearing the filter", "c")
	list.Go("a.size")
	on("after going to an attribute", "a")
}
