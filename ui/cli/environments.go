package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/fspath"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

// A repository is a folder that environments are looked for from, with the typed options.
type repository struct {
	folder  folder
	cache   *engine.Cache
	options engine.Options
}

func (c *call) openRepository(dir string) (repository, error) {
	place, err := c.findFolder(dir)
	if err != nil {
		return repository{}, err
	}
	if c.cache == nil {
		c.cache = engine.NewCache(place.volume())
	}
	return repository{place, c.cache, c.loadOptions(place)}, nil
}

// below lists the environments at or below the folder. It gives what it can along with the mistakes of a tfpeel.hcl.
func (r repository) below(ctx context.Context) ([]model.Environment, error) {
	all, mistakes := r.cache.Environments(r.options.Dir)
	if len(all) == 0 && mistakes == nil {
		return nil, fmt.Errorf("there is no root module in or below %s", r.folder.path)
	}
	all, err := r.cache.WithWorkspaces(ctx, all, r.options)
	return all, errors.Join(mistakes, err)
}

// choices lists the folder's own environments and their alternatives, or if it is no root those below it.
func (r repository) choices(ctx context.Context) ([]model.Environment, error) {
	family, err := r.cache.Siblings(r.options.Dir)
	if err != nil {
		return nil, err
	}
	if len(family) == 0 {
		return r.below(ctx)
	}
	return r.cache.WithWorkspaces(ctx, family, r.options)
}

// named keeps the environments that have a name.
func named(all []model.Environment, name string) ([]model.Environment, error) {
	var names []string
	var kept []model.Environment
	for _, e := range all {
		if names = append(names, e.Label); e.Name == name || e.Label == name {
			kept = append(kept, e)
		}
	}
	if slices.Sort(names); len(kept) == 0 {
		return nil, fmt.Errorf("there is no environment %q here, only %s\n'tfpeel envs' shows their files", name, report.Some(slices.Compact(names), 30))
	}
	return kept, nil
}

// checkEnvironmentName fails if --env names none at or below a folder, before the explorer or the server starts.
func (c *call) checkEnvironmentName(ctx context.Context, dir string) error {
	if c.environment == "" {
		return nil
	}
	r, err := c.openRepository(dir)
	if err != nil {
		return err
	}
	family, err := r.choices(ctx)
	below, _ := r.cache.Environments(r.options.Dir) // choices gave its mistakes
	if err == nil {
		_, err = named(append(family, below...), c.environment)
	}
	return err
}

// choose gives the one environment of a name.
func (r repository) choose(ctx context.Context, name string) (model.Environment, error) {
	all, err := r.choices(ctx)
	if err != nil {
		return model.Environment{}, err
	}
	if all, err = named(all, name); err != nil {
		return model.Environment{}, err
	}
	at := slices.IndexFunc(all, func(e model.Environment) bool { return e.Root == r.options.Dir })
	if at < 0 && len(all) > 1 {
		return model.Environment{}, r.severalRoots(fmt.Sprintf("have an environment %q", name), all)
	}
	return all[max(at, 0)], nil
}

func (r repository) folderOf(e model.Environment) folder {
	if e.Root == r.options.Dir {
		return r.folder
	}
	return folder{path: filepath.Join(r.folder.volumeRoot(), filepath.FromSlash(e.Root)), fallback: r.folder.path}
}

func (r repository) severalRoots(what string, all []model.Environment) error {
	var roots []string
	for _, e := range all {
		roots = append(roots, fspath.Relative(r.options.Dir, e.Root))
	}
	roots = slices.Compact(roots)
	return fmt.Errorf("%d roots %s: %s\nChoose one with -chdir=DIR", len(roots), what, report.Some(roots, 10))
}

func envsCommand(c *call) command {
	var write bool
	return command{
		name: "envs", summary: "List the root modules and their environments, with the files of each",
		examples:  []string{"envs", "envs infra --write"},
		hostFlags: []flag{switchFlag("write", "save them as a tfpeel.hcl to edit; never overwrites one", &write)},
		run: func(ctx context.Context, args []string) error {
			r, all, mistakes, err := c.environmentsBelow(ctx, args)
			if err != nil {
				return err
			}
			if write && mistakes == nil {
				if err := c.writeEnvironments(r, all); err != nil {
					return err
				}
			}
			out := report.New(c.stdout, c.printOptions())
			return errors.Join(mistakes, out.Environments(r.options.Dir, all), out.Flush())
		},
	}
}

// environmentsBelow lists those at or below the DIR argument, or only those that --env names.
// The mistakes of a tfpeel.hcl are for after the answer.
func (c *call) environmentsBelow(ctx context.Context, args []string) (r repository, all []model.Environment, mistakes, err error) {
	dir, err := atMostOne(args)
	if err != nil {
		return r, nil, nil, err
	}
	if r, err = c.openRepository(dir); err != nil {
		return r, nil, nil, err
	}
	if all, mistakes = r.below(ctx); len(all) == 0 {
		return r, nil, nil, mistakes
	}
	if c.environment != "" {
		if all, err = named(all, c.environment); err != nil {
			return r, nil, nil, errors.Join(mistakes, err)
		}
	}
	return r, all, mistakes, nil
}

func (c *call) writeEnvironments(r repository, all []model.Environment) error {
	found := slices.DeleteFunc(slices.Clone(all), func(e model.Environment) bool { return e.File != "" })
	if len(found) == 0 {
		return fmt.Errorf("%s exists already and declares these, so nothing was written", fspath.Relative(r.options.Dir, all[0].File))
	}
	err := r.folder.createWithMode(engine.EnvironmentsFile, engine.FormatEnvironments(r.options.Dir, found), 0o644)
	if errors.Is(err, fs.ErrExist) {
		return errors.New(engine.EnvironmentsFile + " exists already, so nothing was written")
	}
	if err == nil {
		fmt.Fprintf(c.stderr, "Wrote %s to %s.\n", draw.Count(len(found), "environment"), engine.EnvironmentsFile)
	}
	return err
}

// progress gives what draws a bar on a terminal, and wipes it at the end. It is nil elsewhere.
func (c *call) progress(total int) func(done int) {
	if terminal(c.stderr) == nil {
		return nil
	}
	const width = 30
	return func(done int) {
		if done == total {
			fmt.Fprint(c.stderr, "\r\x1b[K")
			return
		}
		filled := width * done / total
		bar := strings.Repeat(draw.SignSizeBar, filled) + strings.Repeat(draw.SignSeparator, width-filled)
		fmt.Fprintf(c.stderr, "\r%s %d of %d environments", bar, done, total)
	}
}
