package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
	"github.com/tfpeel/tfpeel/engine/internal/load/terragrunt"
)

// ErrNoModule is returned for a folder with no configuration in it.
var ErrNoModule = config.ErrNoModule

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
	// HideEnv leaves unknown each value that comes from an environment variable.
	HideEnv bool
	// Peers, if set, is shared with the other roots that read the same var-files.
	Peers *Peers
	// MissingIsUnknown makes a required variable that nothing sets an unknown with a note, and no error.
	MissingIsUnknown bool
	// NoTerragrunt opens a folder as a plain module even if it has a terragrunt.hcl.
	NoTerragrunt bool
	// Features holds NAME=VALUE pairs for Terragrunt's feature blocks.
	Features []string

	declared *declaredVars
}

// access says what the options let a project read.
func (o Options) access() files.Access {
	named := slices.Concat([]string{o.State, o.Schema, o.Plan}, o.AssumeFiles)
	for _, input := range o.Inputs {
		named = append(named, input.VarFile)
	}
	return files.Access{Cwd: o.Cwd, Named: slices.DeleteFunc(named, func(name string) bool { return name == "" })}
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

// Load reads a root module, the modules that it calls and its layers. It fails
// only for a wrong call, such as a missing folder or var-file. What is wrong
// inside a file is among a Snapshot's diagnostics.
func Load(fsys fs.FS, options Options) (*Project, error) { return NewCache(fsys).Load(options) }

// load gives a copy of p that is read from p.files, with the what-ifs that p has.
func load(p Project) (_ *Project, err error) {
	defer bug.Catch(&err)
	env := map[string]string{}
	for _, pair := range p.options.Env {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	earlier := p.inputs.Stack
	p.files, p.unit = p.files.Edited(p.edits).WithGenerated(nil).WithMounts(), nil
	p.resetResults()
	p.inputs = eval.Inputs{SecretsAsUnknown: p.secretRanges != nil, MissingIsUnknown: p.options.MissingIsUnknown}
	p.setLibrary(p.files)
	if err := p.readAssumptions(); err != nil {
		return nil, err
	}
	read := p.readModule
	if p.wantsUnit() {
		read = p.readUnit
	}
	modules, stack, err := read(env)
	if errors.Is(err, ErrNoModule) {
		err = cmp.Or(terragrunt.CheckStack(p.files), err)
	}
	if err != nil {
		return nil, err
	}
	p.inputs.Stack = stack
	if err := p.readPlan(p.options.Plan); err != nil {
		return nil, err
	}
	p.inputs.Stack = p.layerReader().Restore(p.inputs.Stack, earlier)
	selected, _ := modules.Files.ReadFile(path.Join(modules.DataDir, "environment")) // with no such file none is selected
	p.inputs.Workspace = cmp.Or(p.options.Workspace, env["TF_WORKSPACE"], p.root.CloudWorkspace, strings.TrimSpace(string(selected)), "default")
	modules.Workspace = p.inputs.Workspace
	p.loadCalls(modules)
	if err := p.readState(); err != nil {
		return nil, err
	}
	p.options.Peers.join(&p)
	return &p, nil
}

// setLibrary makes the functions, which read from the root module's folder.
func (p *Project) setLibrary(folder files.Reader) {
	p.inputs.Library = expr.NewLibrary(folder, p.options.Tofu || config.NeedsTofu(folder))
	p.inputs.Library.Guarded = p.secretRanges != nil
	p.inputs.Library.Templates, p.inputs.Library.Budget = &p.cache.templates, p.budget()
}

// readModule reads the root module and its layers, and gives the reader for the modules that it calls.
func (p *Project) readModule(env map[string]string) (modules *config.Reader, stack layers.Stack, err error) {
	if modules, err = p.moduleReader(env); err != nil {
		return nil, nil, err
	}
	if p.root, err = modules.ReadModule("."); err != nil {
		return nil, nil, err
	}
	stack, err = p.layerReader().Stack(env, p.options.layerInputs())
	return modules, stack, err
}

// loadCalls builds the tree of calls, and one for each earlier layer if a variable may choose a source.
func (p *Project) loadCalls(modules *config.Reader) {
	upTo := func(last int) *config.Config {
		tree := modules.Load(p.root, p.inputs.Stack[:last+1].Values())
		if p.unit != nil {
			p.unit.Complete(tree)
		}
		return tree
	}
	p.inputs.Config, p.earlierConfigs = upTo(len(p.inputs.Stack)-1), nil
	if !p.inputs.Config.HasComputedSource {
		return
	}
	otherMajor := p.inputs.Library.OtherMajor
	for last := range p.inputs.Stack[1:] {
		p.earlierConfigs = append(p.earlierConfigs, upTo(last))
	}
	p.inputs.Library.OtherMajor = otherMajor
}

func (p *Project) layerReader() layers.Reader {
	reader := layers.Reader{Files: p.files, Library: p.inputs.Library, Root: p.root, SecretRanges: p.secretRanges, HideEnv: p.options.HideEnv}
	if p.secretRanges == nil {
		reader.Cache = &p.cache.varFiles
	}
	return reader
}

func (p *Project) moduleReader(env map[string]string) (reader *config.Reader, err error) {
	reader = &config.Reader{
		Files: p.files, Library: p.inputs.Library, Schemas: schema.Bundled(),
		Copies: map[string]string{}, DataDir: cmp.Or(env["TF_DATA_DIR"], ".terraform"), SecretRanges: p.secretRanges,
	}
	if p.options.ModuleCache != "" {
		reader.ModuleCache = p.files.Abs(p.options.ModuleCache)
	}
	for source, dir := range p.options.Modules { // a unit's modules are read from another folder
		reader.Copies[source] = p.files.Abs(dir)
	}
	if p.secretRanges == nil {
		reader.Cache = &p.cache.modules
	}
	if p.options.Schema == "" {
		return reader, nil
	}
	src, err := p.files.ReadFile(p.options.Schema)
	if err != nil {
		return nil, fmt.Errorf("cannot read the schema %w", err)
	}
	reader.SchemaSource.Content = src
	parse := func() (*schema.Catalog, error) { return schema.Parse(src) }
	if reader.Schemas, err = p.cache.schemas.Get(p.files.Path(p.options.Schema), []files.Source{reader.SchemaSource}, parse); err != nil {
		return nil, fmt.Errorf("%s: %w", p.options.Schema, err)
	}
	return reader, nil
}

func (p *Project) readState() error {
	if p.options.State == "" {
		return nil
	}
	src, err := p.files.ReadFile(p.options.State)
	if err != nil {
		return fmt.Errorf("cannot read the state %w", err)
	}
	if p.inputs.State, err = supplied.ParseState(src); err != nil {
		return fmt.Errorf("%s: %w", p.options.State, err)
	}
	p.inputs.State = p.inputs.State.Moved(p.inputs.Config)
	return nil
}

func (p *Project) readAssumptions() error {
	run := expr.NewRun(p.inputs.Library)
	for _, name := range p.options.AssumeFiles {
		src, err := p.files.ReadFile(name)
		if err != nil {
			return fmt.Errorf("cannot read the assumptions %w", err)
		}
		more, err := supplied.ParseFile(src, p.files.Name(name), run)
		if err != nil {
			return err
		}
		p.inputs.Assumptions = append(p.inputs.Assumptions, more...)
	}
	for _, text := range p.options.Assume {
		if err := p.assume(text); err != nil {
			return err
		}
	}
	return nil
}
