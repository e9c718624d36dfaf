// Package room lets one explorer present while others follow.
//
// Only the latest state is kept, and members fetch it when they are ready, so
// a member that stalls delays nobody.
package room

import (
	"context"
	"sync"
)

// NoStep is the [Place.Step] of a presenter who is not on a tour.
const NoStep = -1

// Place is where the presenter is. It says nothing of sizes or scrolling, so
// each guest shows it in their own way.
type Place struct {
	Entry   string
	Step    int
	Layer   int
	View    string
	Address string
}

// Counts describes the guests. Presenters are not counted.
type Counts struct{ Connected, Following, Finished int }

// State is the room at one moment.
type State struct {
	// Presenting is set while a presenter is present and has published Place.
	Presenting bool
	Place      Place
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
	mu        sync.Mutex
	members   map[*Member]struct{}
	place     Place
	published bool
}

// New returns an empty room.
func New() *Room { return &Room{members: map[*Member]struct{}{}} }

// Member is one explorer's seat.
type Member struct {
	room *Room
	role Role
	// news holds at most one signal, however much has happened.
	news                chan struct{}
	following, finished bool
}

// Join seats a member, whose first Wait returns at once. A guest starts out following.
func (r *Room) Join(role Role) *Member {
	m := &Member{room: r, role: role, news: make(chan struct{}, 1), following: true}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.members[m] = struct{}{}
	m.signal()
	r.tell(Presenter)
	return m
}

// State returns the room as it is now.
func (r *Room) State() State {
	r.mu.Lock()
	defer r.mu.Unlock()
	state := State{Presenting: r.published, Place: r.place}
	for m := range r.members {
		if m.role != Guest {
			continue
		}
		state.Counts.Connected++
		if m.following {
			state.Counts.Following++
		}
		if m.finished {
			state.Counts.Finished++
		}
	}
	return state
}

func (r *Room) tell(role Role) {
	for m := range r.members {
		if m.role == role {
			m.signal()
		}
	}
}

func (m *Member) signal() {
	select {
	case m.news <- struct{}{}:
	default:
	}
}

// Leave gives up the seat. It may be called more than once.
func (m *Member) Leave() {
	r := m.room
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.members, m)
	r.tell(Presenter)
	if m.role != Presenter {
		return
	}
	for other := range r.members {
		if other.role == Presenter {
			return
		}
	}
	r.published = false
	r.tell(Guest)
}

// Wait blocks until there is news for this member: a new place for a guest,
// new counts for a presenter.
func (m *Member) Wait(ctx context.Context) (State, error) {
	select {
	case <-m.news:
		return m.room.State(), nil
	case <-ctx.Done():
		return State{}, ctx.Err()
	}
}

// Publish tells the guests where the presenter is. A guest's call is ignored.
func (m *Member) Publish(place Place) {
	r := m.room
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, seated := r.members[m]; !seated || m.role != Presenter || r.published && r.place == place {
		return
	}
	r.place, r.published = place, true
	r.tell(Guest)
}

// Report records whether a guest is following, and has solved the exercise.
func (m *Member) Report(progress Progress) {
	r := m.room
	r.mu.Lock()
	defer r.mu.Unlock()
	if m.following != progress.Following || m.finished != progress.Finished {
		m.following, m.finished = progress.Following, progress.Finished
		r.tell(Presenter)
	}
}

// Progress is what a guest tells the presenter.
type Progress struct{ Following, Finished bool }
