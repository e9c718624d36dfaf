package app

import (
	"fmt"
	"strings"

	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/exercise"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
)

// publish gives the room the presenter's position, and their screen at the followers' sizes.
// The list of guests is private, so followers keep the screen before it.
func (m *Model) publish() {
	c := &m.presenter
	if m.opener.at.entry == nil || len(c.pending) > 0 {
		return
	}
	if !c.showsClass() {
		c.frames = m.drawForFollowers()
	}
	c.member.Publish(c.position(), c.frames)
}

// drawForFollowers draws the whole explorer again for each size, so that no view has to know of followers.
// None is larger than the presenter's own, whose scrolling a larger one would hold back.
func (m *Model) drawForFollowers() (frames []room.Frame) {
	size, foot := m.size, m.footer
	defer func() { m.size, m.footer, m.copyNumber = size, foot, 0 }()
	if m.replies != nil || m.question != nil {
		m.message, m.replies = nil, nil
	}
	if m.question != nil {
		// The value of a what-if may be a secret. The views show it once they know.
		if address, _, assigns := strings.Cut(m.field.Text(), "="); assigns {
			m.field.Set(address + "= " + draw.SignCut)
		}
	} else if m.message == nil {
		m.message = &message{draw.Dim, "Press any key to explore on your own. f follows again."}
	}
	windows := m.presenter.room.Windows
	if len(windows) == 0 {
		windows = []draw.Size{defaultSize} // for whoever follows next, even if the presenter is away by then
	}
	for n, size := range room.FrameSizes(windows, minSize, size) {
		m.size, m.copyNumber = size, n+1
		frames = append(frames, room.Frame{Size: size, Block: m.drawFrame()})
	}
	return frames
}

// position describes the tab on screen, or the one that the page was opened from.
func (c *presenterState) position() room.Position {
	position := room.Position{
		Entry: c.at.entry.Name, Environment: c.session.Environment, Step: c.at.step, Layer: c.session.Layer, Exercises: c.exercisesDue(),
	}
	if screen := c.nav.currentTab(); screen != nil {
		position.View, position.Address = screen.tab.name, screen.Here().Address
	}
	if len(c.session.WhatIfs) > 0 {
		position.WhatIfs = c.session.Project
	}
	return position
}

// exercisesDue gives the exercise on screen, or else all of the tour's.
func (c *presenterState) exercisesDue() (keys []exercise.Key) {
	if !c.tour.active() {
		return nil
	}
	shown := c.tour.task()
	for _, step := range c.at.entry.Tour.Steps {
		if step.Exercise != nil && (shown == nil || shown == step.Exercise) {
			keys = append(keys, exerciseKey(c.at.entry, step.Exercise))
		}
	}
	return keys
}

func (c *presenterState) drawCounts() draw.Line {
	n := c.room.Counts
	line := draw.Text(draw.Good, fmt.Sprint(n.Connected, " connected", separator, n.Following, " following", separator, n.Finished, " finished"))
	if n.Stuck > 0 {
		line = line.Add(draw.Dim, separator).Add(draw.Warning|draw.Bold, fmt.Sprint(n.Stuck, " stuck"))
	}
	if n.Connected > 0 && !c.typing() {
		line = line.Add(draw.Accent, "  C").Add(draw.Dim, " list")
	}
	return line
}
