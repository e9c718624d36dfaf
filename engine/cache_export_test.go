package engine

import (
	"github.com/tfpeel/tfpeel/engine/internal/project"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
)

// Parses counts the folders, the var-files and the templates that the project's repository has parsed.
func (p *Project) Parses() (folders, varFiles, templates int) { return p.loaded().Cache.Parses() }

// Ignored lists the codes of the findings that are left out.
func (p *Project) Ignored() []string { return p.loaded().Options.Ignore }

// LoadWith loads a folder with other options, through the parses that p has.
func (p *Project) LoadWith(options Options) (*Project, error) {
	loaded, err := project.Load(p.loaded().Cache, options, AsTyped)
	if err != nil {
		return nil, err
	}
	return (*Project)(snapshot.NewSet(loaded)), nil
}
