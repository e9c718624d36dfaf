package drive

import (
	"io/fs"
	"path"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/sample"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

func load(fsys fs.FS, dir, state string, varFiles []string) (*engine.Project, error) {
	options := engine.Options{Dir: dir, State: state}
	for _, name := range varFiles {
		options.Inputs = append(options.Inputs, engine.Input{VarFile: name})
	}
	return engine.Load(fsys, options)
}

// Entry offers a module with some layers.
func Entry(fsys fs.FS, dir string, varFiles ...string) app.Entry {
	return app.Entry{
		Name: dir, Host: app.Host{FS: fsys},
		Open: func() (*engine.Project, error) { return load(fsys, dir, "", varFiles) },
	}
}

// Tour offers the module in a folder, with the tour that is beside it.
func Tour(t testing.TB, fsys fs.FS, dir string) app.Entry {
	t.Helper()
	text, err := fs.ReadFile(fsys, path.Join(dir, tour.FileName))
	if err != nil {
		t.Fatal(err)
	}
	parsed, problems := tour.Parse(text, tour.FileName)
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	entry := Entry(fsys, dir, parsed.VarFiles...)
	entry.Tour, entry.Description = parsed, parsed.Summary
	entry.OpenStep = func(step tour.Step) (*engine.Project, error) {
		return load(fsys, path.Join(dir, step.Dir), step.State, step.VarFiles)
	}
	return entry
}

// SampleEntry offers a sample with its tour's layers, but without the tour.
func SampleEntry(t testing.TB, name string) app.Entry {
	t.Helper()
	entry := Tour(t, sample.FS(), name)
	entry.Tour = nil
	return entry
}

// Sample starts an explorer on a SampleEntry.
func Sample(t testing.TB, name string) *Driver {
	t.Helper()
	return Start(t, app.Config{Entries: []app.Entry{SampleEntry(t, name)}})
}
