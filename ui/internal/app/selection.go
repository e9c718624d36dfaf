package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-osc52/v2"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/app/jobs"
	"github.com/tfpeel/tfpeel/ui/internal/host/editor"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/views/page"
)

// selectionActions are the keys that act on what is selected, in any view.
type selectionActions struct{ *shell }

func (a selectionActions) keys() []view.Binding {
	showIn := func(name view.Name) func() {
		return func() { a.Follow(view.Target{View: name, Address: a.nav.here().Address}) }
	}
	fetch := view.Key("fetch the modules that are not loaded", a.Fetch, "F")
	if a.access.Fetch != nil && a.nav.here().Fetchable {
		fetch.Hint = "fetch"
	}
	about := view.Key("show why the instance exists, what it reads and what reads it", a.showInstance, "I")
	if a.instance() != "" {
		about.Hint = "about"
	}
	value := view.Key("show the value in full, or JSON as a tree", a.showValue, "v")
	if page.IsDocument(a.nav.here()) {
		value.Hint = "as a tree"
	}
	return widget.While(a.nav.scene != nil, []view.Binding{
		fetch,
		value,
		view.Key("fetch the remote modules of the whole repository", func() { a.fetchWith(a.access.FetchAll) }, "D"),
		about,
		view.Key("open the console in the selection's scope", a.openConsole, ":").Hinted("console"),
		view.Key("list what uses the selection", a.showUses, "u").Hinted("uses"),
		view.Key("list the commits that changed the selection", a.showHistory, "B"),
		view.Key("go to the loop step that made the selection", showIn(view.Expand), "x").Hinted("its loop"),
		view.Key("go to the selection's template", showIn(view.Templates), "t"),
		view.Key("show the source file", func() { a.Follow(view.Target{Place: a.nav.here().Place}) }, "o"),
		view.Key("open the line in $VISUAL or $EDITOR", a.edit, "e"),
		a.copyKey(),
		view.Key("copy the address", a.copyAddress, "Y"),
	})
}

func (a selectionActions) copyKey() view.Binding {
	key := view.Key("copy the value, or the trace, finding or comparison", a.copyValue, "y")
	if here := a.nav.here(); here.Answer != nil || here.Value.Kind() != model.KindAbsent && here.Value.Len() == 0 {
		key.Hint = "copy"
	}
	return key.When(a.nav.scene != nil)
}

// name gives the selected address or line. If there is neither, it tells the user and gives "".
func (a selectionActions) name() string {
	selected := a.nav.here()
	switch {
	case selected.Address != "":
		return selected.Address
	case !selected.Place.IsZero():
		return selected.Place.String()
	}
	a.Say("Select a value first.")
	return ""
}

func (a selectionActions) openConsole() {
	selected := a.nav.here()
	scope := selected.Scope
	scope.Address = cmp.Or(scope.Address, selected.Address)
	if _, _, _, err := a.nav.scene.Snapshot.Locate(scope.Address); err != nil {
		scope.Address = ""
	}
	a.nav.console.Enter(scope)
	if a.nav.current.View != view.View(a.nav.console) {
		a.Open(a.nav.console)
	}
}

func (a selectionActions) showUses() {
	if name := a.name(); name != "" {
		a.Open(page.NewUses(a.shell, name))
	}
}

func (a selectionActions) showValue() {
	if selected := a.nav.here(); page.IsDocument(selected) {
		a.Open(page.NewDocument(a.shell, selected))
	} else if selected.Value.Kind() != model.KindAbsent {
		a.Open(page.NewValue(a.shell, selected))
	} else {
		a.Say("Select a value first.")
	}
}

func (a selectionActions) copyValue() {
	selected := a.nav.here()
	if selected.Answer != nil {
		command := a.commandLine(selected.Command)
		a.copy("it as text, with the command that shows it", func() string { return strings.TrimRight(selected.Answer(), "\n") + "\n" + command })
		return
	}
	switch value := selected.Value; value.Kind() {
	case model.KindAbsent:
		a.copyAddress()
	case model.KindMasked:
		a.Say("This value is sensitive. Y copies its address.")
	default:
		a.copy("the value", func() string { return page.Text(value) })
	}
}

