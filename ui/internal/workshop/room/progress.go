package room

import (
	"slices"
	"time"

	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/exercise"
)

// A guest is stuck on an unsolved exercise after so many failed checks, or so long.
const (
	stuckFailures = 3
	stuckTime     = 5 * time.Minute
)

// Progress is what a guest tells the presenter.
type Progress struct {
	Following bool
	Window    draw.Size
	// Entry and Step say where a guest is who does not follow.
	Entry string
	Step  int
	// On an exercise, Solved is set or Problem says why not.
	Solved   bool
	Problem  string
	Failures int
	// SawSolution is as in [exercise.Draft].
	SawSolution bool
}

// Standing is one guest as the presenter sees them.
type Standing struct {
	Name string
	Progress
	// OnStep is the time since they came to their step.
	OnStep time.Duration
	Stuck  bool
}

// Counts describes the guests. Presenters are not counted.
type Counts struct{ Connected, Following, Finished, Stuck int }

// Report records a member's progress, and the work to keep if they leave.
func (m *Member) Report(progress Progress, work Work) {
	r := m.room
	r.mu.Lock()
	defer r.mu.Unlock()
	before := m.progress
	m.progress, m.work = progress, work
	if before.Entry != progress.Entry || before.Step != progress.Step {
		m.since = time.Now()
	}
	if before != progress && m.role == Guest {
		signal(r.presenters...)
	}
	if progress.Following && !before.Following {
		signal(m) // It has not been told of new frames.
	}
}

func (s *State) countGuests(guests []*Member, now time.Time) {
	count := func(n *int, holds bool) {
		if holds {
			*n++
		}
	}
	s.Counts.Connected = len(guests)
	for _, m := range guests {
		guest := Standing{Name: m.visitor.Name, Progress: m.progress, OnStep: now.Sub(m.since)}
		guest.Stuck = guest.Problem != "" && (guest.Failures >= stuckFailures || guest.OnStep >= stuckTime)
		isOpen := func(key exercise.Key) bool { return !m.work.Drafts[key].Solved || m.work.Drafts[key].SawSolution }
		count(&s.Counts.Finished, len(s.Position.Exercises) > 0 && !slices.ContainsFunc(s.Position.Exercises, isOpen))
		count(&s.Counts.Following, guest.Following)
		count(&s.Counts.Stuck, guest.Stuck)
		s.Guests = append(s.Guests, guest)
		if guest.Following && guest.Window.Width > 0 {
			s.Windows = append(s.Windows, guest.Window)
		}
	}
	s.Windows = distinct(s.Windows)
}
