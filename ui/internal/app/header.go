package app

import (
	"fmt"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

func (m *Model) drawHeader() draw.Block {
	width, scene := m.size.Width, m.nav.scene
	title := draw.Text(draw.Accent|draw.Bold, " tfpeel")
	var notes draw.Line
	if spinner := m.jobs.progress(); spinner != "" {
		notes = draw.Text(draw.Accent, "  "+spinner+" working")
	}
	if scene == nil {
		return draw.Block{draw.Spread(title.Join(notes), m.seat.status(), width-1)}
	}
	if project := m.bench.project; project.UsesWorkspace() {
		notes = draw.Text(draw.Dim, "  workspace ").Add(draw.Keyword|draw.Bold, project.Workspace()).Join(notes)
	}
	right := counts(scene)
	if status := m.seat.status(); len(status) > 0 && title.Width()+notes.Width()+status.Width()+right.Width() < width-20 {
		right = status.Join(draw.Space(3), right)
	} else if len(status) > 0 {
		right = status
	}
	name := draw.Text(draw.Bold, m.opening.at.entry.Name+m.guideFolder()).CutMiddle(max(width-title.Width()-notes.Width()-right.Width()-5, 12))
	header := draw.Block{
		draw.Spread(title.Join(draw.Space(2), name, notes), right, width-1),
		m.drawStrip(),
		m.drawTabs(),
	}
	return append(header, m.drawBanners()...)
}

func counts(scene *view.Scene) draw.Line {
	line := draw.Text(draw.Plain, draw.Count(scene.Snapshot.Instances, "instance"))
	add := func(n int, severity model.Severity) {
		if style, _ := draw.Severity(severity); n > 0 {
			line = line.Add(draw.Dim, " · ").Add(style, draw.Count(n, string(severity)))
		}
	}
	if scene.Waiting > 0 {
		line = line.Add(draw.Dim, " · ").Add(draw.Unknown, fmt.Sprintf("%d waiting", scene.Waiting))
	}
	problems := scene.Problems
	add(problems.Errors, model.Error)
	add(problems.Warnings, model.Warning)
	add(problems.Notes, model.Note)
	if len(problems.All) == 0 {
		line = line.Add(draw.Dim, " · no errors")
	}
	return line
}

// drawTabs brackets the current tab, so that it shows without colour.
func (m *Model) drawTabs() draw.Line {
	current := m.nav.underneath()
	tabs := func(named func(*screen) bool) draw.Line {
		line := draw.Space(1)
		for _, s := range m.nav.tabs {
			switch {
			case s == current:
				line = line.Add(draw.Accent|draw.Bold|draw.Selected, "["+s.tab.key+" "+s.tab.title+"]")
			case named(s):
				line = line.Add(draw.Accent, " "+s.tab.key).Add(draw.Dim, " "+s.tab.title+" ")
			default:
				line = line.Add(draw.Accent, " "+s.tab.key+" ")
			}
			line = line.Join(draw.Space(1))
		}
		return line
	}
	if line := tabs(func(*screen) bool { return true }); line.Width() <= m.size.Width {
		return line
	}
	return tabs(func(*screen) bool { return false })
}

// drawBanners says when the screen is not what the files on disk would give.
func (m *Model) drawBanners() draw.Block {
	var banners draw.Block
	if undo := m.bench.undo; len(undo) > 0 {
		line := draw.Text(draw.Warning|draw.Bold, " what if ").Add(draw.Warning, undo[len(undo)-1].description)
		if len(undo) > 1 {
			line = line.Add(draw.Dim, fmt.Sprintf(" and %d more", len(undo)-1))
		}
		var keys draw.Line
		if !m.typing() {
			keys = hint("z", "undo").Join(hint("P", "plan command"))
		}
		banners = append(banners, draw.Spread(line, keys, m.size.Width))
	}
	if m.live.trouble != "" {
		line := draw.Text(draw.Bad, " ✘ "+m.live.trouble)
		banners = append(banners, draw.Spread(line, draw.Text(draw.Dim, "showing the last good view "), m.size.Width))
	}
	return banners
}
