package repo

import (
	"context"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/engine/internal/load/terragrunt"
	"github.com/tfpeel/tfpeel/engine/internal/project"
	"github.com/tfpeel/tfpeel/model"
)

// Unit implements project.Linker. Terragrunt reads a dependency in the reader's own run, so it is the environment of the same name.
func (l *linker) Unit(ctx context.Context, reader *project.Loaded, dir string, wantsOutputs bool) (*link.Root, error) {
	return inTurn(ctx, l, func(ctx context.Context) (*link.Root, error) {
		if dir == "" || !l.top.cache.HoldsUnit(dir) {
			return &link.Root{Reason: "its config_path is not known to lead to a unit", IsElsewhere: dir != ""}, nil
		}
		byRoot, err := l.environments(ctx)
		if err != nil {
			return nil, err
		}
		all := byRoot[dir]
		switch at := slices.IndexFunc(all, func(e model.Environment) bool { return e.Name == reader.Name() }); {
		case at >= 0:
			return l.root(ctx, reader, all[at], wantsOutputs)
		case len(all) == 1 && all[0].Name == model.DefaultEnvironment:
			return l.root(ctx, reader, all[0], wantsOutputs)
		case len(all) == 0 || reader.Name() == model.DefaultEnvironment && reader.Environment.Deployment == nil:
			return l.root(ctx, reader, model.Environment{Root: dir, Name: model.DefaultEnvironment, IsUnit: true}, wantsOutputs)
		}
		return &link.Root{Reason: "the unit that it names has no environment " + reader.Name()}, nil
	})
}

// Cycle implements project.Linker.
func (l *linker) Cycle(ctx context.Context, reader *project.Loaded) ([]string, error) {
	return inTurn(ctx, l, func(ctx context.Context) ([]string, error) {
		way, isOnWay := []string{reader.Options.Dir}, map[string]bool{reader.Options.Dir: true}
		var closes func(dirs []string) bool
		closes = func(dirs []string) bool {
			for _, dir := range dirs {
				if ctx.Err() != nil || l.hasNoCycle[dir] && !isOnWay[dir] || !l.top.typed.Served.Has(dir, "") {
					continue
				}
				if way = append(way, dir); isOnWay[dir] {
					return true
				}
				if isOnWay[dir] = true; closes(l.dependenciesOf(dir)) {
					return true
				}
				way, isOnWay[dir], l.hasNoCycle[dir] = way[:len(way)-1], false, ctx.Err() == nil
			}
			return false
		}
		if !closes(foldersOf(reader.Unit)) {
			way = nil
		}
		return way, ctx.Err()
	})
}

// dependenciesOf reads no module. A unit that does not open has none, and says why when it is evaluated.
func (l *linker) dependenciesOf(dir string) []string {
	if dirs, ok := l.dependencies[dir]; ok {
		return dirs
	}
	env := map[string]string{}
	for _, pair := range l.top.typed.Env {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	unit, err := terragrunt.Open(terragrunt.Options{Files: l.top.cache.Store.Reader(dir, l.top.typed.Home), Env: env, Features: l.top.typed.Features})
	if err == nil {
		err = unit.FindDependencies()
	}
	if bug.Is(err) {
		panic(err) // inTurn catches it
	}
	if l.dependencies[dir] = nil; err == nil {
		l.dependencies[dir] = foldersOf(unit)
	}
	return l.dependencies[dir]
}

func foldersOf(unit *terragrunt.Unit) (dirs []string) {
	for _, dependency := range unit.Dependencies {
		if dependency.Dir != "" {
			dirs = append(dirs, dependency.Dir)
		}
	}
	return dirs
}
