package app

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

var (
	// assumedSize stands until the terminal reports one.
	assumedSize = draw.Size{Width: 80, Height: 24}
	largestSize = draw.Size{Width: 600, Height: 200}
)

// Model is the explorer. It implements [tea.Model], and only routes: each of
// its parts has a file of its own.
type Model struct {
	config Config
	theme  draw.Theme
	stop   context.CancelFunc
	size   draw.Size
	frame  string

	jobs    jobs
	opening opening
	bench   workbench
	nav     navigator
	footer  footer
	guide   guide
	seat    seat
	live    liveReload
}

// New returns an explorer, whose background work ends with ctx or Close.
func New(ctx context.Context, config Config) *Model {
	ctx, stop := context.WithCancel(ctx)
	m := &Model{config: config, theme: draw.NewTheme(config.Renderer), stop: stop, size: assumedSize}
	m.jobs = jobs{ctx: ctx, limit: config.TimeLimit}
	m.takeSeat(ctx)
	return m
}

// Close stops the background work and leaves the room. It may be called from
// any goroutine, and more than once.
func (m *Model) Close() {
	m.stop()
	if m.seat.member != nil {
		m.seat.member.Leave()
	}
}

// Busy reports whether the screen is waiting for the engine.
func (m *Model) Busy() bool { return m.jobs.running > 0 }

// Init implements [tea.Model].
func (m *Model) Init() tea.Cmd {
	m.start()
	m.listenToRoom()
	return m.settle()
}

// An event is the end of something that ran off the UI goroutine. It is called on it.
type event func()

// Update implements [tea.Model].
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		m.keys(msg)
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 {
			m.size = draw.Size{Width: min(msg.Width, largestSize.Width), Height: min(msg.Height, largestSize.Height)}
		}
	case event:
		msg()
	default:
		return m, nil
	}
	return m, m.settle()
}

// settle draws the frame. That happens here and not in View because a view
// asks for what it lacks as it draws, and only Update can start commands.
func (m *Model) settle() tea.Cmd {
	m.frame = m.theme.Render(m.draw())
	m.tellRoom()
	return m.jobs.flush()
}

// View implements [tea.Model].
func (m *Model) View() string { return m.frame }

// smallest is the least room in which the views make sense.
var smallest = draw.Size{Width: 30, Height: 10}

func (m *Model) draw() draw.Block {
	size := m.size
	if size.Width < smallest.Width || size.Height < smallest.Height {
		return draw.Wrap(draw.Dim, "The window is too small. q quits.", size.Width).Fit(size)
	}
	top, bottom, foot := m.drawHeader(), m.drawGuide(), m.footer.draw(size.Width)
	body := draw.Size{Width: size.Width, Height: size.Height - len(top) - len(bottom) - max(len(foot), 1)}
	if body.Height < 3 {
		body.Height, bottom = body.Height+len(bottom), nil
	}
	var middle draw.Block
	if m.nav.current != nil {
		middle = m.nav.current.Draw(body)
	} else {
		middle = draw.Stack(body, m.opening.pane())
	}
	if len(foot) == 0 {
		// The hints come last, as they depend on what the body found.
		foot = draw.Block{m.drawHints()}
	}
	return slices.Concat(top, middle.Fit(body), bottom, foot).Fit(size)
}

// keys undoes what a fast link does to typing: letters arrive as one message,
// and esc before a letter arrives as alt.
func (m *Model) keys(msg tea.KeyMsg) {
	if msg.Type != tea.KeyRunes || m.typing() {
		m.key(msg)
		return
	}
	if msg.Paste {
		return
	}
	if msg.Alt {
		m.key(tea.KeyMsg{Type: tea.KeyEsc})
	}
	for _, r := range msg.Runes {
		m.key(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
	}
}

func (m *Model) key(msg tea.KeyMsg) {
	name := msg.String()
	if name == " " {
		name = "space"
	}
	m.footer.message = nil
	m.noteMove(name)
	switch {
	case name == "ctrl+c":
		m.quit()
	case m.footer.question != nil && m.footer.question.Done == nil && (name == "up" || name == "down"):
		// The arrows move through a list while its filter is being typed.
		view.Press(m.nav.current.Bindings(), name)
	case m.footer.question != nil:
		m.footer.answer(msg)
	case m.typing():
		if msg.Type == tea.KeyRunes || !view.Press(m.nav.current.Bindings(), name) {
			m.nav.current.View.(view.TextInput).Type(msg)
		}
	default:
		view.Press(m.bindings(), name)
	}
}

func (m *Model) typing() bool {
	if m.footer.question != nil {
		return true
	}
	if m.nav.current == nil {
		return false
	}
	typist, ok := m.nav.current.View.(view.TextInput)
	return ok && typist.Typing()
}

func (m *Model) quit() { m.jobs.send(tea.Quit) }
