package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/app/session"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/fspath"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/kit/widget"
	"github.com/tfpeel/tfpeel/ui/internal/views/compare"
	"github.com/tfpeel/tfpeel/ui/internal/views/page"
)

// inputActions are the keys that choose, change, compare or save the session's inputs.
type inputActions struct{ *shell }

func (a inputActions) layerKeys() []view.Binding {
	environmentHint := ""
	if len(a.session.Environments()) > 1 {
		environmentHint = "env"
	}
	return widget.While(a.nav.scene != nil, []view.Binding{
		view.Key("go to the previous environment; ) goes to the next", func() { a.stepEnvironment(-1) }, "(").HintedAs("( )", environmentHint),
		view.Key("go to the next environment", func() { a.stepEnvironment(1) }, ")"),
		view.Key("peel off a layer; ] puts it back", func() { a.stepLayer(-1) }, "[").HintedAs("[ ]", "layer"),
		view.Key("put the next layer on", func() { a.stepLayer(1) }, "]"),
		view.Key("go to the defaults", func() { a.SetLayer(0) }, "{"),
		view.Key("go to the last layer", func() { a.SetLayer(a.session.LastLayer()) }, "}"),
	})
}

func (a inputActions) whatIfKeys() []view.Binding {
	project := a.session.Project
	workspace := view.Key("switch the workspace", a.chooseWorkspace, "w")
	if project != nil && project.UsesWorkspace() {
		workspace.Hint = "workspace"
	}
	return widget.While(a.nav.scene != nil, []view.Binding{
		view.Key("try another value, or assume an unknown", func() { a.Set(cmp.Or(a.nav.here().Input, "var.")) }, "=").Hinted("what if"),
		view.Key("assume the selected missing input in every environment", a.assumeEverywhere, "A").Hinted("assume in all").
			When(a.nav.scene != nil && len(a.session.Environments()) > 1 && a.nav.here().Lacking != ""),
		a.writeKey(),
		view.Key("undo the last what-if", a.session.Undo, "z"),
		workspace,
		view.Key("compare with another environment, file or workspace", a.chooseComparison, "c").Hinted("compare"),
		view.Key("copy the terraform plan command for these layers", func() { a.copy("the plan command", project.CommandLine) }, "P"),
		view.Key("save the files, variables and assumptions in tfpeel.hcl", a.askToSave, "ctrl+s"),
		view.Key("read the files again", a.session.Reload, "r").When(a.access.OSPath != nil),
	})
}

func (a inputActions) stepEnvironment(by int) {
	if len(a.session.Environments()) < 2 {
		a.Say("There is no other environment here.")
		return
	}
	a.session.Step(by)
}

func (a inputActions) stepLayer(by int) {
	switch layer := a.session.Layer + by; {
	case layer < 0:
		a.Say("This is the first layer: the defaults alone.")
	case layer > a.session.LastLayer():
		a.Say("This is the last layer. [ peels it off.")
	default:
		a.SetLayer(layer)
	}
}

// Set tries another value at an address, or assumes an unknown. After an error the text
// stays in the prompt, to be put right.
func (s *shell) Set(text string) {
	s.Ask(view.Question{Label: "set", Text: text, Done: func(text string) {
		refused := func(err error) {
			s.Set(text)
			s.Fail(err)
		}
		address, expr := view.SplitAssignment(text)
		if address == "" || expr == "" {
			refused(errors.New(`write ADDRESS = EXPRESSION, as in var.zone = "b"`))
			return
		}
		change := func(p *engine.Project) (*engine.Project, error) { return p.WithValue(s.jobs.Context, address, expr) }
		// The description leaves the value out, as it may be a secret.
		s.session.Try(session.WhatIf{Description: address + " set", Change: change, Refused: refused})
	}})
}

