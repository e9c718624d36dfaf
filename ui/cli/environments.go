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

// A repository is the engine's, with the folder on the disk that the user named.
type repository struct {
	*engine.Repository
	folder folder
}

func (c *call) openRepository(dir string) (repository, error) {
	place, err := c.findFolder(dir)
	if err != nil {
		return repository{}, err
	}
	return c.repositoryIn(place), nil
}

func (c *call) repositoryIn(place folder) repository {
	return repository{engine.Open(place.volume(), c.loadOptions(place)), place}
}

func (r repository) folderOf(e model.Environment) folder {
	if e.Root == "" || e.Root == r.Dir() {
		return r.folder
	}
	return folder{path: filepath.Join(r.folder.volumeRoot(), filepath.FromSlash(e.Root)), fallback: r.folder.path}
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
			links := make([][]model.RootLink, len(all))
			if c.json { // finding them means evaluating
				if links, err = r.Links(ctx, all); err != nil {
					return err
				}
			}
			out := report.New(c.stdout, c.printOptions())
			return errors.Join(mistakes, out.Environments(r.Dir(), all, links), out.Flush())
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
	if all, mistakes = r.Environments(ctx, c.environment); len(all) == 0 {
		return r, nil, nil, mistakes
	}
	return r, all, mistakes, nil
}

func (c *call) writeEnvironments(r repository, all []model.Environment) error {
	found := slices.DeleteFunc(slices.Clone(all), model.Environment.IsDeclared)
	if len(found) == 0 {
		return fmt.Errorf("%s exists already and declares these, so nothing was written", fspath.Relative(r.Dir(), all[0].File))
	}
	err := r.folder.createWithMode(engine.EnvironmentsFile, r.Format(found), 0o644)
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
