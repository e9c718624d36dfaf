package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync/atomic"

	urfave "github.com/urfave/cli/v3"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/host/catalog"
	"github.com/tfpeel/tfpeel/ui/internal/report"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

func (c *call) tourFlag() urfave.Flag {
	return &urfave.StringFlag{Name: "tour", Usage: "take the guided tour in `FILE`", Destination: &c.tour, Local: true}
}

// explore is tfpeel with no command.
func (c *call) explore(ctx context.Context, cmd *urfave.Command) error {
	args := cmd.Args().Slice()
	if len(args) > 0 {
		if _, err := c.findFolder(args[0]); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%q is neither a folder nor a command\nSee 'tfpeel --help'", args[0])
		}
	}
	dir, err := atMostOne(args)
	if err != nil {
		return err
	}
	place, entry, err := c.moduleEntry(dir)
	if err != nil {
		return err
	}
	project, err := entry.Open()
	switch {
	case errors.Is(err, engine.ErrNoModule) && c.interactive():
		return c.pickBelow(ctx, place)
	case err != nil:
		return place.explain(err)
	case !c.interactive():
		return c.showProject(ctx, project)
	case entry.Tour == nil && !project.HasSyntaxErrors() && catalog.DeclaresNothing(place.volume(), inVolume(place.path)):
		return c.pickBelow(ctx, place)
	}
	if _, err := c.lastLayer(project); err != nil {
		return err
	}
	config := app.Config{Entries: []app.Entry{openedOnce(entry, project)}, Layer: c.layer}
	if entry.Tour == nil {
		c.offerExamples(ctx, &config, place, project)
	}
	return c.runExplorer(ctx, config)
}

// moduleEntry offers the module in a folder, with the tour that was asked for.
// A tour stands beside its module, so it can name the folder.
func (c *call) moduleEntry(dir string) (folder, app.Entry, error) {
	if dir == "" && c.chdir == "" && c.tour != "" {
		dir = filepath.Dir(c.tour)
	}
	place, err := c.findFolder(dir)
	if err != nil {
		return folder{}, app.Entry{}, err
	}
	var guide *tour.Tour
	if c.tour != "" {
		if guide, err = catalog.ReadTour(place.volume(), inVolume(filepath.Clean(place.locate(c.tour))), c.tour); err != nil {
			return folder{}, app.Entry{}, err
		}
	}
	return place, c.entry(filepath.Base(place.path), place, guide), nil
}

func (c *call) entry(name string, place folder, guide *tour.Tour) app.Entry {
	options := place.options(c.options)
	if c.serving {
		options.Env, options.Home = nil, ""
	}
	entry := catalog.Entry(name, place.volume(), options, guide)
	entry.Host = app.Host{
		FS: place.volume(),
		OSPath: func(name string) string {
			return filepath.Join(filepath.VolumeName(place.path)+string(filepath.Separator), filepath.FromSlash(name))
		},
		Editor:          cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR")),
		SaveAssumptions: place.create,
	}
	return entry
}

// openedOnce saves loading a project a second time. Later opens see the files
// as they are by then.
func openedOnce(entry app.Entry, project *engine.Project) app.Entry {
	var loaded atomic.Pointer[engine.Project]
	loaded.Store(project)
	open := entry.Open
	entry.Open = func() (*engine.Project, error) {
		if project := loaded.Swap(nil); project != nil {
			return project, nil
		}
		return open()
	}
	return entry
}

// rootsBelow offers the root modules in one of a folder's subfolders.
func (c *call) rootsBelow(place folder, sub string) []app.Entry {
	var entries []app.Entry
	for _, root := range catalog.Roots(place.volume(), path.Join(inVolume(place.path), sub)) {
		name := path.Join(sub, root)
		below := folder{path: filepath.Join(place.path, filepath.FromSlash(name)), shell: cmp.Or(place.shell, place.path)}
		entries = append(entries, c.entry(name, below, nil))
	}
	return entries
}

func (c *call) pickBelow(ctx context.Context, place folder) error {
	config := app.Config{Entries: c.rootsBelow(place, "."), Layer: c.layer}
	config.Title = "There is no module in this folder. Pick one below it, or a sample."
	if len(config.Entries) == 0 {
		config.Title = "There is no module in or below this folder. Try a sample."
	}
	samples, err := catalog.Samples(engine.Options{ShowSensitive: c.options.ShowSensitive})
	if err != nil {
		return err
	}
	for _, entry := range samples {
		entry.Name = "sample: " + entry.Name
		config.Entries = append(config.Entries, entry)
	}
	return c.runExplorer(ctx, config)
}

// offerExamples turns a library module that lacks inputs into a choice between
// it and its examples.
func (c *call) offerExamples(ctx context.Context, config *app.Config, place folder, project *engine.Project) {
	examples := c.rootsBelow(place, "examples")
	if len(examples) == 0 {
		return
	}
	snapshot, err := project.At(ctx, len(project.Layers())-1)
	if err != nil {
		return
	}
	missing := 0
	for _, block := range snapshot.Root.Blocks {
		if block.Missing {
			missing++
		}
	}
	if missing > 0 {
		config.Entries[0].Description = "The module itself, with " + report.Count(missing, "required variable") + " unset."
		config.Entries = slices.Concat(examples, config.Entries)
		config.Title = "This module needs inputs, and its examples supply them."
	}
}
