package engine

import (
	"context"
	"io/fs"

	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/environments"
	"github.com/tfpeel/tfpeel/engine/internal/project"
	"github.com/tfpeel/tfpeel/engine/internal/repo"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

type (
	// Repository is a file system, the options that were typed, and the parses that its projects share. It is the one way
	// to list, choose, load and run over environments. It reads each file once, so all of its projects see the same content.
	Repository struct{ *lister }
	// lister has the methods that list and choose environments.
	lister = repo.Repository
	// Options are the inputs of a plan, and what tfpeel adds to them.
	Options = project.Options
	// Input is one -var or -var-file flag.
	Input = project.Input
	// Peers is what root modules that read the same var-files know of each other.
	Peers = project.Peers
	// Offer is the environments that a user may pick from.
	Offer = repo.Offer
	// Outcome is the answer for one environment, or why there is none.
	Outcome[T any] = repo.Outcome[T]
)

// EnvironmentsFile is the name of the file that declares environments.
const EnvironmentsFile = environments.FileName

var (
	// ErrNoModule is returned for a folder with no configuration in it.
	ErrNoModule = config.ErrNoModule
	// AsTyped stands for no environment: the folder itself, opened as Terraform would open it.
	AsTyped model.Environment
)

// Open gives the repository around the folder typed.Dir. It reads nothing yet.
func Open(fsys fs.FS, typed Options) *Repository { return &Repository{repo.Open(fsys, typed)} }

// At gives the repository as another file system has it, such as a git revision. The two share their parses.
func (r *Repository) At(fsys fs.FS) *Repository { return &Repository{r.lister.At(fsys)} }

// Reread gives the repository as its files are now.
func (r *Repository) Reread() *Repository { return &Repository{r.lister.Reread()} }

// Whole gives the repository from its top folder, without the inputs that were typed for one root.
func (r *Repository) Whole() *Repository { return &Repository{r.lister.Whole()} }

// Load reads an environment's root module, the modules that it calls and its layers, with the typed options on top.
// It fails only for a wrong call, such as a missing folder or var-file. What is wrong inside a file is among a Snapshot's diagnostics.
func (r *Repository) Load(e model.Environment) (*Project, error) { return asProject(r.lister.Load(e)) }

// LoadLike gives a project of another revision as this one has it, paired as Review pairs it.
func (r *Repository) LoadLike(ctx context.Context, p *Project) (*Project, error) {
	return asProject(r.lister.LoadLike(ctx, p.loaded()))
}

// Review predicts what happens to each environment, or to those of a name, between a base and this repository.
// It gives each of the edits' files a status, and needs no git: the caller says which files differ.
func (r *Repository) Review(ctx context.Context, base *Repository, name string, edits model.Edits) (model.RepositoryReview, error) {
	return r.lister.Review(ctx, base.lister, name, edits)
}

// Each evaluates environments on every core, and asks each a question. One that fails spoils only its own outcome,
// and a bug is returned along with the outcomes. If set, progress is told how many are done, by one caller at a time.
func Each[T any](ctx context.Context, r *Repository, all []model.Environment, ask func(*Snapshot) (T, error), progress func(done int)) ([]Outcome[T], error) {
	return repo.Each(ctx, r.lister, all, func(s *snapshot.Snapshot) (T, error) { return ask((*Snapshot)(s)) }, progress)
}

// EachOpened evaluates, as Each does, environments that may have what-ifs or be a guest's.
func EachOpened(ctx context.Context, count int, open func(i int) (*Project, error)) (all []Outcome[*Snapshot], _ error) {
	outcomes, err := repo.EachOpened(ctx, count, func(i int) (*snapshot.Set, error) {
		p, err := open(i)
		return p.set(), err
	})
	for _, outcome := range outcomes {
		all = append(all, Outcome[*Snapshot]{Value: (*Snapshot)(outcome.Value), Failure: outcome.Failure})
	}
	return all, err
}
