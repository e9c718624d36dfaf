package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/files"
	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
	"github.com/tfpeel/tfpeel/engine/internal/secrets"
)

// with gives a project that differs by one what-if. No file is ever written.
func (p *Project) with(whatIf func(*Project) error) (*Project, error) {
	changed := *p
	changed.cache, changed.whatIfs = &cache{}, append(slices.Clip(p.whatIfs), whatIf)
	if err := whatIf(&changed); err != nil {
		return nil, err
	}
	return &changed, nil
}

func (p *Project) movable(index int) error {
	if index < 1 || index >= len(p.inputs.Stack) {
		return errors.New("only a layer above the defaults can be moved or turned off")
	}
	return nil
}

// WithLayerOff leaves a layer out, or puts it back. It keeps its index.
func (p *Project) WithLayerOff(index int, off bool) (*Project, error) {
	return p.with(func(p *Project) error {
		if err := p.movable(index); err != nil {
			return err
		}
		p.inputs.Stack = slices.Clone(p.inputs.Stack)
		p.inputs.Stack[index].Off = off
		return nil
	})
}

// WithLayerMoved gives a layer another place in the order.
func (p *Project) WithLayerMoved(from, to int) (*Project, error) {
	return p.with(func(p *Project) error {
		if err := cmp.Or(p.movable(from), p.movable(to)); err != nil {
			return err
		}
		moved := p.inputs.Stack[from]
		p.inputs.Stack = slices.Insert(slices.Delete(slices.Clone(p.inputs.Stack), from, from+1), to, moved)
		return nil
	})
}

// WithInputs adds layers on top.
func (p *Project) WithInputs(inputs ...Input) (*Project, error) {
	return p.with(func(p *Project) (err error) {
		p.inputs.Stack, err = p.layerReader().Extend(p.inputs.Stack, layerInputs(inputs))
		return err
	})
}

// WithOverride sets a root variable, or a part of one such as
// var.machines["a"].size, in a scratch layer on top.
func (p *Project) WithOverride(variable, value string) (*Project, error) {
	path, err := address.Parse(variable)
	if err != nil || len(path) < 2 || path[0].Name != "var" {
		return nil, fmt.Errorf("%s is not a root variable or a part of one", variable)
	}
	return p.with(func(p *Project) (err error) {
		if p.served != nil && len(path) > 2 && secrets.IsSecret(p.inputs.Config.Root.Decl("var."+path[1].Text())) {
			return errors.New("a sensitive variable can only be set as a whole")
		}
		p.inputs.Stack, err = p.layerReader().Override(p.inputs.Stack, path[1].Text(), path[2:], value)
		return err
	})
}

// WithWorkspace selects another workspace.
func (p *Project) WithWorkspace(name string) (*Project, error) {
	if name == "" {
		return nil, errors.New("a workspace needs a name")
	}
	return p.with(func(p *Project) error {
		p.inputs.Workspace = name
		return nil
	})
}

// WithAssumption supplies an unknown, given as ADDRESS=EXPR.
func (p *Project) WithAssumption(assumption string) (*Project, error) {
	return p.with(func(p *Project) error { return p.assume(assumption) })
}

func (p *Project) assume(text string) error {
	assumption, err := supplied.Parse(text, expr.NewRun(p.inputs.Library))
	if err != nil {
		return err
	}
	p.inputs.Assumptions = slices.DeleteFunc(slices.Clone(p.inputs.Assumptions), func(a *supplied.Assumption) bool { return a.Address == assumption.Address })
	p.inputs.Assumptions = append(p.inputs.Assumptions, assumption)
	return nil
}

// WithEdit gives a file that has been read other content, in memory.
func (p *Project) WithEdit(file, text string) (*Project, error) {
	name := p.files.Name(file)
	if p.served != nil && p.served.allSecrets().InFile(name) {
		return nil, fmt.Errorf("%s holds a secret, so it cannot be edited here", name)
	}
	if _, ok := p.files.Cached(name); !ok {
		return nil, fmt.Errorf("%s is not a file of this configuration", name)
	}
	edited := *p
	edited.edits = map[string]string{name: text}
	for other, content := range p.edits {
		if other != name {
			edited.edits[other] = content
		}
	}
	return edited.reread(p.files)
}

// Reload reads every file again, and keeps the what-ifs that still apply. A
// guest's project stays with the files as they were served.
func (p *Project) Reload() (*Project, error) {
	if p.served != nil {
		return p, nil
	}
	return p.reread(files.New(p.fsys, p.options.Dir, p.options.Home))
}

func (p *Project) reread(reader files.Reader) (*Project, error) {
	fresh := &Project{fsys: p.fsys, options: p.options, files: reader.Edited(p.edits), edits: p.edits, served: p.served}
	var hidden func(hcl.Range) bool
	if p.served != nil && !p.options.ShowSensitive {
		// An edit could unmark a secret, so the edited project must hold none.
		hidden = p.served.allSecrets().Overlaps
	}
	if err := fresh.read(hidden); err != nil {
		return nil, err
	}
	for _, whatIf := range p.whatIfs {
		if changed, err := fresh.with(whatIf); err == nil {
			fresh = changed
		}
	}
	return fresh, nil
}
