package serve

import (
	"context"
	"fmt"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

// loadShared loads a module and each step of its tour once, for all guests. The entry that it returns
// opens engine.Project.Guarded copies and has no Host, so it cannot reach the server's files or editor.
func loadShared(ctx context.Context, entry host.Entry, layer *int) (host.Entry, error) {
	project, err := entry.Open()
	if err != nil {
		return host.Entry{}, err
	}
	// Evaluating now keeps the first guest from paying for it out of their time limit.
	first := len(project.Layers()) - 1
	if layer != nil {
		first = *layer
	}
	if _, err := project.At(ctx, first); err != nil {
		return host.Entry{}, err
	}
	shared := host.Entry{
		Name: entry.Name, Description: entry.Description, Tour: entry.Tour,
		Open: func() (*engine.Project, error) { return project.Guarded(), nil },
	}
	if entry.Tour == nil {
		return shared, nil
	}
	steps := map[string]*engine.Project{stepKey(tour.Step{Dir: ".", VarFiles: entry.Tour.VarFiles}): project}
	for _, step := range entry.Tour.Steps {
		if key := stepKey(step); steps[key] == nil {
			if steps[key], err = entry.OpenStep(step); err != nil {
				return host.Entry{}, fmt.Errorf("step %q: %w", step.Title, err)
			}
		}
	}
	shared.OpenStep = func(step tour.Step) (*engine.Project, error) {
		if project := steps[stepKey(step)]; project != nil {
			return project.Guarded(), nil
		}
		return nil, fmt.Errorf("the step %q is not served", step.Title)
	}
	return shared, nil
}

// stepKey is a key that is the same for steps that show the same project.
func stepKey(step tour.Step) string {
	return fmt.Sprintf("%q %q %q", step.Dir, step.VarFiles, step.State)
}

func (s *Server) moduleList() string {
	names := make([]string, len(s.config.Entries))
	for i, entry := range s.config.Entries {
		names[i] = entry.Name
	}
	return model.Printable(strings.Join(names, ", "))
}

// pickModule takes a module's name off the front of a guest's words. The name
// may be left out if there is only one module.
func (s *Server) pickModule(words []string) (_ *host.Entry, rest []string) {
	for i, entry := range s.config.Entries {
		if len(words) > 0 && words[0] == entry.Name {
			return &s.config.Entries[i], words[1:]
		}
	}
	if len(s.config.Entries) == 1 {
		return &s.config.Entries[0], words
	}
	return nil, words
}
