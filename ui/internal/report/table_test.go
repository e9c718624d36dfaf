package report

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

func printed(t *testing.T, options Options, write func(*Printer)) string {
	t.Helper()
	var b strings.Builder
	p := New(&b, options)
	write(p)
	if err := p.Flush(); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestTableAlignsWhatIsSeen(t *testing.T) {
	long := strings.Repeat("x", widestColumn+1)
	got := printed(t, Options{}, func(p *Printer) {
		p.table(2, []row{
			{plain("名前"), plain(""), plain("a"), plain("")},
			{plain("\x1b"), plain(""), plain("b")},
			{plain(long), plain(""), plain("c")},
		})
	})
	if want := "  名前    a\n  \\u001b  b\n  " + long + "  c\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestProseWrapsUnderItsLabel(t *testing.T) {
	got := printed(t, Options{Width: 20}, func(p *Printer) { p.prose(plain("mend "), "use eu-live.tfvars here now\nor not") })
	if want := "mend use\n     eu-live.tfvars\n     here now\n     or not\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestExcerptUnderlinesAfterWideText(t *testing.T) {
	source := excerpt{lines: []string{"\t名 = oops"}}
	place := model.Place{File: "f", Start: model.Position{Line: 1, Column: 6}, End: model.Position{Line: 1, Column: 10}}
	got := printed(t, Options{}, func(p *Printer) { p.excerpt(source, place, draw.Bad) })
	if want := "    1 │   名 = oops\n      │        ^^^^\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestFlushReportsOnlyInternalErrorsOfOptionalQueries(t *testing.T) {
	p, bug := New(io.Discard, Options{}), &engine.InternalError{}
	if p.succeeded(errors.New("cannot be traced")) || p.Flush() != nil {
		t.Error("an ordinary error must only leave its part out")
	}
	if p.succeeded(fmt.Errorf("tracing: %w", bug)) || !errors.Is(p.Flush(), bug) {
		t.Error("an internal error must fail the answer")
	}
}