// commandLine completes a command with the flags for the inputs on screen, as a line to follow its answer.
func (a selectionActions) commandLine(command []string) string {
	if len(command) == 0 {
		return ""
	}
	session, words := &a.session, slices.Concat([]string{"tfpeel"}, command)
	if a.access.Arguments != nil {
		words = append(words, a.access.Arguments(session.Project)...)
	}
	namesSides := slices.Contains(command, "--left-env") || slices.Contains(command, "--left")
	if session.Layer < session.LastLayer() && command[0] != "review" && !namesSides {
		words = append(words, fmt.Sprint("--layer=", session.Layer))
	}
	workspace, layers := "", ""
	isTyped := func(layer model.Layer) bool { return layer.Kind == model.LayerFlag }
	switch {
	case namesSides:
	case session.Environment != "" && len(session.WhatIfs) == 0 && !slices.ContainsFunc(session.Project.Layers(), isTyped):
		words = append(words, "--env", session.Environment)
	default:
		// The plan command has the layers as flags that tfpeel takes too, and before its program the workspace.
		workspace, layers, _ = strings.Cut(session.Project.CommandLine(), " plan")
		workspace = workspace[:strings.LastIndex(workspace, " ")+1]
	}
	for n, word := range words {
		if !plainWord.MatchString(word) {
			words[n] = "'" + strings.ReplaceAll(model.Printable(word), "'", `'\''`) + "'"
		}
	}
	return "$ " + workspace + strings.Join(words, " ") + layers + "\n"
}

var plainWord = regexp.MustCompile(`^[\w=./:-]+$`)

func (a selectionActions) copyAddress() {
	if name := a.name(); name != "" {
		a.copy(name, func() string { return name })
	}
}

// maxCopyBytes keeps within what terminals take in one OSC 52 sequence.
const maxCopyBytes = 72 << 10

// copy puts text on the clipboard. It is built off the UI goroutine, as a value can be large.
func (s *shell) copy(what string, text func() string) {
	if s.clipboard == nil {
		s.Say("There is no clipboard here.")
		return
	}
	runThen(s, func(context.Context) (string, error) {
		content := text()
		if len(content) > maxCopyBytes {
			return "", fmt.Errorf("cannot copy %s: it is more than a terminal's clipboard takes", what)
		}
		if _, err := osc52.New(content).WriteTo(s.clipboard); err != nil {
			return "", fmt.Errorf("cannot copy %s: %w", what, err)
		}
		return "Copied " + what, nil
	}, s.Say)
}

// edit opens the selected line, or the syntax error that is holding up a reload.
// Live reload picks up whatever is saved.
func (a selectionActions) edit() {
	place := a.nav.here().Place
	if failed := a.session.ReloadError; failed != nil && !failed.Place.IsZero() {
		place = failed.Place
	}
	switch {
	case a.access.OSPath == nil:
		a.Say("These files cannot be edited from here. Press = to try another value.")
		return
	case place.IsZero():
		a.Say("The selection is not in a file.")
		return
	}
	if snapshot := a.nav.scene.Snapshot; snapshot != nil {
		place = snapshot.OnDisk(place)
	}
	file := a.access.OSPath(path.Join(a.session.Project.Dir(), place.File))
	if _, err := os.Stat(file); err != nil {
		a.Say(place.File + " is not a file on disk.")
		return
	}
	words, err := editor.Command(a.access.Editor, file, place.Start.Line)
	if err != nil {
		a.Fail(err)
		return
	}
	a.jobs.Send(tea.ExecProcess(exec.Command(words[0], words[1:]...), func(err error) tea.Msg {
		return jobs.Event(func() {
			if err != nil {
				a.Fail(fmt.Errorf("%s failed: %w", words[0], err))
			}
		})
	}))
}
