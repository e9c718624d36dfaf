package project

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
	"github.com/tfpeel/tfpeel/engine/internal/load/terragrunt"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
)

// clone gives a copy for a what-if to change. No what-if ever writes a file.
func (p *Loaded) clone() *Loaded {
	changed := *p
	changed.HasWhatIfs = true
	return &changed
}

// withStack gives a copy with the stack of layers that edit makes.
func (p *Loaded) withStack(edit func(layers.Reader, layers.Stack) (layers.Stack, error)) (_ *Loaded, err error) {
	defer bug.Catch(&err)
	stack, err := edit(p.layerReader(), slices.Clone(p.Inputs.Stack))
	if err != nil {
		return nil, err
	}
	changed := p.clone()
	changed.Inputs.Stack = stack
	if p.Inputs.Config.HasComputedSource { // the layers may now lead to other modules
		return changed.loadAgain()
	}
	return changed, nil
}

func (p *Loaded) movable(index int) error {
	if index < 1 || index >= len(p.Inputs.Stack) {
		return errors.New("only a layer above the defaults can be moved or turned off")
	}
	return nil
}

// WithLayerOff leaves a layer out, or puts it back. It keeps its index.
func (p *Loaded) WithLayerOff(index int, off bool) (*Loaded, error) {
	if err := p.movable(index); err != nil {
		return nil, err
	}
	return p.withStack(func(r layers.Reader, stack layers.Stack) (layers.Stack, error) {
		stack[index].Off = off
		return r.Rebase(stack), nil
	})
}

// WithLayerMoved gives a layer another place in the order.
func (p *Loaded) WithLayerMoved(from, to int) (*Loaded, error) {
	if err := cmp.Or(p.movable(from), p.movable(to)); err != nil {
		return nil, err
	}
	return p.withStack(func(r layers.Reader, stack layers.Stack) (layers.Stack, error) {
		moved := stack[from]
		return r.Rebase(slices.Insert(slices.Delete(stack, from, from+1), to, moved)), nil
	})
}

// WithInputs adds layers on top.
func (p *Loaded) WithInputs(inputs ...Input) (*Loaded, error) {
	return p.withStack(func(r layers.Reader, stack layers.Stack) (layers.Stack, error) {
		return r.Add(stack, layerInputs(inputs))
	})
}

// WithOverride sets a root variable, or a part of one such as
// var.machines["a"].size, in a scratch layer on top.
func (p *Loaded) WithOverride(variable, value string) (*Loaded, error) {
	path, err := address.Parse(variable)
	if err != nil || len(path) < 2 || path[0].Name != "var" {
		return nil, fmt.Errorf("%s is not a root variable or a part of one", variable)
	}
	if p.IsGuest() && len(path) > 2 && (redact.IsSecret(p.Root.Decl("var."+path[1].Text())) || p.isPeerSecret(path[1].Text())) {
		return nil, errors.New("a sensitive variable can only be set as a whole")
	}
	return p.withStack(func(r layers.Reader, stack layers.Stack) (layers.Stack, error) {
		return r.Override(stack, path[1].Text(), path[2:], value)
	})
}

// WithWorkspace selects another workspace.
func (p *Loaded) WithWorkspace(name string) (*Loaded, error) {
	if name == "" {
		return nil, errors.New("a workspace needs a name")
	}
	changed := p.clone()
	changed.Options.Workspace, changed.Inputs.Workspace, changed.Inputs.WorkspaceAt = name, name, hcl.Range{}
	if p.Inputs.Config.HasComputedSource {
		return changed.loadAgain()
	}
	return changed, nil
}

// WithAssumption supplies an unknown, given as ADDRESS=EXPR.
func (p *Loaded) WithAssumption(assumption string) (_ *Loaded, err error) {
	defer bug.Catch(&err)
	changed := p.clone()
	changed.Options.Assume = append(slices.Clip(p.Options.Assume), assumption)
	if err := changed.assume(assumption); err != nil {
		return nil, err
	}
	added := changed.Inputs.Assumptions[len(changed.Inputs.Assumptions)-1]
	if added.Variable() != "" || p.Unit != nil && terragrunt.MayRead(added) {
		return changed.loadAgain()
	}
	return changed, nil
}

func (p *Loaded) assume(text string) error {
	assumption, err := supplied.Parse(text, expr.NewRun(p.Inputs.Library))
	if err != nil {
		return err
	}
	p.markAssumption(assumption)
	replaced := func(a *supplied.Assumption) bool { return a.Address == assumption.Address }
	p.Inputs.Assumptions = append(slices.DeleteFunc(slices.Clone(p.Inputs.Assumptions), replaced), assumption)
	return nil
}

// WithEdit gives a file that has been read other content, in memory.
func (p *Loaded) WithEdit(file, text string) (_ *Loaded, err error) {
	defer bug.Catch(&err)
	name := p.Files.Name(file)
	if p.IsGuest() && p.hostSecrets().InFile(name) {
		return nil, fmt.Errorf("%s holds a secret, so it cannot be edited here", name)
	}
	if _, ok := p.Files.Cached(name); !ok {
		return nil, fmt.Errorf("%s is not a file of this configuration", name)
	}
	edited := p.clone()
	edited.edits = map[string]string{}
	maps.Copy(edited.edits, p.edits)
	edited.edits[name] = text
	return edited.loadAgain()
}

// Reload reads every file again, parses those that changed, and keeps the what-ifs that still apply.
func (p *Loaded) Reload() (*Loaded, error) {
	fresh := *p
	fresh.Cache = p.Cache.Reread()
	fresh.Files = fresh.Cache.reader(p.Options)
	return fresh.loadAgain()
}

// ReloadFrom gives the project, with its what-ifs but not its edits, as another cache's files have it.
func (p *Loaded) ReloadFrom(cache *Cache) (*Loaded, error) {
	other := *p
	other.Cache, other.Files, other.edits = cache, cache.Store.Reader(p.Options.Dir, p.Options.Home), nil
	return other.loadAgain()
}

// loadAgain loads a clone from its files, which may now lead to other modules.
func (p *Loaded) loadAgain() (*Loaded, error) {
	if p.IsGuest() && !p.Options.ShowSensitive {
		// Other modules could unmark a secret, so a guest's own reading must hold none.
		p.secretRanges = p.hostSecrets().Overlaps
	}
	return load(*p)
}
