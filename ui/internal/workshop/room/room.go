// Package room lets one explorer present while others follow, and keeps its members' work between connections.
//
// Only the latest state is kept, and members fetch it when they are ready, so
// a member that stalls delays nobody.
package room

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/exercise"
)

// NoStep is the [Position.Step] of a presenter who is not on a tour.
const NoStep = -1

const (
	// awayLimit is how long a class waits for a presenter whose connection broke.
	awayLimit = 30 * time.Minute
	// A presenter hears of the guests at most once in newsGap, since each time costs a frame for every size of window.
	newsGap = 50 * time.Millisecond
	// A presenter hears at least once in clockTick, since guests become stuck as time passes.
	clockTick = 15 * time.Second
)

// Position is where the presenter is, as another explorer can go there.
type Position struct {
	Entry       string
	Environment string
	Step        int
	Layer       int
	View        view.Name
	Address     string
	// WhatIfs is the presenter's project, if they have changed it.
	WhatIfs *engine.Project
	// Exercises are those that a guest must solve to count as finished.
	Exercises []exercise.Key
}

// State is the room at one moment. Its slices are never changed.
type State struct {
	// Presenting is set from the first Publish until the class ends, and Away too while it waits for its presenter.
	Presenting, Away bool
	Position         Position
	Frames           []Frame

	// The rest is left out of what a guest hears.
	Counts Counts
	Guests []Standing
	// Windows holds the distinct sizes of the followers' windows.
	Windows []draw.Size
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
	mu                 sync.Mutex
	guests, presenters []*Member // in the order of joining; the last presenter leads
	departed           []*Member // those who left work behind, the latest last
	state              State     // as a guest hears it
	away               *time.Timer
	// ended keeps a presenter whose connection broke unnoticed from starting the class again. Joining or a key clears it.
	ended bool
}

// New returns an empty room.
func New() *Room { return &Room{} }

// Member is one explorer in a room.
type Member struct {
	room     *Room
	role     Role
	visitor  Visitor
	changed  chan struct{} // holds at most one signal, however much has happened
	heard    time.Time     // used only by Wait
	progress Progress
	since    time.Time // when progress last changed its step
	work     Work
}

func (r *Room) members(role Role) *[]*Member {
	if role == Presenter {
		return &r.presenters
	}
	return &r.guests
}

// Join adds a member, whose first Wait returns at once. A presenter takes the lead from any other.
func (r *Room) Join(role Role, visitor Visitor) *Member {
	m := &Member{room: r, role: role, visitor: visitor, changed: make(chan struct{}, 1), progress: Progress{Following: true}}
	r.mu.Lock()
	defer r.mu.Unlock()
	*r.members(role) = append(*r.members(role), m)
	r.ended = r.ended && role != Presenter
	signal(m)
	signal(r.presenters...)
	return m
}

// State returns the room as it is now.
func (r *Room) State() State {
	r.mu.Lock()
	defer r.mu.Unlock()
	state := r.state
	state.countGuests(r.guests, time.Now())
	return state
}

func signal(members ...*Member) {
	for _, m := range members {
		select {
		case m.changed <- struct{}{}:
		default:
		}
	}
}

// Leave removes the member, and keeps their work. It may be called more than once.
func (m *Member) Leave() {
	r := m.room
	r.mu.Lock()
	defer r.mu.Unlock()
	members := r.members(m.role)
	at := slices.Index(*members, m)
	if at < 0 {
		return
	}
	*members = slices.Delete(*members, at, at+1)
	r.keepWork(m)
	signal(r.presenters...)
	if len(r.presenters) > 0 || !r.state.Presenting || r.state.Away {
		return
	}
	r.state.Away = true
	signal(r.guests...)
	r.away = time.AfterFunc(awayLimit, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.state.Away {
			r.endClass()
		}
	})
}

// End is Leave for a member who means it: the class does not wait for such a presenter.
func (m *Member) End() {
	r := m.room
	r.mu.Lock()
	if r.leads(m) {
		r.ended = true
		r.endClass()
	}
	r.mu.Unlock()
	m.Leave()
}

// endClass keeps the position, so that followers can stay there.
func (r *Room) endClass() {
	r.state = State{Position: r.state.Position}
	signal(r.guests...)
}

// Wait blocks until there is news for this member: of the presenter for a guest, and of the guests for a presenter.
func (m *Member) Wait(ctx context.Context) (State, error) {
	var tick <-chan time.Time
	if m.role == Presenter {
		time.Sleep(time.Until(m.heard.Add(newsGap)))
		tick = time.After(clockTick)
	}
	select {
	case <-m.changed:
	case <-tick:
	case <-ctx.Done():
		return State{}, ctx.Err()
	}
	m.heard = time.Now()
	return m.State(), nil
}

// State is what Wait would give now.
func (m *Member) State() State {
	if m.role == Presenter {
		return m.room.State()
	}
	m.room.mu.Lock()
	defer m.room.mu.Unlock()
	return m.room.state
}

func (r *Room) leads(m *Member) bool {
	return len(r.presenters) > 0 && r.presenters[len(r.presenters)-1] == m
}

// Lead makes a presenter the one whom the guests follow.
func (m *Member) Lead() {
	r := m.room
	r.mu.Lock()
	defer r.mu.Unlock()
	if at := slices.Index(r.presenters, m); at >= 0 {
		r.presenters, r.ended = append(slices.Delete(r.presenters, at, at+1), m), false
	}
}

// Publish gives the leading presenter's position and screen to the guests. Anyone else's call is ignored.
func (m *Member) Publish(position Position, frames []Frame) {
	r := m.room
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.leads(m) || r.ended {
		return
	}
	before := r.state
	r.state = State{Presenting: true, Position: position, Frames: frames}
	if before.Away {
		r.away.Stop()
	}
	if !slices.Equal(before.Position.Exercises, position.Exercises) {
		signal(m) // Others have finished these.
	}
	if before.Away || !before.Presenting {
		signal(r.guests...)
	} else if !slices.EqualFunc(before.Frames, frames, Frame.equal) {
		for _, guest := range r.guests {
			if guest.progress.Following {
				signal(guest)
			}
		}
	}
}
