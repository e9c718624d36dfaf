package drive

import (
	"io/fs"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/sample"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/host/catalog"
)

// Entry offers a module with some layers.
func Entry(fsys fs.FS, dir string, varFiles ...string) host.Entry {
	options := engine.Options{Dir: dir}
	for _, name := range varFiles {
		options.Inputs = append(options.Inputs, engine.Input{VarFile: name})
	}
	entry := catalog.Entry(dir, fsys, options, nil)
	entry.Host.FS = fsys
	return entry
}

// Tour offers the module in a folder, with the tour that is beside it.
func Tour(t testing.TB, fsys fs.FS, dir string) host.Entry {
	t.Helper()
	entry, err := catalog.WithTour(fsys, engine.Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	return entry
}

// SampleEntry offers a sample with its tour's layers, but without the tour.
func SampleEntry(t testing.TB, name string) host.Entry {
	t.Helper()
	entry := Tour(t, sample.FS(), name)
	entry.Tour = nil
	return entry
}

// Sample starts an explorer on a SampleEntry, with the last layer's changes marked.
func Sample(t testing.TB, name string) *Driver {
	t.Helper()
	return Start(t, app.Config{Entries: []host.Entry{SampleEntry(t, name)}}).Press("}")
}
