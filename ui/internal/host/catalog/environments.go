package catalog

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/fspath"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// Repository offers environments, with what was typed on top of each. Typed.Dir is the folder that the user named.
type Repository struct {
	FS    fs.FS
	Typed engine.Options
	// Name is what that folder is called. Those below it go by their paths.
	Name string
	Host host.Access
	// Only, if set, leaves out the environments of any other name, and makes each entry open on that one.
	Only string
}

// Found is what a search for environments gives: those that are sound, and the mistakes in any tfpeel.hcl.
type Found struct {
	Environments []model.Environment
	Mistakes     error
}

// MayHaveWorkspaces reports whether evaluating could find more environments.
func (f Found) MayHaveWorkspaces() bool {
	return slices.ContainsFunc(f.Environments, func(e model.Environment) bool { return e.ReadsWorkspace && e.File == "" })
}

// Find evaluates nothing. In a root module it gives that one's environments and their alternatives, and elsewhere all below.
// It gives none for a module that has nothing to choose from, which is opened as Terraform would open it.
func (r Repository) Find() (found Found) {
	cache, dir := engine.NewCache(r.FS), path.Clean(r.Typed.Dir)
	found.Environments, found.Mistakes = cache.Environments(dir)
	at := slices.IndexFunc(found.Environments, func(e model.Environment) bool { return e.Root == dir })
	switch {
	case at < 0 && !cache.DeclaresNothing(dir) && !holdsUnit(r.FS, dir):
		return Found{}
	case at < 0 || cache.DeclaresNothing(dir) && found.Environments[len(found.Environments)-1].Root != dir:
		return found
	}
	own := found.Environments[at]
	found.Environments = own.Siblings(found.Environments)
	if own.Name == model.DefaultEnvironment {
		found.Environments, found.Mistakes = cache.Siblings(dir) // Its alternatives may be the folders beside it.
		if len(found.Environments) == 1 && own.File == "" && found.Mistakes == nil && !own.ReadsWorkspace {
			return Found{}
		}
	}
	return found
}

const unitFile = "terragrunt.hcl"

// holdsUnit is also true at the top of a Terragrunt repository, whose file the units below include.
func holdsUnit(fsys fs.FS, dir string) bool {
	_, err := fs.Stat(fsys, path.Join(dir, unitFile))
	return err == nil
}

// Complete finds the entries afresh, with an environment for each workspace that a root module knows.
func (r Repository) Complete(ctx context.Context) ([]host.Entry, error) {
	environments, err := engine.NewCache(r.FS).WithWorkspaces(ctx, r.Find().Environments, r.Typed)
	return r.Entries(environments), err
}

// Saver gives a host.Access.SaveEnvironment that writes to the disk, and names the file from a folder.
func Saver(dir string, osPath func(string) string) func(string, *engine.Project) (string, error) {
	return func(name string, project *engine.Project) (string, error) {
		file, content, err := project.Declare(name)
		if err != nil {
			return "", err
		}
		// The files that it names go first, so that a failure leaves it sound.
		for other, text := range content {
			if other != file {
				err = errors.Join(err, os.WriteFile(osPath(other), text, 0o600))
			}
		}
		if err != nil {
			return "", err
		}
		return fspath.Relative(dir, file), os.WriteFile(osPath(file), content[file], 0o644)
	}
}

// Entries gives an entry for each root module at or below the folder. The environments must be in the order of their roots.
func (r Repository) Entries(environments []model.Environment) []host.Entry {
	var entries []host.Entry
	// Projects share their parses through this, but each reads the files as they are when it is opened.
	parses := engine.NewCache(r.FS)
	if r.Only != "" {
		isOther := func(e model.Environment) bool { return e.Name != r.Only && e.Label != r.Only }
		environments = slices.DeleteFunc(slices.Clone(environments), isOther)
	}
	families := map[string][]view.Environment{}
	for _, e := range environments {
		families[e.Family] = append(families[e.Family], view.Environment{
			Name: e.Label, Root: r.rootName(e.Root), About: r.describe(e), Files: e.VarFiles,
			Open:   func() (*engine.Project, error) { return parses.WithFS(r.FS).LoadEnvironment(e, r.Typed) },
			OpenOn: func(fsys fs.FS) (*engine.Project, error) { return r.loadNamesake(parses.WithFS(fsys), e) },
		})
	}
	for n, e := range environments {
		if strings.HasPrefix(fspath.Relative(r.Typed.Dir, e.Root)+"/", "../") {
			continue
		}
		if n == 0 || environments[n-1].Root != e.Root {
			entry := host.Entry{Name: r.rootName(e.Root), Environments: families[e.Family], Host: r.Host}
			plain := r.Typed.In(model.Environment{Root: e.Root, Modules: e.Modules, Ignore: e.Ignore})
			entry.Open = func() (*engine.Project, error) { return parses.WithFS(r.FS).Load(plain) }
			if r.Only != "" {
				entry.Open = (*view.Environments)(&entry.Environments).Named(e.Label).Open
			}
			entries = append(entries, entry)
		}
		entries[len(entries)-1].Own = append(entries[len(entries)-1].Own, e.Label)
	}
	return entries
}

// loadNamesake loads an environment from other files, in which it may be declared otherwise or have other var-files.
func (r Repository) loadNamesake(cache *engine.Cache, e model.Environment) (*engine.Project, error) {
	project, err := cache.LoadEnvironment(e, r.Typed)
	if err == nil && e.File == "" {
		return project, nil
	}
	family, _ := cache.Siblings(e.Root) // the edit may be what fixes a mistake in it
	if at := slices.IndexFunc(family, func(old model.Environment) bool { return old.Root == e.Root && old.Name == e.Name }); at >= 0 {
		return cache.LoadEnvironment(family[at], r.Typed)
	}
	return project, err
}

func (r Repository) rootName(root string) string {
	name := fspath.Relative(r.Typed.Dir, root)
	if name == "." || strings.HasPrefix(name, "..") {
		return path.Join(r.Name, name)
	}
	return name
}

// describe names an environment's inputs, since those that were found are only a suggestion.
func (r Repository) describe(e model.Environment) string {
	var parts []string
	if holdsUnit(r.FS, e.Root) {
		parts = append(parts, unitFile)
	}
	for _, file := range e.VarFiles {
		parts = append(parts, strings.ReplaceAll(fspath.Relative(e.Root, file), "../", ""))
	}
	if len(e.Vars) > 0 {
		parts = append(parts, draw.Count(len(e.Vars), "variable"))
	}
	if len(e.AssumeFiles) > 0 {
		parts = append(parts, "assumptions")
	}
	if e.Workspace != "" {
		parts = append(parts, "workspace "+e.Workspace)
	}
	text := cmp.Or(strings.Join(parts, " + "), "no var-files")
	if e.File != "" {
		text += ", from " + path.Base(e.File)
	}
	return text
}
