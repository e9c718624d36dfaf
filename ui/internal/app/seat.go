package app

import (
	"context"
	"fmt"

	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
)

// seat is this explorer's part in presenter mode.
type seat struct {
	// member is nil outside presenter mode.
	member    *room.Member
	role      room.Role
	state     room.State
	following bool
}

func (m *Model) takeSeat(ctx context.Context) {
	if m.config.Room != nil {
		m.seat = seat{member: m.config.Room.Join(m.config.Role), role: m.config.Role, following: true}
		context.AfterFunc(ctx, m.seat.member.Leave)
	}
}

// led reports whether there is a presenter for this explorer to follow.
func (s *seat) led() bool { return s.member != nil && s.role == room.Guest && s.state.Presenting }

func (m *Model) listenToRoom() {
	member := m.seat.member
	if member == nil {
		return
	}
	m.jobs.listen(func(ctx context.Context) event {
		state, err := member.Wait(ctx)
		if err != nil {
			return nil
		}
		return func() {
			m.listenToRoom()
			m.seat.state = state
			if m.typing() || len(m.bench.undo) > 0 {
				// A presenter who has just arrived must not sweep away a guest's work.
				m.seat.following = false
			}
			if m.seat.led() && m.seat.following {
				m.goToPresenter()
			}
		}
	})
}

func (m *Model) goToPresenter() {
	place := m.seat.state.Place
	entry := m.entry(place.Entry)
	if entry == nil {
		return
	}
	to := destination{entry: entry, step: place.Step, layer: place.Layer, target: view.Target{View: view.Name(place.View), Address: place.Address}}
	if at := m.opening.at; at.entry != entry || at.step != to.step || len(m.bench.undo) > 0 {
		m.open(to)
		return
	}
	m.opening.job.replace(nil)
	m.opening.wanted, m.nav.trail = m.opening.at, nil
	if to.layer != m.bench.layer {
		m.setLayer(to.layer)
	}
	m.nav.jump(to.target.View, to.target.Address)
}

// noteMove lets a guest break away with any key that could move them.
func (m *Model) noteMove(key string) {
	if m.seat.led() && key != "T" {
		m.seat.following = false
	}
}

func (m *Model) seatKeys() []view.Binding {
	rejoin := func() {
		m.seat.following = true
		m.goToPresenter()
	}
	return []view.Binding{view.Key("follow the presenter again", rejoin, "f").When(m.seat.led())}
}

func (m *Model) tellRoom() {
	s, at := &m.seat, m.opening.at
	switch {
	case s.member == nil:
	case s.role == room.Guest:
		finished := m.guide.solved != nil && (!s.led() || m.guide.solved.Name == s.state.Place.Entry)
		s.member.Report(room.Progress{Following: s.following, Finished: finished})
	case m.nav.current != nil && m.nav.current.tab != nil:
		// Pages stay private: guests remain on the tab that one was opened from.
		s.member.Publish(room.Place{
			Entry: at.entry.Name, Step: at.step, Layer: m.bench.layer,
			View: string(m.nav.current.tab.name), Address: m.nav.here().Address,
		})
	}
}

func (s *seat) status() draw.Line {
	counts := s.state.Counts
	switch {
	case s.member != nil && s.role == room.Presenter:
		return draw.Text(draw.Good, fmt.Sprintf("%d connected · %d following · %d finished", counts.Connected, counts.Following, counts.Finished))
	case !s.led():
		return nil
	case s.following:
		return draw.Text(draw.Good, "● following the presenter")
	}
	return draw.Text(draw.Accent|draw.Bold, "f").Add(draw.Warning, " rejoins the presenter")
}
