package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
	"github.com/tfpeel/tfpeel/engine/internal/load/terragrunt"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
)

// clone gives a copy for a what-if to change. No what-if ever writes a file.
func (p *Project) clone() *Project {
	changed := *p
	changed.resetResults()
	return &changed
}

// withStack gives a copy with the stack of layers that edit makes.
func (p *Project) withStack(edit func(layers.Reader, layers.Stack) (layers.Stack, error)) (_ *Project, err error) {
	defer bug.Catch(&err)
	stack, err := edit(p.layerReader(), slices.Clone(p.inputs.Stack))
	if err != nil {
		return nil, err
	}
	changed := p.clone()
	changed.inputs.Stack = stack
	if p.inputs.Config.HasComputedSource { // the layers may now lead to other modules
		return changed.loadAgain()
	}
	return changed, nil
}

func (p *Project) movable(index int) error {
	if index < 1 || index >= len(p.inputs.Stack) {
		return errors.New("only a layer above the defaults can be moved or turned off")
	}
	return nil
}

// WithLayerOff leaves a layer out, or puts it back. It keeps its index.
func (p *Project) WithLayerOff(index int, off bool) (*Project, error) {
	if err := p.movable(index); err != nil {
		return nil, err
	}
	return p.withStack(func(r layers.Reader, stack layers.Stack) (layers.Stack, error) {
		stack[index].Off = off
		return r.Rebase(stack), nil
	})
}

// WithLayerMoved gives a layer another place in the order.
func (p *Project) WithLayerMoved(from, to int) (*Project, error) {
	if err := cmp.Or(p.movable(from), p.movable(to)); err != nil {
		return nil, err
	}
	return p.withStack(func(r layers.Reader, stack layers.Stack) (layers.Stack, error) {
		moved := stack[from]
		return r.Rebase(slices.Insert(slices.Delete(stack, from, from+1), to, moved)), nil
	})
}

// WithInputs adds layers on top.
func (p *Project) WithInputs(inputs ...Input) (*Project, error) {
	return p.withStack(func(r layers.Reader, stack layers.Stack) (layers.Stack, error) {
		return r.Add(stack, layerInputs(inputs))
	})
}

// WithOverride sets a root variable, or a part of one such as
// var.machines["a"].size, in a scratch layer on top.
func (p *Project) WithOverride(variable, value string) (*Project, error) {
	path, err := address.Parse(variable)
	if err != nil || len(path) < 2 || path[0].Name != "var" {
		return nil, fmt.Errorf("%s is not a root variable or a part of one", variable)
	}
	if p.host != nil && len(path) > 2 && (redact.IsSecret(p.root.Decl("var."+path[1].Text())) || p.isPeerSecret(path[1].Text())) {
		return nil, errors.New("a sensitive variable can only be set as a whole")
	}
	return p.withStack(func(r layers.Reader, stack layers.Stack) (layers.Stack, error) {
		return r.Override(stack, path[1].Text(), path[2:], value)
	})
}

// WithWorkspace selects another workspace.
func (p *Project) WithWorkspace(name string) (*Project, error) {
	if name == "" {
		return nil, errors.New("a workspace needs a name")
	}
	changed := p.clone()
	changed.options.Workspace, changed.inputs.Workspace = name, name
	if p.inputs.Config.HasComputedSource {
		return changed.loadAgain()
	}
	return changed, nil
}

// WithAssumption supplies an unknown, given as ADDRESS=EXPR.
func (p *Project) WithAssumption(assumption string) (_ *Project, err error) {
	defer bug.Catch(&err)
	changed := p.clone()
	changed.options.Assume = append(slices.Clip(p.options.Assume), assumption)
	if err := changed.assume(assumption); err != nil {
		return nil, err
	}
	if p.unit != nil && terragrunt.MayRead(changed.inputs.Assumptions[len(changed.inputs.Assumptions)-1]) {
		return changed.loadAgain()
	}
	return changed, nil
}

func (p *Project) assume(text string) error {
	assumption, err := supplied.Parse(text, expr.NewRun(p.inputs.Library))
	if err != nil {
		return err
	}
	replaced := func(a *supplied.Assumption) bool { return a.Address == assumption.Address }
	p.inputs.Assumptions = append(slices.DeleteFunc(slices.Clone(p.inputs.Assumptions), replaced), assumption)
	return nil
}

// WithEdit gives a file that has been read other content, in memory.
func (p *Project) WithEdit(file, text string) (_ *Project, err error) {
	defer bug.Catch(&err)
	name := p.files.Name(file)
	if p.host != nil && p.host.allSecrets().InFile(name) {
		return nil, fmt.Errorf("%s holds a secret, so it cannot be edited here", name)
	}
	if _, ok := p.files.Cached(name); !ok {
		return nil, fmt.Errorf("%s is not a file of this configuration", name)
	}
	edited := p.clone()
	edited.edits = map[string]string{}
	maps.Copy(edited.edits, p.edits)
	edited.edits[name] = text
	return edited.loadAgain()
}

// Reload reads every file again, parses those that changed, and keeps the what-ifs
// that still apply. A guest's project gets the files as they were last served.
func (p *Project) Reload() (*Project, error) {
	if p.served != nil {
		return p.served.reload(p)
	}
	if p.host != nil {
		return p, nil
	}
	fresh := p.clone()
	fresh.cache = &Cache{p.cache.store.Fresh(), p.cache.parses}
	fresh.files = fresh.cache.reader(p.options)
	return fresh.loadAgain()
}

// loadAgain loads a clone from its files, which may now lead to other modules.
func (p *Project) loadAgain() (*Project, error) {
	if p.host != nil && !p.options.ShowSensitive {
		// Other modules could unmark a secret, so a guest's own reading must hold none.
		p.secretRanges = p.host.allSecrets().Overlaps
	}
	return load(*p)
}
