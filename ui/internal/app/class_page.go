package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
)

// classPage shows the presenter how many guests are on each step, and then each guest, those who are stuck first.
type classPage struct {
	view.Base
	class *presenterState
	list  widget.List
}

func (c *presenterState) showClass() {
	if c.showsClass() {
		c.Back()
	} else if c.nav.current != nil {
		c.Open(&classPage{class: c})
	}
}

func (c *presenterState) showsClass() bool {
	if c.nav.current == nil {
		return false
	}
	_, shown := c.nav.current.View.(*classPage)
	return shown
}

func (p *classPage) Bindings() []view.Binding { return p.list.Bindings(len(p.class.room.Guests), nil) }

func (p *classPage) Draw(size draw.Size) draw.Block {
	guests := slices.Clone(p.class.room.Guests)
	var steps draw.Block
	if config := p.class.config; config.HostKey != "" {
		steps = draw.Block{draw.Text(draw.Plain, config.Title), draw.Text(draw.Plain, "Host key: "+config.HostKey)}
	}
	if len(guests) == 0 {
		steps = append(steps, draw.Text(draw.Dim, "Nobody has joined yet."))
	}
	byStep := func(a, b room.Standing) int { return cmp.Or(strings.Compare(a.Entry, b.Entry), a.Step-b.Step) }
	slices.SortStableFunc(guests, byStep)
	for rest := guests; len(rest) > 0; {
		count := 1
		for count < len(rest) && byStep(rest[0], rest[count]) == 0 {
			count++
		}
		steps = append(steps, draw.Text(draw.Bold, fmt.Sprintf("%4d  ", count)).Add(draw.Plain, p.place(rest[0])))
		rest = rest[count:]
	}
	slices.SortStableFunc(guests, func(a, b room.Standing) int { return needOfHelp(b) - needOfHelp(a) })
	rows := func(size draw.Size) draw.Block {
		return p.list.DrawTable(size, len(guests), true, func(n int) []draw.Line {
			guest := guests[n]
			return []draw.Line{draw.Text(draw.Bold, cmp.Or(guest.Name, "guest")), draw.Text(draw.Plain, p.place(guest)), drawStanding(guest)}
		}, draw.Prose, draw.Prose, draw.Prose)
	}
	panes := []draw.Pane{
		draw.TextPane(draw.Text(draw.Plain, "Class, which only you see"), len(steps), steps),
		{Title: draw.Text(draw.Plain, "Guests"), Note: p.list.Position(len(guests)), Focused: true, Rows: size.Height, Body: rows},
	}
	if guest := widget.At(guests, p.list.Cursor); guest.Problem != "" {
		lines := draw.Wrap(draw.Warning, guest.Problem, size.Width-4)
		panes = append(panes, draw.TextPane(draw.Text(draw.Plain, "Not yet"), len(lines), lines))
	}
	return draw.Stack(size, panes...)
}

func needOfHelp(guest room.Standing) int {
	switch {
	case guest.Stuck:
		return 3
	case guest.Problem != "", guest.SawSolution:
		return 2
	case guest.Solved:
		return 1
	}
	return 0
}

func (p *classPage) place(guest room.Standing) string {
	at := destination{entry: p.class.find(guest.Entry), step: guest.Step}
	switch step := at.tourStep(); {
	case step != nil:
		return fmt.Sprintf("%s %d/%d %s", guest.Entry, guest.Step+1, len(at.entry.Tour.Steps), step.Title)
	case guest.Entry != "":
		return guest.Entry
	case guest.Following && p.class.at.entry != nil:
		return "following you"
	}
	return "choosing a module"
}

func drawStanding(guest room.Standing) draw.Line {
	effort := fmt.Sprintf("%d min, %s", int(guest.OnStep.Minutes()), draw.Count(guest.Failures, "failed check"))
	switch {
	case guest.SawSolution:
		return draw.Text(draw.Warning, "saw the solution").Add(draw.Dim, " "+effort)
	case guest.Stuck:
		return draw.Text(draw.Warning|draw.Bold, draw.SignWarning+" stuck").Add(draw.Dim, " "+effort)
	case guest.Problem != "":
		return draw.Text(draw.Plain, "working").Add(draw.Dim, " "+effort)
	case guest.Solved:
		return draw.Text(draw.Good, draw.SignDone+" solved")
	}
	return nil
}
