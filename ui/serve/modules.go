package serve

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/workshop/tour"
)

// loadShared loads every module, environment and step of a tour once, for all guests. The entries that it returns
// open engine.Project.Guarded copies and have no Host, so they cannot reach the server's files or editor.
func loadShared(ctx context.Context, config Config) ([]host.Entry, error) {
	shared := make([]host.Entry, len(config.Entries))
	projects := make([]*engine.Project, len(config.Entries))
	families := map[*view.Environment][]view.Environment{} // by their first, as several entries may hold one
	for n, entry := range config.Entries {
		var err error
		if projects[n], err = entry.Open(); err == nil {
			shared[n], err = shareEntry(host.Entry(entry), projects[n])
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name, err)
		}
		if len(entry.Environments) == 0 {
			continue
		}
		first := &entry.Environments[0]
		if families[first] == nil {
			families[first] = shareEnvironments(entry.Environments, config.Log)
		}
		shared[n].Environments, shared[n].Own = families[first], entry.Own
	}
	// Evaluating comes after all loading, since what is a secret in any root is one in all.
	// It keeps the first guest from paying for it out of their time limit.
	for n, project := range projects {
		layer := len(project.Layers()) - 1
		if config.Layer != nil {
			layer = *config.Layer
		}
		if len(shared[n].Own) > 0 {
			continue // There may be hundreds of environments, so each waits for its first guest.
		}
		if _, err := project.At(ctx, layer); err != nil {
			return nil, fmt.Errorf("%s: %w", shared[n].Name, err)
		}
	}
	return shared, nil
}

// shareEnvironments keeps an environment that does not load from spoiling the others.
// Only the log says why, as the cause may name the host's folders.
func shareEnvironments(environments []view.Environment, log *log.Logger) (shared []view.Environment) {
	for _, environment := range environments {
		project, err := environment.Open()
		environment.Files = nil
		environment.Open = func() (*engine.Project, error) { return project.Guarded(), nil }
		if err != nil {
			log.Print(model.Printable(fmt.Sprintf("%s, environment %s: %v", environment.Root, environment.Name, err)))
			environment.Open = func() (*engine.Project, error) { return nil, errors.New("the server could not load it") }
		}
		shared = append(shared, environment)
	}
	return shared
}

func shareEntry(entry host.Entry, project *engine.Project) (_ host.Entry, err error) {
	shared := host.Entry{
		Name: entry.Name, Description: entry.Description, Tour: entry.Tour,
		Open: func() (*engine.Project, error) { return project.Guarded(), nil },
	}
	if entry.Tour == nil {
		return shared, nil
	}
	steps := map[string]*engine.Project{stepKey(tour.Step{Dir: ".", VarFiles: entry.Tour.VarFiles}): project}
	for _, step := range entry.Tour.Steps {
		if key := stepKey(step); steps[key] == nil && step.Environment == "" {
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
	names := make([]string, len(s.entries))
	for i, entry := range s.entries {
		names[i] = entry.Name
	}
	return model.Printable(strings.Join(names, ", "))
}

// pickModule takes a module's name off the front of a guest's words. The name
// may be left out if there is only one module.
func (s *Server) pickModule(words []string) (_ *host.Entry, rest []string) {
	for i, entry := range s.entries {
		if len(words) > 0 && words[0] == entry.Name {
			return &s.entries[i], words[1:]
		}
	}
	if len(s.entries) == 1 {
		return &s.entries[0], words
	}
	return nil, words
}
