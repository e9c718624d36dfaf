package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/host/git"
	"github.com/tfpeel/tfpeel/ui/internal/kit/fspath"
)

// load gives the project that the flags describe. The host's is read from a folder,
// and a guest's is the served one with their flags on top.
func (c *call) load(ctx context.Context, dir, environment string) (place folder, project *engine.Project, err error) {
	if c.isGuest() {
		if dir != "" {
			return folder{}, nil, errors.New("a guest cannot name a folder")
		}
		if project, err = c.openServed(environment); err == nil {
			project, err = whatIf(project, c.options)
		}
		return folder{}, project, err
	}
	if c.repository.Repository == nil {
		if c.repository, err = c.openRepository(dir); err != nil {
			return folder{}, nil, err
		}
	}
	chosen, err := c.repository.Choose(ctx, environment)
	if err != nil {
		return folder{}, nil, err
	}
	place = c.repository.folderOf(chosen)
	project, err = c.repository.Load(chosen)
	if environment == "" {
		err = place.withAdvice(err)
	}
	return place, project, err
}

// loadOptions turns the flags into the engine's options for the module in a folder. The commands, the explorer
// and the server all load with it. A flag that names a file needs a line here.
func (c *call) loadOptions(place folder) engine.Options {
	typed, options := c.options, c.options
	options.Dir = fspath.InVolume(place.path)
	options.State, options.Schema = place.engineName(typed.State), place.engineName(typed.Schema)
	options.Plan, options.Private = place.engineName(typed.Plan), c.privateFiles(place)
	options.Inputs, options.AssumeFiles, options.Modules = nil, nil, map[string]string{}
	for _, input := range typed.Inputs {
		options.Inputs = append(options.Inputs, engine.Input{Var: input.Var, VarFile: place.engineName(input.VarFile)})
	}
	for _, name := range typed.AssumeFiles {
		options.AssumeFiles = append(options.AssumeFiles, place.engineName(name))
	}
	for source, dir := range typed.Modules {
		options.Modules[source] = place.engineName(dir)
	}
	if c.checkout {
		top, remotes := git.Remotes(place.path)
		for _, url := range remotes { // the checkout stands in for each repository that it has as a remote
			options.Modules[url] = cmp.Or(options.Modules[url], place.engineName(top))
		}
	}
	if dir, err := os.UserCacheDir(); err == nil {
		options.ModuleCache = place.engineName(filepath.Join(dir, "tfpeel", "modules"))
	}
	if c.withoutEnvironment {
		return options
	}
	options.Env = os.Environ()
	if home, err := os.UserHomeDir(); err == nil {
		options.Home = place.inFS(filepath.Clean(home))
	}
	if shell, err := os.Getwd(); err == nil && c.chdir != "" {
		options.Cwd = place.inFS(shell)
	}
	return options
}

// terraformEnvironment gives the variables that bear on a plan's values.
func terraformEnvironment() []string {
	prefixes := []string{"TF_VAR_", "TF_CLI_ARGS", "TF_WORKSPACE=", "TF_DATA_DIR="}
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
}

// whatIf puts inputs, assumptions and a workspace on top of a loaded module. A guest's flag that bears on values needs a line here.
func whatIf(project *engine.Project, added engine.Options) (_ *engine.Project, err error) {
	if len(added.Inputs) > 0 {
		if project, err = project.WithInputs(added.Inputs...); err != nil {
			return nil, err
		}
	}
	for _, assumption := range added.Assume {
		if project, err = project.WithAssumption(assumption); err != nil {
			return nil, err
		}
	}
	if added.Workspace != "" {
		return project.WithWorkspace(added.Workspace)
	}
	return project, nil
}

// withAdvice adds what to do to the error for a folder with no module. Other errors pass through.
func (d folder) withAdvice(err error) error {
	if errors.Is(err, engine.ErrNoModule) {
		return fmt.Errorf("%s: %w\nGive the folder of a root module, which 'tfpeel envs' lists, or try 'tfpeel demo'", d.path, engine.ErrNoModule)
	}
	return err
}
