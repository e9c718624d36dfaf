// Package host describes what the explorer is given to work on: the modules
// that it offers, and what it may do on the machine that they are on.
package host

import (
	"context"
	"io/fs"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

// Entry is a module that can be explored. Its functions are called off the UI
// goroutine, each time that the entry or a step of its tour is opened.
type Entry struct {
	// Name is unique among the entries.
	Name        string
	Description string
	// Open loads the module. With a Tour, it applies the tour's VarFiles: this
	// is the project that the exercise edits.
	Open func() (*engine.Project, error)
	// Environments are alternatives to step between, each of which reads the files again when it is opened.
	// Own names those of this module, one of which opens in place of Open. The others are in other folders.
	Environments view.Environments
	Own          []string
	// Tour, if set, starts when the entry opens. It needs OpenStep.
	Tour *tour.Tour
	// OpenStep loads the step's Dir with its VarFiles and State, unless it names one of Environments.
	OpenStep func(step tour.Step) (*engine.Project, error)
	Host     Access
}

// Access is what a local user may do and an SSH guest may not. Each ability is
// off while its field is zero.
type Access struct {
	// FS is the file system that the project was loaded from. It is searched
	// for tfvars files and scenario folders to add as layers.
	FS fs.FS
	// OSPath turns a path in that file system into one of the operating
	// system. It enables the editor and live reload.
	OSPath func(name string) string
	// Editor is the user's $VISUAL or $EDITOR, with any arguments.
	Editor string
	// Write applies a patch to the files.
	Write func(engine.Patch) error
	// SaveAssumptions writes an assumption file under the name that the user typed.
	SaveAssumptions func(name string, content []byte) error
	// Fetch gets the remote modules that a project lacks, over the network. FetchAll gets those of its whole repository.
	Fetch, FetchAll func(context.Context, *engine.Project) error
	// Base finds the git revision that the user's edits are compared with.
	Base func(context.Context) (*Revision, error)
	// History calls found for each commit that changed the value at an address, newest first.
	History func(ctx context.Context, project *engine.Project, address string, found func(engine.HistoryEntry) error) error
	// Arguments gives the flags of tfpeel that find a project again, without those of its layers.
	Arguments func(*engine.Project) []string
}

// Revision is a commit of the user's repository.
type Revision struct {
	// Name is short enough for the header.
	Name, Commit string
	// Read lends use the file system as it would be with the commit checked out.
	Read func(ctx context.Context, use func(fs.FS) error) error
	// Review, if set, accounts for every file that differs from the commit.
	Review func(context.Context, *engine.Repository) (model.RepositoryReview, error)
}
