package project

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/load/environments"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/model"
)

// Options are the inputs of a plan, and what tfpeel adds to them. A file's name
// is relative to Dir, absolute ("/x" is "x" in the file system) or begins with "~/".
type Options struct {
	// Dir is the root module and Home is "~", as paths in the file system.
	Dir, Home string
	// Cwd is path.cwd, the folder that the command was typed in, as such a path. It defaults to Dir.
	Cwd string
	// Inputs are the -var and -var-file flags, in the order typed.
	Inputs []Input
	// Env holds KEY=VALUE pairs, of which Terraform's own are read, and those that a unit asks for.
	Env []string
	// Workspace takes the place of TF_WORKSPACE and of the selected one.
	Workspace string
	// Tofu selects OpenTofu's dialect. A folder with only .tofu files selects it too.
	Tofu bool
	// Modules maps the sources of remote modules to local copies.
	Modules map[string]string
	// ModuleCache is the folder of downloaded modules.
	ModuleCache string
	// Plan names the output of "show -json" for a saved plan.
	Plan string
	// State and Schema name the output of "show -json" or a state file, and of
	// "providers schema -json".
	State, Schema string
	// Assume holds ADDRESS=EXPR pairs, which win over those in AssumeFiles.
	Assume, AssumeFiles []string
	// Ignore lists the codes of findings to leave out.
	Ignore []string
	// ShowSensitive turns masking off.
	ShowSensitive bool
	// Private, if set, picks by path the files from which nothing may be shown.
	Private func(path string) bool
	// HideEnv leaves unknown each value that comes from an environment variable.
	HideEnv bool
	// Peers, if set, is shared with the other roots that read the same var-files.
	Peers *Peers
	// NoTerragrunt opens a folder as a plain module even if it has a terragrunt.hcl.
	NoTerragrunt bool
	// NoMocks leaves unknown the outputs of a unit's dependencies, in the place of their mocks.
	NoMocks bool
	// Features holds NAME=VALUE pairs for Terragrunt's feature blocks.
	Features []string
	// NoLinks evaluates no other root, and leaves unknown or mocked what is read from one.
	NoLinks bool
	// Served, if set, is shared by all the environments that a server offers.
	Served *Served
	// Relist and NewLinker are set by the repository.
	Relist    Relister
	NewLinker func(*Cache, Options) Linker

	declared *declaredVars
}

// access says what the options let a project read.
func (o Options) access() files.Access {
	named := slices.Concat([]string{o.State, o.Schema, o.Plan}, o.AssumeFiles)
	for _, input := range o.Inputs {
		named = append(named, input.VarFile)
	}
	return files.Access{Cwd: o.Cwd, Private: o.Private, Named: slices.DeleteFunc(named, func(name string) bool { return name == "" })}
}

// Input is one flag, with one field set. VarFile may be a folder or a glob.
type Input struct{ VarFile, Var string }

// declaredVars is a layer that a tfpeel.hcl declares.
type declaredVars struct {
	file string
	// after is how many of Options.Inputs go beneath it.
	after      int
	attributes func(src []byte, name string) ([]*hclsyntax.Attribute, hcl.Diagnostics)
}

func (o Options) layerInputs() []layers.Input {
	inputs := layerInputs(o.Inputs)
	if o.declared == nil {
		return inputs
	}
	return slices.Insert(inputs, o.declared.after, layers.Input{VarFile: o.declared.file, Declared: o.declared.attributes})
}

func layerInputs(inputs []Input) (converted []layers.Input) {
	for _, input := range inputs {
		converted = append(converted, layers.Input{VarFile: input.VarFile, Var: input.Var})
	}
	return converted
}

// in gives the options that load an environment, with o's own inputs on top.
func (o Options) in(e model.Environment) Options {
	o = o.From(e.Root)
	var inputs []Input
	for _, file := range e.VarFiles {
		inputs = append(inputs, Input{VarFile: "/" + file})
	}
	var assumeFiles []string
	for _, file := range e.AssumeFiles {
		assumeFiles = append(assumeFiles, "/"+file)
	}
	o.Inputs, o.AssumeFiles = append(inputs, o.Inputs...), append(assumeFiles, o.AssumeFiles...)
	o.Workspace = cmp.Or(o.Workspace, e.Workspace)
	o.Peers = cmp.Or(o.Peers, &Peers{})
	for _, setting := range e.Shared {
		o.Peers.declare(peerSetting{setting.File, setting.Name}, setting.Secret)
	}
	return o
}

// withSettings adds what a tfpeel.hcl says of all its roots. What was typed wins.
func (o Options) withSettings(file *environments.File) Options {
	merged := map[string]string{}
	for source, dir := range file.Modules {
		merged[source] = "/" + dir
	}
	maps.Copy(merged, o.Modules)
	o.Modules, o.Ignore = merged, slices.Concat(file.Ignore, o.Ignore)
	return o
}

// From gives the options for another folder. The names of files still mean the same files.
func (o Options) From(dir string) Options {
	if path.Clean(o.Dir) == dir {
		return o
	}
	absolute := func(name string) string {
		if name == "" || path.IsAbs(name) || strings.HasPrefix(name, "~/") {
			return name
		}
		return path.Join("/", o.Dir, name)
	}
	o.Inputs, o.AssumeFiles, o.Modules = slices.Clone(o.Inputs), slices.Clone(o.AssumeFiles), maps.Clone(o.Modules)
	for i := range o.Inputs {
		o.Inputs[i].VarFile = absolute(o.Inputs[i].VarFile)
	}
	for i := range o.AssumeFiles {
		o.AssumeFiles[i] = absolute(o.AssumeFiles[i])
	}
	for source, dir := range o.Modules {
		o.Modules[source] = absolute(dir)
	}
	o.State, o.Schema, o.Plan, o.ModuleCache = absolute(o.State), absolute(o.Schema), absolute(o.Plan), absolute(o.ModuleCache)
	o.Dir, o.Cwd = dir, ""
	return o
}
