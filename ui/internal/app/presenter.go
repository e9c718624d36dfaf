package app

import (
	"fmt"

	"github.com/tfpeel/tfpeel/ui/internal/app/jobs"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
)

// presenterState is this explorer's part in presenter mode: a presenter
// publishes where they are, and a guest follows them and reports progress.
type presenterState struct {
	*opener
	member    *room.Member // nil outside presenter mode
	room      room.State   // as last heard
	following bool
}

func (p *presenterState) is(role room.Role) bool { return p.member != nil && p.config.Role == role }

// canFollow reports whether this is a guest, and somebody is presenting.
func (p *presenterState) canFollow() bool { return p.is(room.Guest) && p.room.Presenting }

func (p *presenterState) listen() {
	if p.member == nil {
		return
	}
	jobs.Listen(&p.jobs, p.member.Wait, func(state room.State) {
		p.room = state
		if p.nav.scene != nil && p.typing() || p.session.Unsaved() > 0 {
			p.following = false // Following would discard the guest's work.
		}
		if p.canFollow() && p.following {
			p.follow()
		}
	})
}

// follow goes to where the presenter is. It loads the project only if the one on screen differs.
func (p *presenterState) follow() {
	p.following = true
	position := p.room.Position
	to := destination{
		entry: p.find(position.Entry), environment: position.Environment, step: position.Step, layer: position.Layer,
		target: view.Target{View: position.View, Address: position.Address},
	}
	goThere := func() {
		if to.layer != p.session.Layer {
			p.SetLayer(to.layer)
		}
		p.nav.restartAt(to.target)
	}
	switch {
	case to.entry == nil:
	case to.entry != p.at.entry || to.step != p.at.step || p.session.Unsaved() > 0:
		p.goTo(to, nil)
	default:
		p.loading.Replace(nil)
		p.wanted = p.at
		if to.environment == p.session.Environment {
			goThere()
		} else {
			p.session.SetEnvironment(to.environment, goThere)
		}
	}
}

// noteKey stops following at any key but T, which only hides the narration.
func (p *presenterState) noteKey(name string) {
	if p.canFollow() && name != "T" {
		p.following = false
	}
}

func (p *presenterState) keys() []view.Binding {
	return []view.Binding{view.Key("follow the presenter again", p.follow, "f").When(p.canFollow())}
}

// tellRoom sends a guest's progress, or a presenter's position.
func (p *presenterState) tellRoom(lastSolved *host.Entry) {
	switch current := p.nav.current; {
	case p.is(room.Guest):
		finished := lastSolved != nil && (!p.canFollow() || lastSolved.Name == p.room.Position.Entry)
		p.member.Report(room.Progress{Following: p.following, Finished: finished})
	case p.is(room.Presenter) && current != nil && current.tab != nil:
		// Pages stay private: guests remain on the tab that one was opened from.
		p.member.Publish(room.Position{
			Entry: p.at.entry.Name, Environment: p.session.Environment, Step: p.at.step, Layer: p.session.Layer,
			View: current.tab.name, Address: p.nav.here().Address,
		})
	}
}

func (p *presenterState) status() draw.Line {
	switch n := p.room.Counts; {
	case p.is(room.Presenter):
		counts := fmt.Sprint(n.Connected, " connected", separator, n.Following, " following", separator, n.Finished, " finished")
		return draw.Text(draw.Good, counts)
	case !p.canFollow() || !p.following && p.typing():
		return nil
	case p.following:
		return draw.Text(draw.Good, draw.SignLive+" following the presenter")
	}
	return draw.Text(draw.Accent|draw.Bold, "f").Add(draw.Warning, " rejoins the presenter")
}
