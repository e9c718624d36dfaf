// Package app is the explorer: a Bubble Tea model that puts the views, the
// layer strip, tours and the picker on one screen.
//
//	explorer := app.New(ctx, app.Config{Renderer: renderer, Entries: entries})
//	defer explorer.Close()
//	_, err := tea.NewProgram(explorer, tea.WithAltScreen(), tea.WithContext(ctx)).Run()
//
// The explorer reaches the machine that it runs on only through [Host].
package app

import (
	"io"
	"io/fs"
	"time"

	"github.com/charmbracelet/lipgloss"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

// Config describes one explorer. Only Renderer and Entries are required.
type Config struct {
	// Renderer supplies the colour profile and the background. Unless
	// SetHasDarkBackground was called on it, New asks the terminal.
	Renderer *lipgloss.Renderer
	// Entries are the modules on offer. One opens directly; several give a picker.
	Entries []Entry
	// Start names the entry to open first, skipping the picker.
	Start string
	// Title is the sentence above the picker. There is a default.
	Title string
	// Layer is the layer that the first entry opens on. Nil means the last.
	Layer *int
	// Clipboard takes OSC 52 sequences: the terminal's output. Nil disables copying.
	Clipboard io.Writer
	// TimeLimit bounds each piece of engine work. Zero means no limit.
	TimeLimit time.Duration
	// Room, if set, seats this explorer in presenter mode with the given Role.
	Room *room.Room
	Role room.Role
}

// Entry is a module that can be explored. Its functions are called off the UI
// goroutine, each time that the entry or step is opened.
type Entry struct {
	// Name is unique among the entries.
	Name        string
	Description string
	// Open loads the module. With a Tour, it applies the tour's VarFiles: this
	// is the project that the exercise edits.
	Open func() (*engine.Project, error)
	// Tour, if set, starts when the entry opens. It needs OpenStep.
	Tour *tour.Tour
	// OpenStep loads the step's Dir with its VarFiles and State.
	OpenStep func(step tour.Step) (*engine.Project, error)
	Host     Host
}

// Host holds the abilities that a local user has and an SSH guest lacks. Each
// is off while its field is zero.
type Host struct {
	// FS is the file system that the project was loaded from. It is searched
	// for tfvars files and scenario folders to add as layers.
	FS fs.FS
	// OSPath turns a path in that file system into one of the operating
	// system. It enables the editor and live reload.
	OSPath func(name string) string
	// Editor is the user's $VISUAL or $EDITOR, with any arguments.
	Editor string
	// SaveAssumptions writes an assumption file under the name that the user typed.
	SaveAssumptions func(name string, content []byte) error
}
