package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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

func (h header) draw(at destination, loaded string, status draw.Line) draw.Block {
	width, scene := h.width, h.nav.scene
	title := draw.Text(draw.Accent|draw.Bold, " tfpeel")
	var notes draw.Line
	if spinner := h.jobs.Spinner(); spinner != "" {
		notes = draw.Text(draw.Accent, "  "+spinner+" working")
	}
	if scene == nil {
		return draw.Block{draw.Spread(title.Add(draw.Dim, "  "+loaded).Join(notes), status, width-1)}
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
	right := counts(scene, width-title.Width()-notes.Width()-min(len(module), 20)-5)
	if len(status) > 0 && title.Width()+notes.Width()+status.Width()+right.Width() < width-20 {
		right = status.Join(draw.Space(3), right)
	} else if len(status) > 0 {
		right = status
	}
	name := draw.Text(draw.Bold, module).CutMiddle(max(width-title.Width()-notes.Width()-right.Width()-5, 12))
	top := title.Join(draw.Space(2), name, notes).Fit(max(width-2-right.Width(), width/3)).Join(draw.Space(1), right)
	tabs := h.drawTabs()
	if with := draw.Text(draw.Dim, loaded); tabs.Width()+with.Width() < width-2 {
		tabs = draw.Spread(tabs, with, width-1)
	}
	return slices.Concat(draw.Block{top}, h.drawStrips(), draw.Block{tabs}, h.drawBanners())
}

// counts uses signs for words if those do not fit.
func counts(scene *view.Scene, width int) draw.Line {
	line := draw.Text(draw.Plain, draw.Count(scene.Resources, "resource"))
	if scene.OnlyLocals() {
		line = draw.Text(draw.Plain, draw.Count(scene.Locals, "local"))
	}
	problems := scene.Problems
	parts := []struct {
		count      int
		style      draw.Style
		long, sign string
	}{
		{scene.NotLoaded, draw.Warning, draw.Count(scene.NotLoaded, "module") + " not loaded", " not loaded"},
		{scene.Waiting, draw.Unknown, draw.Count(scene.Waiting, "block") + " waiting", " waiting"},
		{problems.Errors, draw.Bad, draw.Count(problems.Errors, "error"), draw.SignError},
		{problems.Warnings, draw.Warning, draw.Count(problems.Warnings, "warning"), draw.SignWarning},
		{problems.Notes, draw.Accent, draw.Count(problems.Notes, "note"), draw.SignNote},
	}
	long, short := line, line
	for _, part := range parts {
		if part.count > 0 {
			long = long.Add(draw.Dim, separator).Add(part.style, part.long)
			short = short.Add(draw.Dim, separator).Add(part.style, fmt.Sprint(part.count, part.sign))
		}
	}
	if len(problems.All) == 0 {
		long = long.Add(draw.Dim, separator+"no errors")
	}
	if long.Width() > width {
		return short
	}
	return long
}

// drawTabs brackets the current tab, so that it shows without colour.
func (h header) drawTabs() draw.Line {
	current := h.nav.currentTab()
	tabs := func(withTitles bool, gap int) draw.Line {
		line := draw.Space(gap)
		for _, s := range h.nav.tabs {
			key, title := draw.Accent, draw.Plain
			if scene := h.nav.scene; scene.Empty[s.tab.name] || s.tab.name == view.Matrix && len(scene.Environments.All()) < 2 {
				key, title = draw.Border, draw.Border
			}
			switch {
			case s == current:
				line = line.Join(draw.Space(1-gap)).Add(draw.Accent|draw.Bold|draw.Selected, "["+s.tab.key+" "+s.tab.title+"]")
			case withTitles:
				line = line.Add(key, " "+s.tab.key).Add(title, " "+s.tab.title+strings.Repeat(" ", gap))
			default:
				line = line.Add(key, " "+s.tab.key+" ")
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
			keys = hint("z", "undo").Join(hint("W", "write"), hint("P", "plan"))
			if h.access.Write != nil && h.session.Unsaved() > 0 {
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