func (a inputActions) chooseWorkspace() {
	scene := a.nav.scene
	if !scene.Project.UsesWorkspace() {
		a.Say("This configuration does not read terraform.workspace.")
		return
	}
	choice := func(name, remark string) page.Choice {
		change := func(p *engine.Project) (*engine.Project, error) { return p.WithWorkspace(name) }
		return page.Choice{Name: name, Remark: remark, Do: func() { a.Try("workspace "+name, change) }}
	}
	runThen(a.shell, scene.Snapshot.WorkspaceNames, func(names []string) {
		var choices []page.Choice
		for _, name := range names {
			choices = append(choices, choice(name, ""))
			if name == scene.Project.Workspace() {
				choices[len(choices)-1].Remark = "current"
			}
		}
		menu := page.NewMenu(a.shell, "Switch the workspace: choose one, or type its name", choices)
		menu.Other = func(name string) page.Choice { return choice(name, "as typed") }
		a.Open(menu)
	})
}

func (a inputActions) chooseComparison() {
	scene, files := a.nav.scene, a.access.FS
	var earlier []compare.Side
	for n, whatIf := range a.session.WhatIfs {
		name := "before " + whatIf.Description
		if n == 0 {
			name = "without what-ifs"
		}
		earlier = append(earlier, compare.Before(name, whatIf.Before))
	}
	if unedited := a.session.Unedited; unedited != nil {
		earlier = append(earlier, compare.Before("before your edits", unedited))
	}
	find := func(ctx context.Context) ([]compare.Side, error) { return compare.Sides(ctx, scene, files) }
	runThen(a.shell, find, func(sides []compare.Side) {
		var choices []page.Choice
		for _, side := range append(earlier, sides...) {
			choices = append(choices, page.Choice{Name: side.Name, Remark: side.Remark, Do: func() {
				if side.Whole && a.session.Layer != a.session.LastLayer() {
					a.SetLayer(a.session.LastLayer())
				}
				a.Open(compare.New(a.shell, side))
			}})
		}
		a.Open(page.NewMenu(a.shell, "Compare "+cmp.Or(scene.Environment, "these layers")+" with", choices))
	})
}

// askToSave declares the inputs on screen as an environment, under a name that the user confirms.
func (s *shell) askToSave() {
	write, project := s.access.Write, s.session.Project
	if write == nil {
		s.Say("Files cannot be saved here.")
		return
	}
	save := func(name string, project *engine.Project) (file string, _ error) {
		patch, err := project.Declare(name)
		if err != nil {
			return "", err
		}
		return fspath.Relative(patch.Top, patch.Files[len(patch.Files)-1].Path), write(patch)
	}
	s.Ask(view.Question{Label: "save in tfpeel.hcl as the environment", Text: s.session.Environment, Done: func(name string) {
		name = strings.TrimSpace(name)
		others := slices.DeleteFunc(s.session.AlsoToSave(), func(e view.Environment) bool { return e.Name == name })
		saveAll := func(context.Context) (string, error) {
			file, err := save(name, project)
			for _, other := range others {
				var opened *engine.Project
				if err == nil {
					opened, err = other.Open()
				}
				if err == nil {
					_, err = save(other.Name, opened)
				}
			}
			return file, err
		}
		runThen(s, saveAll, func(file string) {
			if len(others) > 0 {
				file += ", with " + draw.Count(len(others), "other environment")
			}
			for _, other := range others {
				s.session.MarkSavedIn(other.Name)
			}
			if s.session.Project == project {
				s.session.MarkSaved()
			}
			s.onSaved()
			s.Say("Saved in " + file + ". Next time, choose " + name + " or pass --env " + name)
		})
	}})
}

// unlessUnsaved does something that ends the session, after asking if that would lose what could be saved.
func (s *shell) unlessUnsaved(verb string, do func()) { s.askIfLosing(s.unsaved(), verb, do) }

func (s *shell) askIfLosing(count int, verb string, do func()) {
	if count == 0 || s.access.Write == nil {
		do()
		return
	}
	s.confirm(draw.Count(count, "what-if")+" would be lost.", "stay",
		view.Key("", do, "y", "q").Hinted(verb+" anyway"),
		view.Key("", s.askToSave, "s", "ctrl+s").Hinted("save").When(len(s.session.WhatIfs) > 0))
}
