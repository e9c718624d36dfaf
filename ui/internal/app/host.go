package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"

	"github.com/aymanbagabas/go-osc52/v2"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/host/editor"
	"github.com/tfpeel/tfpeel/ui/internal/views/page"
)

// longestCopy keeps within what terminals take in one OSC 52 sequence.
const longestCopy = 72 << 10

func (m *Model) copyValue() {
	value := m.nav.here().Value
	switch value.Kind() {
	case model.KindAbsent:
		m.copyAddress()
	case model.KindMasked:
		m.say("This value is sensitive. Y copies its address.")
	default:
		m.copy("the value", func() string { return page.Text(value) })
	}
}

func (m *Model) copyAddress() {
	if name := m.selection(); name != "" {
		m.copy(name, func() string { return name })
	}
}

// selection gives the selected address or line, or says that there is none.
func (m *Model) selection() string {
	spot := m.nav.here()
	switch {
	case spot.Address != "":
		return spot.Address
	case !spot.Place.IsZero():
		return spot.Place.String()
	}
	m.say("Select a value first.")
	return ""
}

func (m *Model) copy(what string, text func() string) {
	clipboard := m.config.Clipboard
	if clipboard == nil {
		m.say("There is no clipboard here.")
		return
	}
	m.jobs.start(func(context.Context) error {
		content := text()
		if len(content) > longestCopy {
			return errors.New("it is more than a terminal's clipboard takes")
		}
		_, err := osc52.New(content).WriteTo(clipboard)
		return err
	}, func(err error) {
		if err != nil {
			m.fail(fmt.Errorf("cannot copy %s: %w", what, err))
			return
		}
		m.say("Copied " + what)
	})
}

// edit opens the selected line, or the error that is holding up a reload.
// The watcher sees whatever is saved.
func (m *Model) edit() {
	host, place := m.host(), m.nav.here().Place
	if m.live.trouble != "" && !m.live.at.IsZero() {
		place = m.live.at
	}
	switch {
	case host.OSPath == nil:
		m.say("These files cannot be edited from here. Press = to try another value.")
		return
	case place.IsZero():
		m.say("The selection is not in a file.")
		return
	}
	file := host.OSPath(path.Join(m.bench.project.Dir(), place.File))
	if _, err := os.Stat(file); err != nil {
		m.say(place.File + " is not a file on disk.")
		return
	}
	words, err := editor.Command(host.Editor, file, place.Start.Line)
	if err != nil {
		m.fail(err)
		return
	}
	m.jobs.send(tea.ExecProcess(exec.Command(words[0], words[1:]...), func(err error) tea.Msg {
		return event(func() {
			if err != nil {
				m.fail(fmt.Errorf("%s failed: %w", words[0], err))
			}
		})
	}))
}
