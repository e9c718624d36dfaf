package engine_test

import (
	"strings"
	"testing"
	"time"

	"github.com/tfpeel/tfpeel/engine"
)

func TestAGuestsEditIsWithinTheBudget(t *testing.T) {
	host := open(t, "-- main.tf --\nlocals { n = 1 }\n", engine.Options{})
	guest := engine.NewBudget(1<<40, time.Hour).Serve(host).Guarded()
	for _, heavy := range []string{
		"locals { n = setproduct(range(500), range(500)) }",
		`resource "terraform_data" "d" { count = 100000 }`,
	} {
		_, err := must(guest.WithEdit("main.tf", heavy))(t).At(t.Context(), 0)
		if err == nil || !strings.Contains(err.Error(), "too large for a shared server") {
			t.Errorf("%s gave %v", heavy, err)
		}
	}
	wantValue(t, last(t, must(guest.WithEdit("main.tf", "locals { n = 2 }"))(t)), "local.n", "2")
}

func TestAGuestsMatrixIsWithinTheBudget(t *testing.T) {
	host := open(t, "-- main.tf --\nvariable \"n\" { default = 1 }\n", engine.Options{})
	full := engine.NewBudget(0, time.Hour).Serve(host).Guarded()
	_, err := engine.EachOpened(t.Context(), 2, func(int) (*engine.Project, error) { return full, nil })
	if err == nil || !strings.Contains(err.Error(), "short of memory") {
		t.Errorf("a full server evaluated for a guest, with %v", err)
	}
	s := last(t, full) // browsing is never refused
	if _, err := engine.Matrix(t.Context(), []string{"a", "b"}, []*engine.Snapshot{s, s}, ""); err == nil || !strings.Contains(err.Error(), "short of memory") {
		t.Errorf("a full server made a matrix, with %v", err)
	}
	if _, err := engine.Matrix(t.Context(), []string{"a", "b"}, []*engine.Snapshot{last(t, host), last(t, host)}, ""); err != nil {
		t.Errorf("the host's own matrix gave %v", err)
	}
}

func TestAGuestsValueHasATimeLimit(t *testing.T) {
	host := open(t, "-- main.tf --\nvariable \"n\" { type = any }\n", engine.Options{})
	guest := engine.NewBudget(1<<40, time.Nanosecond).Serve(host).Guarded()
	list := "[" + strings.Repeat("1,", 100) + "]"
	_, err := guest.WithOverride("var.n", "[for a in "+list+" : [for b in "+list+" : a + b]]")
	if err == nil || !strings.Contains(err.Error(), "longer than the server's limit") {
		t.Errorf("got %v", err)
	}
}
