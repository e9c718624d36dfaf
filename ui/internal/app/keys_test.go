package app

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/charmbracelet/lipgloss"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/views/compare"
	"github.com/tfpeel/tfpeel/ui/internal/views/console"
	"github.com/tfpeel/tfpeel/ui/internal/views/page"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/exercise"
)

var update = flag.Bool("update", false, "rewrite docs/keys.md from the bindings")

const keysIntro = `# Keys

` + "`?`" + ` lists the keys of the view on screen. This page is generated from the same bindings by
` + "`go test ./ui/internal/app -run KeysPage -update`" + `.

Text fields take the arrows, ` + "`home`, `end`, `ctrl+a`, `ctrl+e`, `ctrl+w`, `ctrl+u`, `ctrl+k`" + ` and pastes. While one has the
focus, letters are text.
`

func keysPage(ctx context.Context) string {
	m := New(ctx, Config{Renderer: lipgloss.NewRenderer(io.Discard)})
	shell := m.shell
	var own []page.Section
	for _, t := range newTabs(shell, host.Access{}) {
		m.nav.tabs = append(m.nav.tabs, &screen{View: t.view, tab: &t})
		own = append(own, page.Section{Title: t.title, Bindings: t.view.Bindings()})
	}
	own = append(own,
		page.Section{Title: "Pickers, where letters filter", Bindings: page.NewMenu(shell, "", nil).Bindings()},
		page.Section{Title: "Console", Bindings: console.New(shell).Bindings()},
		page.Section{Title: "Unknowns", Bindings: page.NewUnknowns(shell, nil).Bindings()},
		page.Section{Title: "Uses", Bindings: page.NewUses(shell, "").Bindings()},
		page.Section{Title: "An instance's page", Bindings: page.NewInstance(shell, "").Bindings()},
		page.Section{Title: "Compare", Bindings: compare.New(shell, compare.Side{}).Bindings()},
		page.Section{Title: "Source file", Bindings: page.NewFile(shell, model.Place{}).Bindings()},
		page.Section{Title: "Exercise editor", Bindings: exercise.NewEditor(shell, "", "", "").Bindings()},
	)
	sections := m.globalSections()
	for _, section := range own {
		sections = append(sections, section.Without(page.Lists()))
	}
	var b strings.Builder
	b.WriteString(keysIntro)
	for _, section := range sections {
		fmt.Fprintf(&b, "\n## %s\n\n| keys | action |\n| --- | --- |\n", section.Title)
		for _, binding := range section.Bindings {
			fmt.Fprintf(&b, "| `%s` | %s |\n", strings.Join(binding.Keys(), "` `"), binding.Help().Desc)
		}
	}
	return b.String()
}

func TestKeysPageIsCurrent(t *testing.T) {
	const file = "../../../docs/keys.md"
	want := keysPage(t.Context())
	if *update {
		if err := os.WriteFile(file, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Error("docs/keys.md is out of date: run go test ./ui/internal/app -run KeysPage -update")
	}
}
