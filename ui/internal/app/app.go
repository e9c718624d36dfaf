package app

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"
)

// Model is the explorer. It implements [tea.Model].
type Model struct {
	config Config
	cancel context.CancelFunc
}

// New returns an explorer, whose background work ends with ctx or Close.
func New(ctx context.Context, config Config) *Model {
	_, cancel := context.WithCancel(ctx)
	return &Model{config: config, cancel: cancel}
}

// Close stops the background work and leaves the room. It may be called from
// any goroutine, and more than once.
func (m *Model) Close() { m.cancel() }

// Init implements [tea.Model].
func (m *Model) Init() tea.Cmd { return nil }

// Update implements [tea.Model].
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if key, ok := msg.(tea.KeyMsg); ok && (key.String() == "q" || key.String() == "ctrl+c") {
		return m, tea.Quit
	}
	return m, nil
}

// View implements [tea.Model].
func (m *Model) View() string { return m.config.Title }
