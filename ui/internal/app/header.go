package app

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/app/jobs"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// separator goes between the parts of a status line.
const separator = " " + draw.SignSeparator + " "

// header draws the top of the screen: the title, the layer strip, the tabs and any banners.
type header struct {
	*shell
	width int
}

func (h header) draw(at destination, status draw.Line) draw.Block {
	width, scene := h.width, h.nav.scene
	title := draw.Text(draw.Accent|draw.Bold, " tfpeel")
	var notes draw.Line
	if spinner := h.jobs.Spinner(); spinner != "" {
		notes = draw.Text(draw.Accent, "  "+spinner+" working")
	}
	if scene == nil {
		return draw.Block{draw.Spread(title.Join(notes), status, width-1)}
	}
	if project := h.session.Project; project.UsesWorkspace() {
		notes = draw.Text(draw.Dim, "  workspace ").Add(draw.Keyword|draw.Bold, project.Workspace()).Join(notes)
	}
	module, environment := at.name(), scene.Environments.Named(scene.Environment)
	if at.entry.Tour == nil {
		module = cmp.Or(environment.Root, module)
	}
	if len(scene.Environments.All()) == 1 && environment.Name != model.DefaultEnvironment {
		notes = draw.Text(draw.Accent|draw.Bold, "  "+environment.Name).Join(notes)
	}
	right := counts(scene)
	if len(status) > 0 && title.Width()+notes.Width()+status.Width()+right.Width() < width-20 {
		right = status.Join(draw.Space(3), right)
	} else if len(status) > 0 {
		right = status
	}
	name := draw.Text(draw.Bold, module).CutMiddle(max(width-title.Width()-notes.Width()-right.Width()-5, 12))
	top := draw.Spread(title.Join(draw.Space(2), name, notes), right, width-1)
	return slices.Concat(draw.Block{top}, h.drawStrips(), draw.Block{h.drawTabs()}, h.drawBanners())
}

func counts(scene *view.Scene) draw.Line {
	line := draw.Text(draw.Plain, draw.Count(scene.Snapshot.Instances, "instance"))
	add := func(n int, severity model.Severity) {
		if n > 0 {
			style, _ := draw.Severity(severity)
			line = line.Add(draw.Dim, separator).Add(style, draw.Count(n, string(severity)))
		}
	}
	if scene.Waiting > 0 {
		line = line.Add(draw.Dim, separator).Add(draw.Unknown, fmt.Sprintf("%d waiting", scene.Waiting))
	}
	problems := scene.Problems
	add(problems.Errors, model.Error)
	add(problems.Warnings, model.Warning)
	add(problems.Notes, model.Note)
	if len(problems.All) == 0 {
		line = line.Add(draw.Dim, separator+"no errors")
	}
	return line
}

// drawTabs brackets the current tab, so that it shows without colour.
func (h header) drawTabs() draw.Line {
	current := h.nav.currentTab()
	tabs := func(withTitles bool, gap int) draw.Line {
		line := draw.Space(gap)
		for _, s := range h.nav.tabs {
			switch {
			case s == current:
				line = line.Join(draw.Space(1-gap)).Add(draw.Accent|draw.Bold|draw.Selected, "["+s.tab.key+" "+s.tab.title+"]")
			case withTitles && gap == 0:
				line = line.Add(draw.Accent, " "+s.tab.key).Add(draw.Dim, " "+s.tab.title)
			case withTitles:
				line = line.Add(draw.Accent, " "+s.tab.key).Add(draw.Dim, " "+s.tab.title+" ")
			default:
				line = line.Add(draw.Accent, " "+s.tab.key+" ")
			}
			line = line.Join(draw.Space(gap))
		}
		return line
	}
	for _, line := range []draw.Line{tabs(true, 1), tabs(true, 0)} {
		if line.Width() <= h.width {
			return line
		}
	}
	return tabs(false, 1)
}

// drawBanners says when the screen is not what the files on disk would give.
func (h header) drawBanners() draw.Block {
	var banners draw.Block
	if whatIfs := h.session.WhatIfs; len(whatIfs) > 0 {
		line := draw.Text(draw.Warning|draw.Bold, " what if ").Add(draw.Warning, whatIfs[len(whatIfs)-1].Description)
		if len(whatIfs) > 1 {
			line = line.Add(draw.Dim, fmt.Sprintf(" and %d more", len(whatIfs)-1))
		}
		var keys draw.Line
		if !h.typing() {
			keys = hint("z", "undo").Join(hint("P", "plan command"))
			if h.access.SaveEnvironment != nil && h.session.Unsaved() > 0 {
				keys = keys.Join(hint("ctrl+s", "save"))
			}
		}
		banners = append(banners, draw.Spread(line, keys, h.width))
	}
	if failed := h.session.ReloadError; failed != nil {
		line := draw.Text(draw.Bad, " "+draw.SignError+" "+failed.Message)
		banners = append(banners, draw.Spread(line, draw.Text(draw.Dim, "showing the last good view "), h.width))
	}
	if h.hadBug {
		banners = append(banners, draw.Text(draw.Bad, " "+draw.SignError+" "+jobs.ErrInternal.Error()+". Something may be missing."))
	}
	return banners
}
