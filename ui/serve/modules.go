package serve

import (
	"context"
	"fmt"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/app"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

// share loads each module and each tour step once. The entries that it returns
// hand out guarded copies, and have no way to the server's machine.
func share(ctx context.Context, entries []app.Entry, layer *int) ([]app.Entry, error) {
	shared := make([]app.Entry, len(entries))
	for i, entry := range entries {
		var err error
		if shared[i], err = shareEntry(ctx, entry, layer); err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name, err)
		}
	}
	return shared, nil
}

func shareEntry(ctx context.Context, entry app.Entry, layer *int) (app.Entry, error) {
	project, err := entry.Open()
	if err != nil {
		return app.Entry{}, err
	}
	// Evaluating now keeps the first guest from paying for it out of their limit.
	first := len(project.Layers()) - 1
	if layer != nil {
		first = *layer
	}
	if _, err := project.At(ctx, first); err != nil {
		return app.Entry{}, err
	}
	shared := app.Entry{
		Name: entry.Name, Description: entry.Description, Tour: entry.Tour,
		Open: func() (*engine.Project, error) { return project.Guarded(), nil },
	}
	if entry.Tour == nil {
		return shared, nil
	}
	steps := map[string]*engine.Project{inputsOf(tour.Step{Dir: ".", VarFiles: entry.Tour.VarFiles}): project}
	for _, step := range entry.Tour.Steps {
		if key := inputsOf(step); steps[key] == nil {
			if steps[key], err = entry.OpenStep(step); err != nil {
				return app.Entry{}, fmt.Errorf("step %q: %w", step.Title, err)
			}
		}
	}
	shared.OpenStep = func(step tour.Step) (*engine.Project, error) {
		if project := steps[inputsOf(step)]; project != nil {
			return project.Guarded(), nil
		}
		return nil, fmt.Errorf("the step %q is not served", step.Title)
	}
	return shared, nil
}

// inputsOf is the same for steps that show the same project.
func inputsOf(step tour.Step) string {
	return fmt.Sprintf("%q %q %q", step.Dir, step.VarFiles, step.State)
}

func (s *Server) moduleNames() []string {
	names := make([]string, len(s.config.Entries))
	for i, entry := range s.config.Entries {
		names[i] = entry.Name
	}
	return names
}

// pickModule takes a module's name off the front of a guest's words. The name
// may be left out if there is only one module.
func (s *Server) pickModule(words []string) (entry *app.Entry, rest []string) {
	if len(words) > 0 {
		if at := slices.Index(s.moduleNames(), words[0]); at >= 0 {
			return &s.config.Entries[at], words[1:]
		}
	}
	if len(s.config.Entries) == 1 {
		return &s.config.Entries[0], words
	}
	return nil, words
}
