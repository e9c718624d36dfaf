package app

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfpeel/tfpeel/ui/internal/app/jobs"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
)

// presenterState is this explorer's part in a class: a presenter publishes their screen,
// and a guest watches it or works alone, and reports progress.
type presenterState struct {
	*opener
	tour      *tourState
	member    *room.Member // nil outside a server
	room      room.State   // as last heard
	following bool
	frames    []room.Frame // as last drawn for followers

	// pending holds the rest of a move, and the keys pressed during it. Each runs once the one before has done its work.
	pending   []func()
	replaying bool
	// offersWork is set while another connection has work that may be this visitor's.
	offersWork bool
	// askedToQuit is set from the question until the next key, and mayQuit while that key is handled.
	askedToQuit, mayQuit bool
}

func (c *presenterState) is(role room.Role) bool { return c.member != nil && c.config.Role == role }

// listen goes on from where this visitor's last connection was, and starts hearing the room's news.
func (c *presenterState) listen() {
	if c.member == nil {
		return
	}
	c.room = c.member.State()
	switch has, sure := c.member.HasEarlierWork(); {
	case sure:
		c.resumeWork()
	case has:
		c.offersWork = true
		c.Say("If you were editing here as " + c.config.Visitor.Name + ", press R to go on with those edits.")
	}
	if c.config.HostKey != "" {
		c.Say("Host key " + c.config.HostKey + ". C shows it again.")
	}
	asksForOther := c.config.Start != "" && c.config.Start != c.room.Position.Entry
	if c.is(room.Presenter) && c.room.Presenting && !asksForOther && !c.tour.wasEditing {
		c.goToPresenter()
	}
	jobs.Listen(&c.jobs, c.member.Wait, func(state room.State) {
		if c.is(room.Guest) {
			c.hearAsGuest(state)
		} else {
			c.room = state
		}
	})
}

func (c *presenterState) resumeWork() {
	work := c.member.TakeEarlierWork()
	c.offersWork = false
	if work.Drafts == nil {
		return
	}
	c.tour.exercises = exercises{drafts: work.Drafts, wasEditing: work.Editing}
	entry := c.find(work.Entry)
	if entry == nil || entry.Tour == nil || c.config.Start != "" && c.config.Start != entry.Name && c.at.entry == nil {
		return
	}
	c.following = work.Following || !work.Editing && !c.canFollow()
	c.goTo(stepOf(entry, min(max(work.Step, 0), len(entry.Tour.Steps)-1)), nil)
	c.pending = append(c.pending, func() {
		if work.Editing && c.tour.task() != nil {
			c.tour.editExercise()
		}
		if c.is(room.Guest) && !c.following {
			c.Say("Welcome back. Your edits are as you left them.")
		}
	})
}

func (c *presenterState) keys() []view.Binding {
	return []view.Binding{
		view.Key("follow the presenter again", c.follow, "f").When(c.canFollow()),
		view.Key("list who is on which step, and who is stuck", c.showClass, "C").When(c.is(room.Presenter)),
		view.Key("go on with the edits of a connection that broke", c.resumeWork, "R").When(c.offersWork),
	}
}

// takeKey sees each key first, and reports whether it has dealt with it. A key that takes
// a guest away from the presenter's screen waits until their own is at the same place.
func (m *Model) takeKey(msg tea.KeyMsg) bool {
	c, name := &m.presenter, msg.String()
	answersWarning := m.replies != nil && name != "ctrl+c"
	c.mayQuit, c.askedToQuit = c.askedToQuit || answersWarning, false
	if c.is(room.Presenter) {
		c.member.Lead()
	}
	switch {
	case name == "ctrl+c" || m.replies != nil || c.replaying:
		return false
	case name == "R" && c.offersWork && (c.watching() || m.nav.scene == nil):
		m.message = nil
		c.resumeWork()
		return true
	case c.watching() && name == "f":
		return true
	case c.watching() && name == "q":
		m.askToQuit()
		return true
	case c.watching():
		c.following, m.message = false, nil
		c.goToPresenter()
	case len(c.pending) == 0:
		return false
	}
	c.pending = append(c.pending, func() {
		c.replaying = true
		m.splitKeys(msg)
		c.replaying = false
	})
	return true
}

// drawScreen gives what the terminal is to show, and tells the room of it.
func (m *Model) drawScreen() draw.Block {
	c := &m.presenter
	drawOwn := func() draw.Block {
		m.tour.followNewTour()
		m.tour.recordWork()
		return m.drawFrame()
	}
	for len(c.pending) > 0 {
		// Drawing starts the work that a view needs before its keys do anything.
		if drawOwn(); m.jobs.Busy() {
			break
		}
		next := c.pending[0]
		c.pending = c.pending[1:]
		next()
	}
	var screen draw.Block
	if c.watching() || c.canFollow() && len(c.pending) > 0 {
		screen = c.drawPresenter(m.size)
	} else {
		screen = drawOwn()
	}
	if c.is(room.Presenter) {
		m.publish()
		screen = m.drawFrame() // The last size drawn is the one that a key such as page down goes by.
	}
	if c.member != nil {
		c.report(m.size)
	}
	return screen
}

func (c *presenterState) report(window draw.Size) {
	t := c.tour
	progress := room.Progress{Following: c.following, Window: window}
	work := room.Work{Following: c.watching(), Editing: t.wasEditing, Drafts: t.drafts}
	if c.wanted.entry != nil {
		work.Entry, work.Step = c.wanted.entry.Name, c.wanted.step
	}
	if !c.watching() {
		progress.Entry, progress.Step = work.Entry, work.Step
		if t.task() != nil {
			progress.Solved, progress.Problem, progress.Failures = t.draft().Solved, t.problem(), t.draft().Failures
			progress.SawSolution = t.draft().SawSolution
		}
	}
	c.member.Report(progress, work)
}

// askToQuit quits at once, unless that would end a class or put edits out of reach.
func (m *Model) askToQuit() {
	c := &m.presenter
	quit := func() {
		if c.member != nil {
			c.member.End()
		}
		m.jobs.Send(tea.Quit)
	}
	ask := func(warning string) {
		c.askedToQuit = true
		m.confirm(warning, "stay", view.Key("", quit, "y", "q").Hinted("quit"))
	}
	edited := room.Work{Drafts: m.tour.drafts}.Size() > 0
	switch {
	case c.mayQuit:
		quit()
	case c.is(room.Presenter) && c.room.Counts.Connected > 0:
		ask("End the class for " + draw.Count(c.room.Counts.Connected, "guest") + "?")
	case edited && c.is(room.Guest):
		ask("Quit? Your edits wait here while the server runs.")
	case edited:
		ask("Quit? Your edits would be lost.")
	default:
		quit()
	}
}

func (c *presenterState) status() draw.Line {
	switch {
	case c.copyNumber > 0:
		return draw.Text(draw.Good, draw.SignLive+" following the presenter")
	case c.is(room.Presenter):
		return c.drawCounts()
	case !c.canFollow() || c.typing():
		return nil
	}
	return draw.Text(draw.Accent|draw.Bold, "f").Add(draw.Warning, " rejoins the presenter")
}
