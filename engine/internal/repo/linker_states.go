package repo

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/load/backend"
	"github.com/tfpeel/tfpeel/engine/internal/load/discover"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/engine/internal/project"
	"github.com/tfpeel/tfpeel/model"
)

// writer is an environment and the state that it writes.
type writer struct {
	model.Environment
	state backend.State
}

// writers holds those whose state is known by the name of the state, and the others.
type writers struct {
	byName  map[string][]writer
	unknown []writer
	// searched holds the folders that findLocalWriters has looked in.
	searched map[string]bool
}

// Writer implements project.Linker. It links only to the one environment whose state has the same address.
func (l *linker) Writer(ctx context.Context, reader *project.Loaded, state backend.State, wantsOutputs bool) (*link.Root, error) {
	if !state.IsKnown() {
		return &link.Root{Reason: "read while planning, from a state whose address is unknown"}, nil
	}
	return inTurn(ctx, l, func(ctx context.Context) (*link.Root, error) {
		if err := cmp.Or(l.findWriters(ctx), l.findLocalWriters(ctx, state)); err != nil {
			return nil, err
		}
		mayWrite := func(w writer) bool { return w.state.MayBe(state) }
		found := slices.DeleteFunc(slices.Clone(l.writers.byName[state.Name]), func(w writer) bool { return !mayWrite(w) })
		// A secret may have another value in each environment, so it is the same store only in the reader's own.
		isOther := func(w writer) bool { return w.Name != reader.Name() }
		if state.IsInSecretStore() && len(found) > 1 {
			found = slices.DeleteFunc(found, isOther)
		}
		isOwn := func(w writer) bool {
			return w.Root == reader.Options.Dir && (w.Name == reader.Name() || reader.Environment.Name == "")
		}
		switch {
		case len(found) == 0:
			mayBeInSecretStore := func(w writer) bool { return w.state.IsInSecretStore() || state.IsInSecretStore() }
			mayBeHere := slices.ContainsFunc(l.writers.unknown, mayWrite) || slices.ContainsFunc(l.writers.byName[state.Name], mayBeInSecretStore)
			return &link.Root{Reason: "read while planning, from a state that no root here is seen to write", IsElsewhere: !mayBeHere}, nil
		case slices.ContainsFunc(found, isOwn):
			return &link.Root{Reason: "read while planning, from this root's own state", IsElsewhere: true}, nil
		case len(found) == 1:
			return l.root(ctx, reader, found[0].Environment, wantsOutputs)
		}
		var names []string
		for _, w := range found {
			if l.top.typed.Served.Has(w.Root, w.Name) {
				names = append(names, l.nameOf(w.Environment).String())
			}
		}
		return &link.Root{Reason: strings.TrimSuffix("read while planning, from a state that more than one environment writes: "+model.Some(names, 3), ": ")}, nil
	})
}

func (l *linker) findWriters(ctx context.Context) error {
	if l.writers != nil {
		return nil
	}
	all, err := l.listed(ctx)
	if err != nil {
		return err
	}
	found := &writers{byName: map[string][]writer{}, searched: map[string]bool{}}
	if err = l.addWriters(ctx, found, all); err == nil {
		l.writers = found
	}
	return err
}

// findLocalWriters looks in the folder of a local state. With no backend or provider block, a search from above passes it over.
func (l *linker) findLocalWriters(ctx context.Context, state backend.State) error {
	dir, _, _ := strings.Cut(path.Dir(state.Name), "/terraform.tfstate.d/")
	dir = cmp.Or(strings.TrimPrefix(dir, "/"), ".")
	if state.Type != "local" || l.writers == nil || l.byRoot[dir] != nil || l.writers.searched[dir] || discover.OutlineOf(l.top.cache.Store.FS, dir) == nil {
		return nil
	}
	all, err := l.unlinked().in(dir).below(ctx)
	if err = cmp.Or(ctx.Err(), onlyBug(err)); err == nil {
		err = l.addWriters(ctx, l.writers, slices.DeleteFunc(all, func(e model.Environment) bool { return e.Root != dir }))
	}
	l.writers.searched[dir] = err == nil
	return err
}

