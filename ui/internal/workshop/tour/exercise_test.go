package tour_test

import (
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

func TestSolve(t *testing.T) {
	tests := []struct {
		name, text string
		edits      []tour.Edit
		want, err  string
	}{
		{name: "in order", text: "a b", edits: []tour.Edit{{Replace: "a", With: "c"}, {Replace: "c b", With: "d"}}, want: "d"},
		{name: "windows file", text: "a\r\nb\r\n", edits: []tour.Edit{{Replace: "a\nb", With: "b\na"}}, want: "b\r\na\r\n"},
		{name: "windows tour", text: "a\nb\n", edits: []tour.Edit{{Replace: "a\r\nb", With: "b\r\na"}}, want: "b\na\n"},
		{name: "absent", text: "a", edits: []tour.Edit{{Replace: "b", With: "c"}}, err: `"b" once in main.tf, but it is there 0 times`},
		{name: "ambiguous", text: "a a", edits: []tour.Edit{{Replace: "a", With: "c"}}, err: "2 times"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := tour.Exercise{File: "main.tf", Solution: test.edits}.Solve(test.text)
			if (err == nil) != (test.err == "") || err != nil && !strings.Contains(err.Error(), test.err) {
				t.Fatalf("got error %v, want %q", err, test.err)
			}
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
