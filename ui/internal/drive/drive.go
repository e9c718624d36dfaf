// Package drive lets tests use the explorer as a person does: press keys, and
// read the screen.
package drive

import (
	"io"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// hangTimeout ends a test that would otherwise hang. Nothing is timed against it.
const hangTimeout = time.Minute

// Driver stands in for Bubble Tea's event loop. After each key it waits until
// the explorer is no longer busy.
type Driver struct {
	// Quit is set once the explorer has asked to end.
	Quit bool
	// Suspended is set once it has asked to be suspended.
	Suspended bool
	Model     *app.Model

	t        testing.TB
	messages chan tea.Msg
}

// Start runs an explorer at 120x40 until the test ends, without colour unless
// the config has a renderer.
func Start(t testing.TB, config app.Config) *Driver {
	t.Helper()
	d := StartBusy(t, config)
	d.Resize(120, 40)
	return d
}

// StartBusy is Start without the wait for the first module to open.
func StartBusy(t testing.TB, config app.Config) *Driver {
	if config.Renderer == nil {
		config.Renderer = Renderer(termenv.Ascii)
	}
	d := &Driver{t: t, Model: app.New(t.Context(), config), messages: make(chan tea.Msg)}
	t.Cleanup(d.Model.Close)
	d.run(d.Model.Init())
	return d
}

// Renderer gives a renderer for a dark terminal that asks nothing of a real one.
func Renderer(profile termenv.Profile) *lipgloss.Renderer {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(profile)
	renderer.SetHasDarkBackground(true)
	return renderer
}

// Files starts an explorer on a module given as file names and their texts.
func Files(t testing.TB, files map[string]string, varFiles ...string) *Driver {
	t.Helper()
	return Start(t, app.Config{Entries: []host.Entry{Entry(FS(files), ".", varFiles...)}})
}

// FS holds file names and their texts in memory.
func FS(files map[string]string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func (d *Driver) run(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	over := d.t.Context().Done()
	go func() {
		select {
		case d.messages <- cmd():
		case <-over:
		}
	}()
}

// Send delivers a message, and does not wait for what it starts.
func (d *Driver) Send(msg tea.Msg) {
	switch msg := msg.(type) {
	case nil:
	case tea.QuitMsg:
		d.Quit = true
	case tea.SuspendMsg:
		d.Suspended = true
	case tea.BatchMsg:
		for _, cmd := range msg {
			d.run(cmd)
		}
	default:
		_, cmd := d.Model.Update(msg)
		d.run(cmd)
	}
}

// Until handles events until a condition holds.
func (d *Driver) Until(what string, holds func() bool) *Driver {
	d.t.Helper()
	deadline := time.After(hangTimeout)
	for !holds() {
		select {
		case msg := <-d.messages:
			d.Send(msg)
		case <-deadline:
			d.t.Fatalf("gave up waiting for %s:\n%s", what, d.Screen())
		}
	}
	return d
}

func (d *Driver) deliver(msg tea.Msg) *Driver {
	d.t.Helper()
	d.Send(msg)
	return d.Until("the explorer to finish its work", func() bool { return !d.Model.Busy() })
}

// Await waits for text that something outside the explorer brings about.
func (d *Driver) Await(text string) *Driver {
	d.t.Helper()
	return d.Until(text, func() bool { return !d.Model.Busy() && strings.Contains(d.Screen(), text) })
}

// Resize changes the size of the terminal.
func (d *Driver) Resize(width, height int) *Driver {
	d.t.Helper()
	return d.deliver(tea.WindowSizeMsg{Width: width, Height: height})
}

// Press presses keys, named as in bindings.
func (d *Driver) Press(keys ...string) *Driver {
	d.t.Helper()
	for _, key := range keys {
		d.deliver(Key(key))
	}
	return d
}

// Type sends letters in one message, as fast typing does.
func (d *Driver) Type(text string) *Driver {
	d.t.Helper()
	return d.deliver(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text)})
}

// Paste sends text as a bracketed paste.
func (d *Driver) Paste(text string) *Driver {
	d.t.Helper()
	return d.deliver(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Paste: true})
}

// Key gives the message for a key's name.
func Key(name string) tea.KeyMsg {
	if name == "space" {
		return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{' '}}
	}
	for kind := tea.KeyF20; kind <= tea.KeyBackspace && len(name) > 1; kind++ {
		if kind.String() == name {
			return tea.KeyMsg{Type: kind}
		}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
}

// Screen gives the text on screen.
func (d *Driver) Screen() string { return ansi.Strip(d.Model.View()) }

// See fails the test unless every text is on screen.
func (d *Driver) See(texts ...string) *Driver {
	d.t.Helper()
	for _, text := range texts {
		d.Row(text)
	}
	return d
}

// Lack fails the test if any of the texts is on screen.
func (d *Driver) Lack(texts ...string) *Driver {
	d.t.Helper()
	for _, text := range texts {
		if strings.Contains(d.Screen(), text) {
			d.t.Fatalf("%q is on screen:\n%s", text, d.Screen())
		}
	}
	return d
}

// Row fails the test unless one row of one pane holds all the parts, in order.
func (d *Driver) Row(parts ...string) *Driver {
	d.t.Helper()
	for row := range strings.SplitSeq(strings.ReplaceAll(d.Screen(), strings.Repeat(lipgloss.RoundedBorder().Left, 2), "\n"), "\n") {
		found := true
		for _, part := range parts {
			if _, row, found = strings.Cut(row, part); !found {
				break
			}
		}
		if found {
			return d
		}
	}
	d.t.Fatalf("no row holds %q:\n%s", parts, d.Screen())
	return d
}

// On is Row for the row that the cursor is on.
func (d *Driver) On(parts ...string) *Driver {
	d.t.Helper()
	return d.Row(append([]string{draw.SignCursor + " "}, parts...)...)
}