func (l *linker) addWriters(ctx context.Context, into *writers, all []model.Environment) error {
	all = slices.DeleteFunc(all, func(e model.Environment) bool { return e.IsNeverDeployed })
	states, failures := make([]backend.State, len(all)), make([]error, len(all))
	err := l.unlinked().inParallel(ctx, all, func(batch *Repository, i int) { states[i], failures[i] = batch.stateOf(ctx, all[i]) })
	if err = cmp.Or(err, cmp.Or(failures...)); err != nil {
		return err
	}
	for i, state := range states {
		if state.IsKnown() {
			into.byName[state.Name] = append(into.byName[state.Name], writer{all[i], state})
		} else {
			into.unknown = append(into.unknown, writer{all[i], state})
		}
	}
	return nil
}

// stateOf gives the state that an environment writes. It loads no module that it can do without, and fails only for a bug.
func (r *Repository) stateOf(ctx context.Context, e model.Environment) (_ backend.State, err error) {
	defer bug.Catch(&err)
	folder, deployment := r.cache.Store.Reader(e.Root, r.typed.Home), deploymentOf(e)
	config := backend.Config{Type: backend.Unknown, Settings: map[string]string{}}
	if e.IsUnit {
		set, err := r.Load(e)
		if err != nil {
			return config.State("", ""), onlyBug(err)
		}
		folder = set.Project().Inputs.Library.Files
		if config, err = unitBackend(set.Project()); err != nil {
			return config.State("", ""), onlyBug(err)
		}
	} else {
		config = backend.Read(folder, sync.OnceValue(func() *hcl.EvalContext { return r.namedValues(ctx, e) }))
	}
	config.Complete(folder, e)
	if config.Type == "local" && deployment.Organization != "" { // a workspace that runs a root keeps its state, with or without a cloud block
		config.Type = "cloud"
	}
	config.Settings["organization"] = cmp.Or(config.Settings["organization"], deployment.Organization)
	workspace := e.Workspace
	if workspace == "" && deployment.Workspace != nil {
		workspace = model.UnknownWorkspace
	}
	return config.State(workspace, folder.Abs(".")), nil
}

func onlyBug(err error) error {
	if bug.Is(err) {
		return err
	}
	return nil
}

// unitBackend gives a unit's remote_state, or else the backend in its module or in a file that it generates.
func unitBackend(p *project.Loaded) (backend.Config, error) {
	config := backend.Read(p.Inputs.Library.Files, nil)
	settings, err := p.Unit.Settings()
	own := backend.Config{Settings: map[string]string{}}
	for name, e := range settings {
		value, _ := e.Value(nil) // it is a constant
		if setting, ok := strings.CutPrefix(name, "remote_state.config"); ok {
			config.Set(strings.TrimPrefix(setting, "."), value)
		} else if name == "remote_state.backend" || name == "remote_state" {
			own.Set("type", value)
		}
	}
	if p.Unit.LacksModule() {
		config.Type = backend.Unknown
	}
	config.Type = cmp.Or(own.Settings["type"], config.Type)
	return config, err
}

// namedValues gives a root's variables and locals, for a backend in OpenTofu's dialect.
func (r *Repository) namedValues(ctx context.Context, e model.Environment) *hcl.EvalContext {
	s, err := r.evaluate(ctx, e)
	if bug.Is(err) {
		panic(err) // stateOf catches it
	}
	if err != nil {
		return nil
	}
	values := map[model.BlockKind]map[string]cty.Value{model.BlockVariable: {}, model.BlockLocal: {}}
	for i := range s.Result().Root.Cells {
		if cell := &s.Result().Root.Cells[i]; values[cell.Kind] != nil {
			values[cell.Kind][cell.Name] = cell.Value
		}
	}
	return &hcl.EvalContext{Variables: map[string]cty.Value{"var": cty.ObjectVal(values[model.BlockVariable]), "local": cty.ObjectVal(values[model.BlockLocal])}}
}
