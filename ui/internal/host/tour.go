package host

import (
	"fmt"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

// OpenInputs loads what a step of the entry's tour shows: its environment, or else its folder with its files.
func (e *Entry) OpenInputs(step tour.Step) (*engine.Project, error) {
	if step.Environment == "" {
		return e.OpenStep(step)
	}
	if open := e.Environments.Named(step.Environment).Open; open != nil {
		return open()
	}
	return nil, fmt.Errorf("there is no environment called %q; 'tfpeel envs' lists them", step.Environment)
}
