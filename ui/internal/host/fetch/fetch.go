// Package fetch fills the module cache, by running the user's own terraform get or tofu get.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/tfpeel/tfpeel/engine"
)

// A Fetcher tries each package once, however many projects need it.
type Fetcher struct {
	// Upgrade fetches again the packages whose ref or version may have moved.
	Upgrade bool
	// Started and Ended, if set, are told of each package. One that the cache holds already only ends.
	Started func(engine.Download)
	Ended   func(Outcome)

	seen map[string]bool
}

// Outcome is what became of one package.
type Outcome struct {
	engine.Download
	// New is set if it was fetched just now. Chosen is then the version that a registry gave.
	New    bool
	Chosen string
	Err    error
}

// Missing fetches all that a project lacks, and gives the failures.
func Missing(ctx context.Context, project *engine.Project) error {
	var failures []error
	fetcher := Fetcher{Ended: func(outcome Outcome) {
		if outcome.Err != nil {
			failures = append(failures, fmt.Errorf("cannot fetch %s: %w", outcome.Download, outcome.Err))
		}
	}}
	project, err := project.Reload()
	if err == nil {
		err = fetcher.Project(ctx, project)
	}
	return errors.Join(append(failures, err)...)
}

// Project fetches what a project lacks, and then what those modules call. A package that fails stops no other.
func (f *Fetcher) Project(ctx context.Context, project *engine.Project) error {
	if f.seen == nil {
		f.seen = map[string]bool{}
	}
	for {
		changed := false
		for _, download := range project.Downloads() {
			if f.seen[download.Entry] {
				continue
			}
			if len(f.seen) == 0 {
				sweep(filepath.Dir(filepath.FromSlash(download.Entry)))
			}
			f.seen[download.Entry] = true
			outcome := f.fetch(ctx, download)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if errors.Is(outcome.Err, errNoProgram) {
				return outcome.Err
			}
			if f.Ended != nil {
				f.Ended(outcome)
			}
			changed = changed || outcome.New
		}
		if !changed {
			return nil
		}
		var err error
		if project, err = project.Reload(); err != nil {
			return err
		}
	}
}

func (f *Fetcher) fetch(ctx context.Context, download engine.Download) Outcome {
	if !download.Fetched.IsZero() && (!f.Upgrade || !download.MayMove) {
		return Outcome{Download: download}
	}
	if f.Started != nil {
		f.Started(download)
	}
	chosen, err := install(ctx, download)
	return Outcome{Download: download, New: err == nil, Chosen: chosen, Err: err}
}
