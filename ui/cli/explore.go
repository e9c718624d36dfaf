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
	"strings"
	"sync/atomic"

	urfave "github.com/urfave/cli/v3"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/host/catalog"
	"github.com/tfpeel/tfpeel/ui/internal/host/fetch"
	"github.com/tfpeel/tfpeel/ui/internal/host/recent"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/fspath"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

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
	place, entry, err := c.openFolder(ctx, dir)
	if err != nil {
		return err
	}
	if c.base != "" && (!c.interactive() || c.options.Plan != "") {
		return errors.New("--base needs a terminal, and does not go with --plan\n'tfpeel review --base REV' prints the changes")
	}
	if c.base != "" {
		if c.revision, err = c.findBase(ctx, place); err != nil {
			return err
		}
	}
	c.repository = c.repositoryIn(place)
	config := app.Config{Find: c.findTourAgain(place, entry)}
	if entry.Tour == nil && c.interactive() {
		if err := c.repository.CheckName(ctx, c.environment); err != nil {
			return err
		}
		offered := c.offerEnvironments(c.repository)
		if len(offered.Entries) > 0 {
			return c.runExplorer(ctx, offered)
		}
		config.Find = offered.Find // Environments may be declared later.
	}
	open := entry.Open
	if entry.Tour == nil {
		open = func() (*engine.Project, error) {
			_, project, err := c.load(ctx, dir, c.environment)
			return project, err
		}
	}
	project, err := open()
	config.Entries = []host.Entry{preloaded(entry, project)}
	switch {
	case errors.Is(err, engine.ErrNoModule) && c.interactive():
		return c.pickBelow(ctx, place)
	case err != nil:
		return place.withAdvice(err)
	case !c.interactive() || entry.Tour != nil:
	case !project.HasSyntaxErrors() && c.repository.DeclaresNothing():
		return c.pickBelow(ctx, place)
	default:
		if err := c.offerExamples(ctx, &config, place, project); err != nil {
			return err
		}
	}
	return c.exploreOrShow(ctx, project, config)
}

// exploreOrShow opens the explorer, or prints what the show command does if there is no terminal.
func (c *call) exploreOrShow(ctx context.Context, project *engine.Project, config app.Config) error {
	if !c.interactive() {
		return (&query{call: c, project: project}).print(ctx, showCommand(c))
	}
	if _, err := c.lastLayer(project); err != nil {
		return err
	}
	config.Layer = c.layer
	return c.runExplorer(ctx, config)
}

// openFolder gives the explorer's entry for the module in a folder, with the tour that --tour names.
// If no folder is given, the module is the one beside the tour.
func (c *call) openFolder(ctx context.Context, dir string) (folder, host.Entry, error) {
	if dir == "" && c.chdir == "" && c.tour != "" {
		dir = filepath.Dir(c.tour)
	}
	place, err := c.findFolder(dir)
	if err != nil {
		return folder{}, host.Entry{}, err
	}
	guided, err := c.typedTour(ctx, place)
	if err != nil {
		return folder{}, host.Entry{}, err
	}
	return place, c.entry(filepath.Base(place.path), place, guided), nil
}

func (c *call) entry(name string, place folder, guided *tour.Tour) host.Entry {
	entry := catalog.Entry(name, place.volume(), c.loadOptions(place), guided)
	entry.Host = c.access(place)
	return entry
}

// access is what the user may do on this machine, from the explorer of a module in or below the folder.
func (c *call) access(d folder) host.Access {
	return host.Access{
		FS: d.volume(), OSPath: d.osPath, Write: d.write, Editor: cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR")),
		Fetch: fetch.Missing, FetchAll: fetch.Everything, History: d.history,
		SaveAssumptions: d.create,
		Base:            func(ctx context.Context) (*host.Revision, error) { return c.findBase(ctx, d) },
		Arguments:       func(project *engine.Project) []string { return c.arguments(d, project) },
	}
}

func (c *call) entriesOf(r repository, offer engine.Offer) []host.Entry {
	return catalog.Entries(r.Repository, offer, filepath.Base(r.folder.path), c.access(r.folder))
}

// offerEnvironments describes an explorer of the environments at or below a folder. There may be none to offer.
func (c *call) offerEnvironments(r repository) app.Config {
	offer := r.Offer(c.environment)
	config := app.Config{
		Entries: c.entriesOf(r, offer), Environment: c.environment, Layer: c.layer,
		Recent: recent.For(r.folder.path), Incomplete: offer.Incomplete,
	}
	if !offer.IsTyped {
		var isCompleting atomic.Bool
		isCompleting.Store(offer.Incomplete)
		config.Find = func(ctx context.Context) ([]host.Entry, error) {
			current := r.Repository
			if !isCompleting.Swap(false) {
				current = r.Reread()
			}
			offer, err := current.CompleteOffer(ctx, c.environment)
			return c.entriesOf(r, offer), cmp.Or(err, offer.Mistakes)
		}
	}
	if offer.Mistakes != nil {
		config.Warning = offer.Mistakes.Error()
	}
	return config
}

// preloaded makes an entry's first Open give a project that is loaded already. Later ones read the files again.
func preloaded(entry host.Entry, project *engine.Project) host.Entry {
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
func (c *call) rootsBelow(place folder, sub string) []host.Entry {
	var entries []host.Entry
	top := fspath.InVolume(place.path)
	for _, root := range c.repositoryIn(place).UncalledModules(path.Join(top, sub)) {
		name := path.Clean(strings.TrimPrefix(root+"/", top+"/"))
		below := folder{path: filepath.Join(place.path, filepath.FromSlash(name)), fallback: cmp.Or(place.fallback, place.path)}
		entries = append(entries, c.entry(name, below, nil))
	}
	return entries
}

func (c *call) pickBelow(ctx context.Context, place folder) error {
	config := app.Config{Entries: c.rootsBelow(place, "."), Layer: c.layer}
	if len(config.Entries) > 0 {
		config.Title = "There is no module in this folder. Pick one below it."
		return c.runExplorer(ctx, config)
	}
	config.Title = "There is no module in or below this folder. Try a sample."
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
func (c *call) offerExamples(ctx context.Context, config *app.Config, place folder, project *engine.Project) error {
	examples := c.rootsBelow(place, "examples")
	if len(examples) == 0 {
		return nil
	}
	snapshot, err := project.Last(ctx)
	if err != nil {
		return err
	}
	missing := 0
	for _, block := range snapshot.Root.Blocks {
		if block.Missing {
			missing++
		}
	}
	if missing > 0 {
		config.Entries[0].Description = "The module itself, with " + draw.Count(missing, "required variable") + " unset."
		config.Entries = slices.Concat(examples, config.Entries)
		config.Title = "This module needs inputs, and its examples supply them."
	}
	return nil
}
