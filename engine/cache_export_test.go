package engine

import (
	"reflect"

	"github.com/tfpeel/tfpeel/engine/internal/project"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
)

// Parses counts the folders, the var-files and the templates that the project's repository has parsed.
func (p *Project) Parses() (folders, varFiles, templates int) { return p.loaded().Cache.Parses() }

// Validations counts the distinct results of the first check of a module that some snapshots used.
func Validations(snapshots []*Snapshot) int {
	distinct := map[any]bool{}
	for _, s := range snapshots {
		for _, module := range s.inner().Result().Config.Modules {
			for _, result := range module.Validations.Range {
				distinct[reflect.ValueOf(result).Call(nil)[0].Interface()] = true
			}
		}
	}
	return len(distinct)
}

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
