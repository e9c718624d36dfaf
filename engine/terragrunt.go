package engine

import (
	"maps"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/load/terragrunt"
	"github.com/tfpeel/tfpeel/model"
)

// IsUnit reports whether the project is a Terragrunt unit.
func (p *Project) IsUnit() bool { return p.unit != nil }

// OnDisk leads from a place in a file that Terragrunt generates to the text that it is made from. Any other place is itself.
func (s *Snapshot) OnDisk(place model.Place) model.Place {
	if s.project.unit == nil {
		return place
	}
	return s.project.unit.OnDisk(place)
}

// wantsUnit is false where var-files or variables are typed for a folder that is a module as it stands.
func (p *Project) wantsUnit() bool {
	return !p.options.NoTerragrunt && terragrunt.IsIn(p.files) && (len(p.options.Inputs) == 0 || !terragrunt.HasModule(p.files))
}

// readUnit is readModule for a Terragrunt unit.
func (p *Project) readUnit(env map[string]string) (modules *config.Reader, stack layers.Stack, err error) {
	p.unit, err = terragrunt.Open(terragrunt.Options{
		Files: p.files, Env: env, MaskEnv: p.maskEnv || p.host != nil, HideEnv: p.options.HideEnv,
		Features: p.options.Features, Assumptions: p.inputs.Assumptions, SecretRanges: p.secretRanges,
	})
	if err != nil {
		return nil, nil, err
	}
	terraformEnv, err := p.unit.Environment()
	if err != nil {
		return nil, nil, err
	}
	if modules, err = p.moduleReader(terraformEnv); err != nil {
		return nil, nil, err
	}
	folder, err := p.unit.Folder(modules)
	if err != nil {
		return nil, nil, err
	}
	p.files, p.inputs.Generated = p.unit.Files, p.unit.Generated
	p.setLibrary(folder.Files)
	modules.Files, modules.Library = folder.Files, p.inputs.Library
	if p.root, err = p.unit.ReadModule(*modules, folder); err != nil {
		return nil, nil, err
	}
	if stack, err = p.unit.Stack(p.layerReader(), folder); err != nil {
		return nil, nil, err
	}
	maps.Copy(env, terraformEnv)
	stack, err = p.layerReader().WithFlags(stack, env, p.options.layerInputs())
	return modules, stack, err
}

// unitModule gives a name that is the same for all units of one module. It reads no module.
func (c *Cache) unitModule(dir string) (module string, isUnit bool, err error) {
	defer bug.Catch(&err)
	unit, err := terragrunt.Open(terragrunt.Options{Files: c.store.Reader(dir, "")})
	if err != nil {
		return "", false, err
	}
	source, err := unit.Source()
	return source.Module(), !unit.IsShared(source), err
}
