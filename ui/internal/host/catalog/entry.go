// Package catalog finds the modules that the explorer can offer, and says how
// each is opened.
package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

// Entry offers the module that options describe, with a tour if t is not
// nil. The tour's layers go under the options' own.
func Entry(name string, fsys fs.FS, options engine.Options, t *tour.Tour) host.Entry {
	load := func(options engine.Options) (*engine.Project, error) {
		return engine.Open(fsys, options).Load(engine.AsTyped)
	}
	if t == nil {
		return host.Entry{Name: name, Open: func() (*engine.Project, error) { return load(options) }}
	}
	openStep := func(step tour.Step) (*engine.Project, error) { return load(forStep(options, step)) }
	entry := host.Entry{
		Name: name, Description: t.Summary, Tour: t, OpenStep: openStep,
		Open: func() (*engine.Project, error) { return openStep(tour.Step{Dir: ".", VarFiles: t.VarFiles}) },
	}
	if slices.ContainsFunc(t.AllInputs(), func(step tour.Step) bool { return step.Environment != "" }) {
		// A step says so if a mistake in tfpeel.hcl has cost it its environment.
		repository := engine.Open(fsys, options)
		for _, root := range Entries(repository, repository.OwnFamily(), name, host.Access{}) {
			entry.Environments = root.Environments
		}
	}
	return entry
}

// WithTour offers the module in options.Dir, under that name, with the tour file that is in it.
func WithTour(fsys fs.FS, options engine.Options) (host.Entry, error) {
	file := path.Join(options.Dir, tour.FileName)
	t, err := ReadTour(fsys, file, file)
	entry := Entry(options.Dir, fsys, options, t)
	entry.Host.FS = fsys
	return entry, err
}

func forStep(typed engine.Options, step tour.Step) engine.Options {
	options := typed
	options.Dir, options.Inputs = path.Join(typed.Dir, step.Dir), nil
	if options.Dir != typed.Dir {
		// What was typed is about the module itself, not another root below it.
		typed.Inputs, options.State, options.Assume, options.AssumeFiles = nil, "", nil, nil
	}
	for _, name := range step.VarFiles {
		options.Inputs = append(options.Inputs, engine.Input{VarFile: name})
	}
	options.Inputs = append(options.Inputs, typed.Inputs...)
	if step.State != "" {
		options.State = step.State
	}
	return options
}

// ReadTour reads a tour file. Messages call it by shownName.
func ReadTour(fsys fs.FS, name, shownName string) (*tour.Tour, error) {
	info, err := fs.Stat(fsys, name)
	if err == nil && (!info.Mode().IsRegular() || info.Size() > 1<<20) {
		return nil, fmt.Errorf("the tour %s is not a plain file of at most 1 MiB", shownName)
	}
	text, err := fs.ReadFile(fsys, name)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err // Its path is not the one that was typed.
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the tour %s: %w", shownName, err)
	}
	t, diagnostics := tour.Parse(text, shownName)
	if diagnostics.HasErrors() {
		return nil, errors.Join(diagnostics.Errs()...)
	}
	return t, nil
}
