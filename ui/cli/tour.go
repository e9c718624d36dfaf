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

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/host/catalog"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/report"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/verify"
)

// readTour reads a tour of the module in a folder, and verifies it. Messages call the file by shownName.
func (c *call) readTour(ctx context.Context, place folder, file, shownName string) (*tour.Tour, error) {
	name := place.inFS(filepath.Clean(file))
	guide, err := catalog.ReadTour(place.volume(), name, shownName)
	if err != nil {
		return nil, err
	}
	guide.File = name
	// These projects are evaluated at once, which those that share Peers may not be.
	alone := *c
	alone.options.Peers = nil
	entry := alone.entry(shownName, place, guide)
	guide.Mistakes, err = verify.Tour(ctx, guide, func(step tour.Step) (*engine.Project, error) {
		project, err := entry.OpenInputs(step)
		if err == nil && c.withoutEnvironment {
			project = project.Guarded() // The solution has to work for a guest.
		}
		return project, err
	})
	return guide, err
}

// loadTour is readTour for a tour that is about to be taken. One with mistakes is refused, unless it is
// in format 1: those opened before tours were verified, so their mistakes are only printed.
func (c *call) loadTour(ctx context.Context, place folder, file, shownName string) (*tour.Tour, error) {
	guide, err := c.readTour(ctx, place, file, shownName)
	if err != nil {
		return nil, err
	}
	for _, mistake := range guide.Mistakes {
		switch text := mistake.In(shownName); {
		case guide.Format > 1:
			err = errors.Join(err, errors.New(text))
		case c.serverLog != nil:
			c.serverLog.Print(text)
		case !c.interactive(): // The explorer shows them itself.
			fmt.Fprintln(c.stderr, text)
		}
	}
	return guide, err
}

// typedTour loads the tour that --tour names, or gives nil if there is none.
func (c *call) typedTour(ctx context.Context, place folder) (*tour.Tour, error) {
	if c.tour == "" {
		return nil, nil
	}
	return c.loadTour(ctx, place, place.locate(c.tour), c.tour)
}

// findTourAgain gives an app.Config.Find that reads an entry's tour again, or nil for an entry with none.
func (c *call) findTourAgain(place folder, entry host.Entry) func(context.Context) ([]host.Entry, error) {
	if entry.Tour == nil {
		return nil
	}
	return func(ctx context.Context) ([]host.Entry, error) {
		guide, err := c.typedTour(ctx, place)
		if err != nil {
			return nil, err
		}
		return []host.Entry{c.entry(entry.Name, place, guide)}, nil
	}
}

// withTourBeside gives each of the entries at and below a folder the tour that is beside its module, if any.
// It leaves out the modules that are there only for a step of such a tour.
func (c *call) withTourBeside(ctx context.Context, top folder, entries []host.Entry) ([]host.Entry, error) {
	var mistakes error
	entries, inSteps := c.withLessons(top, entries), map[string]bool{}
	for n, entry := range entries {
		place := folder{path: filepath.Join(top.path, filepath.FromSlash(entry.Name)), fallback: cmp.Or(top.fallback, top.path)}
		name := entry.Name
		if name == filepath.Base(top.path) && !exists(place.path) {
			place, name = top, "."
		}
		file := filepath.Join(place.path, tour.FileName)
		if _, err := os.Stat(file); entry.Tour != nil || c.environment != "" || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		guide, err := c.loadTour(ctx, place, file, path.Join(place.relativePath(), tour.FileName))
		if mistakes = errors.Join(mistakes, err); err != nil {
			continue
		}
		entries[n] = c.entry(entry.Name, place, guide)
		for _, step := range guide.Steps {
			inSteps[path.Join(name, step.Dir)] = true
		}
	}
	return slices.DeleteFunc(entries, func(entry host.Entry) bool { return entry.Tour == nil && inSteps[entry.Name] }), mistakes
}

// withLessons adds the modules below a folder that have a tour but were not taken for root modules, such as one with only locals.
func (c *call) withLessons(top folder, entries []host.Entry) []host.Entry {
	all := slices.Clone(entries)
	if c.tour != "" || c.environment != "" {
		return all
	}
	for _, below := range c.rootsBelow(top, ".") {
		isOffered := slices.ContainsFunc(entries, func(entry host.Entry) bool { return entry.Name == below.Name })
		if below.Name != "." && !isOffered && exists(filepath.Join(top.path, below.Name, tour.FileName)) {
			all = append(all, below)
		}
	}
	if len(all) > len(entries) {
		slices.SortStableFunc(all, func(a, b host.Entry) int { return cmp.Compare(a.Name, b.Name) })
	}
	return all
}

// checkTour is tfpeel check --tour. The module is the one beside the tour, unless a folder is given.
func (c *call) checkTour(ctx context.Context, args []string, sarif bool) error {
	dir, err := atMostOne(args)
	if err != nil {
		return err
	}
	if dir == "" && c.chdir == "" {
		dir = filepath.Dir(c.tour)
	}
	place, err := c.findFolder(dir)
	if err != nil {
		return err
	}
	guide, err := c.readTour(ctx, place, place.locate(c.tour), c.tour)
	if err != nil {
		return err
	}
	if err := c.printMistakes(ctx, guide, sarif); err != nil || len(guide.Mistakes) == 0 {
		return err
	}
	return errReported
}

func (c *call) printMistakes(ctx context.Context, guide *tour.Tour, sarif bool) error {
	var diagnostics []model.Diagnostic
	for _, mistake := range guide.Mistakes {
		at := model.Place{File: filepath.ToSlash(c.tour)}
		at.Start.Line, at.Start.Column, at.End.Line, at.End.Column = mistake.Line, 1, mistake.Line, 1
		diagnostics = append(diagnostics, model.Diagnostic{Severity: model.Error, Summary: mistake.Text, Place: at, Count: 1})
	}
	switch out := report.New(c.stdout, c.printOptions()); {
	case sarif:
		return errors.Join(out.SARIF(diagnostics, programVersion(), "."), out.Flush())
	case c.json:
		return errors.Join(out.Check(ctx, nil, diagnostics), out.Flush())
	}
	for _, mistake := range guide.Mistakes {
		fmt.Fprintln(c.stdout, mistake.In(c.tour))
	}
	fmt.Fprintf(c.stdout, "The tour has %s and %s.\n", draw.Count(len(guide.Steps), "step"), draw.Count(len(diagnostics), "mistake"))
	return nil
}
