package fetch

import (
	"context"
	"errors"
	"fmt"

	"github.com/tfpeel/tfpeel/engine"
)

// Everything fetches what a project lacks, and what any environment of its repository does, and gives the failures.
func Everything(ctx context.Context, project *engine.Project) error {
	var failures []error
	fetcher := Fetcher{Ended: func(outcome Outcome) {
		if outcome.Err != nil {
			failures = append(failures, fmt.Errorf("cannot fetch %s: %w", outcome.Download, outcome.Err))
		}
	}}
	repository, err := project.Repository()
	if err != nil {
		return err
	}
	whole := repository.Whole()
	environments, mistakes := whole.Environments(ctx, "")
	loaders := []func() (*engine.Project, error){project.Reload}
	for _, e := range environments {
		loaders = append(loaders, func() (*engine.Project, error) { return whole.Reread().Load(e) })
	}
	for _, load := range loaders {
		if project, err := load(); err != nil {
			failures = append(failures, err)
		} else if err := fetcher.Project(ctx, project); err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
	}
	return errors.Join(append(failures, mistakes)...)
}
