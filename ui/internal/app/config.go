// Package app is the explorer: a Bubble Tea model that puts the views, the
// layer strip, tours and the picker on one screen.
//
//	explorer := app.New(ctx, app.Config{Renderer: renderer, Entries: entries})
//	defer explorer.Close()
//	_, err := tea.NewProgram(explorer, tea.WithAltScreen(), tea.WithContext(ctx)).Run()
//
// The explorer reaches the machine that it runs on only through [host.Access].
package app

import (
	"context"
	"io"
	"time"

	"github.com/charmbracelet/lipgloss"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/host/recent"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
)

// Reload is what a server offers after reading its files again. Its fields replace those of the [Config].
type Reload struct {
	Entries []host.Entry
	Loaded  string
}

// Config describes one explorer. Only Renderer and Entries are required.
type Config struct {
	// Renderer supplies the colour profile and the background. Unless
	// SetHasDarkBackground was called on it, New asks the terminal.
	Renderer *lipgloss.Renderer
	// Entries are the modules on offer. One opens directly; several give a picker.
	Entries []host.Entry
	// Find, if set, looks for the entries again, in the background. It follows each save, and also the start if
	// Entries are Incomplete: workspaces are found only by evaluating.
	Find       func(context.Context) ([]host.Entry, error)
	Incomplete bool
	// Start names the entry to open first, skipping the picker.
	Start string
	// Environment names the environment to open first. Without it, an entry that has several gives a picker.
	Environment string
	// Recent keeps the user's last choice, which the picker offers first.
	Recent recent.File
	// Warning, if set, is shown above the picker: what went wrong in looking for the entries.
	Warning string
	// Title is the sentence above the picker. There is a default.
	Title string
	// HostKey is the fingerprint that a presenter's guests should see when they connect.
	HostKey string
	// Layer is the layer that the first entry opens on. Nil means the last.
	Layer *int
	// Base, if set, is what everything is marked against from the start.
	Base *host.Revision
	// Suspend lets ctrl+z stop the process.
	Suspend bool
	// Loaded, if set, says which files are shown, as in "1a2b3c4, loaded 12:45".
	Loaded string
	// Reloaded, if set, waits until a server has read its files again.
	Reloaded func(context.Context) (Reload, error)
	// Clipboard takes OSC 52 sequences: the terminal's output. Nil disables copying.
	Clipboard io.Writer
	// TimeLimit bounds each piece of engine work. Zero means no limit.
	TimeLimit time.Duration
	// Ahead evaluates the neighbouring environments and layers before they are asked for. A guest's explorer must not.
	Ahead bool
	// OnBug, if set, gets each panic of background work, on the UI goroutine. The screen only says that there was one.
	OnBug func(*engine.InternalError)
	// Room, if set, puts this explorer in presenter mode with the given Role.
	Room *room.Room
	Role room.Role
	// Visitor says who is at this explorer, so that the room can keep their work.
	Visitor room.Visitor
}
