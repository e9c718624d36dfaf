package app

import (
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
)

// canFollow reports whether this is a guest, and somebody is presenting.
func (c *presenterState) canFollow() bool { return c.is(room.Guest) && c.room.Presenting }

// watching reports whether the guest sees the presenter's screen. Their own explorer rests meanwhile.
func (c *presenterState) watching() bool { return c.canFollow() && c.following }

// hearAsGuest takes the room's news.
func (c *presenterState) hearAsGuest(state room.State) {
	began, ended := state.Presenting && !c.room.Presenting, c.watching() && !state.Presenting
	c.room = state
	switch {
	case began && (c.nav.scene != nil && c.typing() || c.session.Unsaved() > 0):
		c.following = false // They are in the middle of something.
	case began:
		c.following = true
	case ended:
		c.goToPresenter()
		c.pending = append(c.pending, func() { c.Say("The presenter has ended the class. You can go on exploring.") })
	}
}

func (c *presenterState) follow() {
	c.following, c.room = true, c.member.State()
}

// goToPresenter puts this explorer where the presenter's is, with their what-ifs. An exercise has the reader's own edit instead.
func (c *presenterState) goToPresenter() {
	position := c.room.Position
	to := destination{entry: c.find(position.Entry), environment: position.Environment, step: position.Step, layer: position.Layer}
	if to.entry == nil {
		return
	}
	c.goTo(to, nil)
	c.pending = append(c.pending, func() {
		if position.WhatIfs != nil && c.tour.task() == nil && c.at.entry == to.entry {
			c.Try("the presenter's what-ifs", func(*engine.Project) (*engine.Project, error) { return position.WhatIfs, nil })
		}
	}, func() {
		if c.at.entry == to.entry && c.session.Layer != position.Layer {
			c.SetLayer(position.Layer)
		}
	}, func() {
		if c.at.entry == to.entry {
			c.nav.restartAt(view.Target{View: position.View, Address: position.Address})
		}
	})
}

// drawPresenter gives the presenter's screen, with any words for this guest in place of its last rows.
func (c *presenterState) drawPresenter(size draw.Size) draw.Block {
	block, foot := c.room.FrameFor(size), c.drawFooter(size.Width)
	if c.room.Away && len(foot) == 0 {
		foot = draw.Block{draw.Text(draw.Warning, " The presenter's connection broke. Wait here, or press any key to explore.")}
	}
	return slices.Concat(block[:max(len(block)-len(foot), 0)], foot).Fit(size)
}
