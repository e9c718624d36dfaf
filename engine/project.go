package engine

import (
	"context"
	"io/fs"

	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
	"github.com/tfpeel/tfpeel/engine/internal/project"
	"github.com/tfpeel/tfpeel/engine/internal/repo"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

// Project is a configuration and its layers, read but not evaluated.
type Project snapshot.Set

// Download is a package of modules that Options.ModuleCache holds or lacks.
type Download = project.Download

func asProject(set *snapshot.Set, err error) (*Project, error) { return (*Project)(set), err }

func (p *Project) set() *snapshot.Set      { return (*snapshot.Set)(p) }
func (p *Project) loaded() *project.Loaded { return p.set().Project() }

// At evaluates the configuration with layers 0 to layer, once. It fails only if
// ctx ends, if there is no such layer, or with an InternalError.
func (p *Project) At(ctx context.Context, layer int) (*Snapshot, error) {
	s, err := p.set().At(ctx, layer)
	return (*Snapshot)(s), err
}

// Last evaluates the configuration with all of its layers.
func (p *Project) Last(ctx context.Context) (*Snapshot, error) { return p.At(ctx, len(p.Layers())-1) }

// Reload reads every file again, parses those that changed, and keeps the what-ifs
// that still apply. A guest's project gets the files as they were last served.
func (p *Project) Reload() (*Project, error) {
	if len(p.loaded().Assignments) > 0 && !p.loaded().IsGuest() {
		return p.reloadAssignments()
	}
	return asProject(p.set().Reload())
}

// Repository gives the one that the project was loaded from. A guest is refused.
func (p *Project) Repository() (*Repository, error) {
	if p.loaded().IsGuest() {
		return nil, fs.ErrPermission
	}
	return &Repository{repo.Of(p.loaded())}, nil
}

// Dir is the root module's path in the file system.
func (p *Project) Dir() string { return p.loaded().Options.Dir }

// Workspace is the value of terraform.workspace.
func (p *Project) Workspace() string { return p.loaded().Inputs.Workspace }

// UsesWorkspace reports whether any module reads the workspace's name.
func (p *Project) UsesWorkspace() bool { return p.loaded().Inputs.Config.UsesWorkspace }

// IsUnit reports whether the project is a Terragrunt unit.
func (p *Project) IsUnit() bool { return p.loaded().Unit != nil }

// HasPlan reports whether a real plan was given.
func (p *Project) HasPlan() bool { return p.loaded().Inputs.Plan.Real != nil }

// Files lists the paths in the file system that have been read or looked for.
// It grows as snapshots are evaluated.
func (p *Project) Files() []string { return p.set().Paths() }

// ListedFolders gives those of Files that a fileset has listed.
func (p *Project) ListedFolders() []string { return p.loaded().Files.Listed() }

// HasSyntaxErrors reports whether a module or a layer has a file that does not parse.
func (p *Project) HasSyntaxErrors() bool {
	return p.loaded().Inputs.Config.HasSyntaxError || p.loaded().Inputs.Stack.HasSyntaxError()
}

// Layers lists the layers in the order applied. The first is the defaults.
func (p *Project) Layers() []model.Layer { return p.loaded().Layers() }

// Settings lists every default and assignment of a root variable, by layer and then as written.
func (p *Project) Settings() []model.Setting { return p.set().Settings() }

// CommandLine gives the plan command, for a POSIX shell, that applies the same layers.
func (p *Project) CommandLine() string { return p.loaded().CommandLine() }

// Likely gives the text that a root variable such as var.env probably has, or nothing. It is only for offering.
func (p *Project) Likely(variable string) string { return p.loaded().Likely(variable) }

// Downloads lists the remote packages that neither a copy nor init supplies.
func (p *Project) Downloads() []Download { return p.loaded().Downloads() }

// AssumptionFile gives the assumptions in the form that Options.AssumeFiles takes. It is empty if there are none,
// and fails if one is a secret.
func (p *Project) AssumptionFile() ([]byte, error) {
	assumptions := p.loaded().Inputs.Assumptions
	if err := p.set().CheckSavable(assumptions); err != nil || len(assumptions) == 0 {
		return nil, err
	}
	return supplied.FormatFile(assumptions), nil
}

// Declare gives the patch that saves the project's inputs as an environment. Its last file is the tfpeel.hcl.
func (p *Project) Declare(name string) (Patch, error) {
	if err := p.set().CheckTypedSavable(); err != nil {
		return Patch{}, err
	}
	return repo.Declare(p.loaded(), name)
}
