// Package room lets one explorer present while others follow.
//
// Only the latest state is kept, and members fetch it when they are ready, so
// a member that stalls delays nobody.
package room

import (
	"context"
	"sync"

	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// NoStep is the [Position.Step] of a presenter who is not on a tour.
const NoStep = -1

// Position is where the presenter is. It says nothing of sizes or scrolling, so
// each guest shows it in their own way.
type Position struct {
	Entry       string
	Environment string
	Step        int
	Layer       int
	View        view.Name
	Address     string
}

// Counts describes the guests. Presenters are not counted.
type Counts struct{ Connected, Following, Finished int }

// State is the room at one moment.
type State struct {
	// Presenting is set while a presenter is present and has published Position.
	Presenting bool
	Position   Position
	Counts     Counts
}

// Role is a member's part in the room.
type Role int

// The roles.
const (
	Guest Role = iota
	Presenter
)

// Room is safe for concurrent use, and runs no goroutine of its own.
type Room struct {
	mu      sync.Mutex
	members map[*Member]struct{}
	state   State // without Counts, which State adds
}

// New returns an empty room.
func New() *Room { return &Room{members: map[*Member]struct{}{}} }

// Member is one explorer in a room.
type Member struct {
	room     *Room
	role     Role
	changed  chan struct{} // holds at most one signal, however much has happened
	progress Progress
}

// Join adds a member, whose first Wait returns at once. A guest starts out following.
func (r *Room) Join(role Role) *Member {
	m := &Member{room: r, role: role, changed: make(chan struct{}, 1), progress: Progress{Following: true}}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.members[m] = struct{}{}
	m.signal()
	r.notify(Presenter)
	return m
}

// State returns the room as it is now.
func (r *Room) State() State {
	r.mu.Lock()
	defer r.mu.Unlock()
	state := r.state
	for m := range r.members {
		if m.role != Guest {
			continue
		}
		state.Counts.Connected++
		if m.progress.Following {
			state.Counts.Following++
		}
		if m.progress.Finished {
			state.Counts.Finished++
		}
	}
	return state
}

func (r *Room) notify(role Role) {
	for m := range r.members {
		if m.role == role {
			m.signal()
		}
	}
}

func (m *Member) signal() {
	select {
	case m.changed <- struct{}{}:
	default:
	}
}

// Leave removes the member. It may be called more than once.
func (m *Member) Leave() {
	r := m.room
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.members, m)
	r.notify(Presenter)
	if m.role != Presenter {
		return
	}
	for other := range r.members {
		if other.role == Presenter {
			return
		}
	}
	r.state.Presenting = false
	r.notify(Guest)
}

// Wait blocks until there is news for this member: a new position for a guest,
// new counts for a presenter.
func (m *Member) Wait(ctx context.Context) (State, error) {
	select {
	case <-m.changed:
		return m.room.State(), nil
	case <-ctx.Done():
		return State{}, ctx.Err()
	}
}

// Publish tells the guests where the presenter is. A guest's call is ignored.
func (m *Member) Publish(position Position) {
	r := m.room
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, present := r.members[m]; !present || m.role != Presenter || r.state.Presenting && r.state.Position == position {
		return
	}
	r.state.Position, r.state.Presenting = position, true
	r.notify(Guest)
}

// Report records whether a guest is following, and has solved the exercise.
func (m *Member) Report(progress Progress) {
	r := m.room
	r.mu.Lock()
	defer r.mu.Unlock()
	if m.progress != progress {
		m.progress = progress
		r.notify(Presenter)
	}
}

// Progress is what a guest tells the presenter.
type Progress struct{ Following, Finished bool }
