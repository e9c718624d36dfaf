package project

import (
	"maps"

	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/load/terragrunt"
)

// wantsUnit is false where var-files or variables are typed for a folder that is a module as it stands.
func (p *Loaded) wantsUnit() bool {
	return !p.Options.NoTerragrunt && terragrunt.IsIn(p.Files) && (len(p.Options.Inputs) == 0 || !terragrunt.HasModule(p.Files))
}

// readUnit is readModule for a Terragrunt unit.
func (p *Loaded) readUnit(env map[string]string) (modules *config.Reader, stack layers.Stack, err error) {
	p.Unit, err = terragrunt.Open(terragrunt.Options{
		Files: p.Files, Env: env, PassedEnv: p.passedEnv, MaskEnv: p.maskEnv || p.IsGuest(), HideEnv: p.Options.HideEnv,
		Features: p.Options.Features, Assumptions: p.Inputs.Assumptions, SecretRanges: p.secretRanges, NoMocks: p.Options.NoMocks,
		Linked: p.linkedUnits(), Cycle: p.cycle,
		OneOfMany: p.Environment.Root != "" && p.Options.Dir != p.Typed.Dir,
	})
	if err != nil {
		return nil, nil, err
	}
	terraformEnv, err := p.Unit.Environment()
	if err != nil {
		return nil, nil, err
	}
	if modules, err = p.moduleReader(terraformEnv); err != nil {
		return nil, nil, err
	}
	folder, err := p.Unit.Folder(modules)
	if err != nil {
		return nil, nil, err
	}
	tofu, err := p.Unit.RunsTofu()
	if err != nil {
		return nil, nil, err
	}
	p.Files, p.Inputs.Generated = p.Unit.Files, p.Unit.Generated
	if p.setLibrary(folder.Files); tofu {
		p.Inputs.Library.Tofu = true
		p.Inputs.Library = p.Inputs.Library.Reading(folder.Files)
	}
	modules.Files, modules.Library = folder.Files, p.Inputs.Library
	if p.Root, err = p.Unit.ReadModule(*modules, folder); err != nil {
		return nil, nil, err
	}
	if stack, err = p.Unit.Stack(p.layerReader(), folder); err != nil {
		return nil, nil, err
	}
	maps.Copy(env, terraformEnv)
	stack, err = p.layerReader().WithFlags(stack, env, p.layerInputs())
	return modules, stack, err
}
