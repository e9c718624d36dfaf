package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/host/fetch"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

func getCommand(c *call) command {
	var all, upgrade bool
	return command{
		name: "get", summary: "Fetch remote modules into the cache, with your own terraform or tofu",
		examples: []string{"get", "get --all", "get --upgrade infra"},
		hostFlags: []flag{
			switchFlag("all", "fetch for every environment in and below the folder", &all),
			switchFlag("upgrade", "fetch branches and ranges of versions again", &upgrade),
		},
		run: func(ctx context.Context, args []string) error {
			// An interrupt must leave time to remove what is half fetched.
			ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			return c.get(ctx, args, all, upgrade)
		},
	}
}

func (c *call) get(ctx context.Context, args []string, all, upgrade bool) error {
	out := report.New(c.stdout, c.printOptions())
	var rows []report.Fetched
	var failed error
	progress := ""
	fetcher := fetch.Fetcher{
		Upgrade: upgrade,
		Started: func(d engine.Download) { fmt.Fprintln(c.stderr, model.Printable(progress+"fetching "+d.String())) },
		Ended: func(o fetch.Outcome) {
			rows = append(rows, out.Got(o.Download, o.New, o.Chosen, o.Err))
			if o.Err != nil {
				failed = errReported
			}
		},
	}
	loaders, err := c.loadersForGet(ctx, args, all)
	if err != nil {
		return err
	}
	for i, load := range loaders {
		if all {
			progress = fmt.Sprintf("[%d/%d] ", i+1, len(loaders))
		}
		switch project, err := load(); {
		case err == nil:
			if err := fetcher.Project(ctx, project); err != nil {
				return err
			}
		case !all || errors.As(err, new(*engine.InternalError)):
			return err
		default:
			fmt.Fprintln(c.stderr, model.Printable(progress+err.Error()))
			failed = errReported
		}
	}
	return cmp.Or(out.GotAll(rows), out.Flush(), failed)
}

// loadersForGet gives a way to load each project in its turn, since it must see what was fetched for those before it.
func (c *call) loadersForGet(ctx context.Context, args []string, all bool) (loaders []func() (*engine.Project, error), _ error) {
	if !all {
		dir, err := atMostOne(args)
		return append(loaders, func() (*engine.Project, error) {
			_, project, err := c.load(ctx, dir, c.environment)
			return project, err
		}), err
	}
	r, environments, mistakes, err := c.environmentsBelow(ctx, args)
	for _, e := range environments {
		loaders = append(loaders, func() (*engine.Project, error) {
			return r.Reread().Load(e)
		})
	}
	if mistakes != nil {
		loaders = append(loaders, func() (*engine.Project, error) { return nil, mistakes })
	}
	return loaders, err
}
