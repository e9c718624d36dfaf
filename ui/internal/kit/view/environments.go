package view

import (
	"context"

	"github.com/tfpeel/tfpeel/engine"
)

// Environment is one of a root module's alternative sets of inputs.
type Environment struct {
	Name string
	// Root names its root module, and About its inputs, as they are shown.
	Root, About string
	// Files are its var-files, as paths in the file system. A guest is given none.
	Files []string
	// Open gives its project, off the UI goroutine.
	Open func() (*engine.Project, error)
}

// Evaluate applies all of the environment's layers.
func (e Environment) Evaluate(ctx context.Context) (*engine.Snapshot, error) {
	project, err := e.Open()
	if err != nil {
		return nil, err
	}
	return project.Last(ctx)
}

// Environments are those of the open module, with their what-ifs. They never change: a
// what-if or a reload makes new ones, so the pointer can be the key of an [Answer].
type Environments []Environment

// All lists the environments. It takes nil.
func (e *Environments) All() []Environment {
	if e == nil {
		return nil
	}
	return *e
}

// Named gives the environment of a name, or the zero value.
func (e *Environments) Named(name string) Environment {
	for _, environment := range e.All() {
		if environment.Name == name {
			return environment
		}
	}
	return Environment{}
}
