package cli

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	urfave "github.com/urfave/cli/v3"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/host/git"
)

// baseFlag is the explorer's. The review command has its own.
func (c *call) baseFlag() flag {
	return &urfave.StringFlag{Name: "base", Usage: "mark what has changed since the git revision `REV`", Destination: &c.base, Local: true}
}

// findBase gives the revision that --base names, or the one that review would take.
func (c *call) findBase(ctx context.Context, place folder) (*host.Revision, error) {
	if err := c.refuseOtherPlans(); err != nil {
		return nil, err
	}
	repository, err := git.Open(ctx, place.path)
	if err != nil {
		return nil, err
	}
	base, err := repository.Base(ctx, c.base)
	if err != nil {
		return nil, err
	}
	name := base.Name[strings.LastIndex(base.Name, " ")+1:] // a merge base goes by its branch
	if name == base.Commit {
		name = name[:7]
	}
	review := func(ctx context.Context, head *engine.Repository) (model.RepositoryReview, error) {
		sides, err := repository.Sides(ctx, base.Commit, nil)
		if err != nil {
			return model.RepositoryReview{}, err
		}
		whole, err := head.At(sides.Head).Review(ctx, head.At(sides.Base), "", sides.Edits())
		return whole, cmp.Or(sides.Close(), err)
	}
	return &host.Revision{Name: name, Commit: base.Commit, Review: review, Read: func(ctx context.Context, use func(fs.FS) error) error {
		// The sides are listed afresh each time, since files have come and gone meanwhile.
		sides, err := repository.Sides(ctx, base.Commit, nil)
		if err != nil {
			return err
		}
		err = use(sides.Base)
		return cmp.Or(sides.Close(), err)
	}}, nil
}

// arguments gives the flags that open a project's folder again, with the files that were typed and are not its layers.
func (c *call) arguments(place folder, project *engine.Project) (words []string) {
	add := func(name string, values ...string) {
		for _, value := range values {
			if value != "" && value != "." {
				words = append(words, name+"="+value)
			}
		}
	}
	dir := filepath.Join(place.volumeRoot(), filepath.FromSlash(project.Dir()))
	if shell, err := os.Getwd(); err == nil {
		relative, _ := filepath.Rel(shell, dir) // empty on another drive
		dir = cmp.Or(relative, dir)
	}
	add("-chdir", filepath.ToSlash(dir))
	add("--plan", c.options.Plan)
	add("--state", c.options.State)
	add("--assume-file", c.options.AssumeFiles...)
	for _, input := range c.options.Inputs {
		if c.environment != "" {
			add("-var-file", input.VarFile)
		}
	}
	return words
}
