package app

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/app/jobs"
	"github.com/tfpeel/tfpeel/ui/internal/app/session"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

var (
	defaultSize = draw.Size{Width: 80, Height: 24} // until the terminal reports one
	minSize     = draw.Size{Width: 30, Height: 10}
	maxSize     = draw.Size{Width: 600, Height: 200}
)

// Model is the explorer. It implements [tea.Model], and only routes: keys to
// the part that binds them, and each part's drawing to its place in the frame.
type Model struct {
	*shell
	opener    *opener
	tour      tourState
	presenter presenterState

	theme draw.Theme
	stop  context.CancelFunc
	size  draw.Size
	frame string
}

// New returns an explorer, whose background work ends with ctx or Close.
func New(ctx context.Context, config Config) *Model {
	ctx, stop := context.WithCancel(ctx)
	s := &shell{jobs: jobs.Runner{Context: ctx, TimeLimit: config.TimeLimit}, clipboard: config.Clipboard}
	s.jobs.OnBug = func(bug *engine.InternalError) {
		s.hadBug = true
		if config.OnBug != nil {
			config.OnBug(bug)
		}
	}
	s.session = session.Session{Runner: s, Show: s.nav.show, Fail: s.Fail, Evaluated: (&liveReload{shell: s}).watchFiles}
	if config.Ahead {
		s.session.Ahead = jobs.Quiet{Runner: &s.jobs}
	}
	m := &Model{shell: s, theme: draw.NewTheme(config.Renderer), stop: stop, size: defaultSize}
	m.opener = &opener{shell: s, config: config}
	s.session.Base, s.onSaved = config.Base, m.opener.relist
	s.toRoot, s.fromRoot = m.opener.followToRoot, m.opener.returnToRoot
	m.tour = tourState{opener: m.opener}
	m.opener.onArrival = m.tour.arrived
	m.presenter = presenterState{opener: m.opener, tour: &m.tour, following: true}
	if config.Room != nil {
		m.presenter.member = config.Room.Join(config.Role, config.Visitor)
		context.AfterFunc(ctx, m.presenter.member.Leave)
	}
	return m
}

// Close stops the background work and leaves the room. It may be called from
// any goroutine, and more than once.
func (m *Model) Close() {
	m.stop()
	if m.presenter.member != nil {
		m.presenter.member.Leave()
	}
}

// Busy reports whether the screen is waiting for the engine.
func (m *Model) Busy() bool { return m.jobs.Busy() }

// IsAhead reports whether the neighbours of the scene have been evaluated.
func (m *Model) IsAhead() bool { return m.session.Prepared != nil }

// Init implements [tea.Model].
func (m *Model) Init() tea.Cmd {
	m.opener.start()
	m.opener.followServer()
	m.presenter.listen()
	return m.redraw()
}

// Update implements [tea.Model].
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		m.splitKeys(msg)
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 {
			m.size = draw.Size{Width: min(msg.Width, maxSize.Width), Height: min(msg.Height, maxSize.Height)}
		}
	case jobs.Event:
		msg()
	default:
		return m, nil
	}
	return m, m.redraw()
}

// redraw happens in Update and not in View because a view asks for what it
// lacks as it draws, and only Update can start commands.
func (m *Model) redraw() tea.Cmd {
	m.frame = m.theme.Render(m.drawScreen())
	return m.jobs.Flush()
}

// View implements [tea.Model].
func (m *Model) View() string { return m.frame }

func (m *Model) drawFrame() draw.Block {
	size := m.size
	if size.Width < minSize.Width || size.Height < minSize.Height {
		return draw.Wrap(draw.Dim, "The window is too small. q quits.", size.Width).Fit(size)
	}
	top := header{m.shell, size.Width}.draw(m.opener.at, m.opener.config.Loaded, m.presenter.status())
	narration, foot := m.tour.draw(size.Width), m.drawFooter(size.Width)
	bodySize := draw.Size{Width: size.Width, Height: size.Height - len(top) - len(narration) - max(len(foot), 1), Zoom: m.nav.zoomed}
	if bodySize.Height < 3 {
		bodySize.Height, narration = bodySize.Height+len(narration), nil
	}
	var body draw.Block
	if m.nav.current != nil {
		body = m.nav.current.Draw(bodySize)
	} else {
		body = draw.Stack(bodySize, m.opener.pane())
	}
	if len(foot) == 0 {
		// The hints come last, as they depend on what the body found.
		foot = draw.Block{drawHints(m.bindings(), m.typing(), size.Width)}
	}
	return slices.Concat(top, body.Fit(bodySize), narration, foot).Fit(size)
}
