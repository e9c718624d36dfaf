package project

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
	"github.com/tfpeel/tfpeel/engine/internal/load/terragrunt"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/model"
)

// Load reads a root module, the modules that it calls and its layers: those of an environment, with the typed
// options on top. The zero Environment is the folder typed.Dir, as Terraform would open it. Load fails only
// for a wrong call, such as a missing folder or var-file. What is wrong inside a file is a diagnostic.
func Load(cache *Cache, typed Options, e model.Environment) (*Loaded, error) {
	typed.Dir = path.Clean(typed.Dir)
	options := typed
	if e.Root != "" {
		options = typed.in(e)
		options.declared = cache.declaredLayer(e)
	}
	options = options.withSettings(cache.settingsFor(options.Dir))
	loaded, err := load(Loaded{Cache: cache, Files: cache.reader(options), Options: options, Typed: typed, Environment: e})
	if err != nil && e.File != "" {
		err = fmt.Errorf("%s:%d: environment %q: %w", files.Relative(typed.Dir, e.File), e.Line, e.Name, err)
	}
	return loaded, err
}

// load gives a copy of p that is read from p.Files, with the what-ifs that p has.
func load(p Loaded) (_ *Loaded, err error) {
	defer bug.Catch(&err)
	env := map[string]string{}
	for _, pair := range p.Options.Env {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	earlier := p.Inputs.Stack
	p.Files, p.Unit = p.Files.Edited(p.edits).WithGenerated(nil).WithMounts(), nil
	p.Inputs = eval.Inputs{SecretsAsUnknown: p.secretRanges != nil, MissingIsUnknown: p.Environment.Root != ""}
	p.setLibrary(p.Files)
	if err := p.refreshDeployment(); err != nil {
		return nil, err
	}
	if err := p.readAssumptions(); err != nil {
		return nil, err
	}
	read := p.readModule
	if p.wantsUnit() {
		read = p.readUnit
	}
	modules, stack, err := read(env)
	if errors.Is(err, config.ErrNoModule) {
		err = cmp.Or(terragrunt.CheckStack(p.Files), err)
	}
	if err != nil {
		return nil, err
	}
	p.Inputs.Stack, stack[0].Diags = stack, p.unreadNotes()
	if err := p.readPlan(p.Options.Plan); err != nil {
		return nil, err
	}
	p.Inputs.Stack = p.layerReader().Restore(p.withAssumedVariables(p.Inputs.Stack), earlier)
	selected, _ := modules.Files.ReadFile(path.Join(modules.DataDir, "environment")) // with no such file none is selected
	p.chooseWorkspace(env["TF_WORKSPACE"], string(selected))
	modules.Workspace = p.Inputs.Workspace
	p.loadCalls(modules)
	if err := p.readState(); err != nil {
		return nil, err
	}
	if p.readsPrivateCode() {
		p.secretRanges, p.Inputs.Stack = p.inPrivateFile, earlier
		return load(p)
	}
	p.markStored()
	p.usage = redact.UsageOf(p.Inputs.Config)
	p.Inputs.Secrets = p.usage.Parts
	p.Options.Peers.join(&p)
	p.Options.Served.add(&p)
	return &p, nil
}

// setLibrary makes the functions, which read from the root module's folder.
func (p *Loaded) setLibrary(folder files.Reader) {
	p.Inputs.Library = expr.NewLibrary(folder, p.Options.Tofu || config.NeedsTofu(folder))
	p.Inputs.Library.Guarded = p.secretRanges != nil
	p.Inputs.Library.Templates, p.Inputs.Library.Budget = &p.Cache.templates, p.budget
}

// readModule reads the root module and its layers, and gives the reader for the modules that it calls.
func (p *Loaded) readModule(env map[string]string) (modules *config.Reader, stack layers.Stack, err error) {
	if modules, err = p.moduleReader(env); err != nil {
		return nil, nil, err
	}
	if p.Root, err = modules.ReadModule("."); err != nil {
		return nil, nil, err
	}
	stack, err = p.layerReader().Stack(env, p.layerInputs())
	return modules, stack, err
}

// loadCalls builds the tree of calls, and one for each earlier layer if a variable may choose a source.
func (p *Loaded) loadCalls(modules *config.Reader) {
	upTo := func(last int) *config.Config {
		tree := modules.Load(p.Root, p.Inputs.Stack[:last+1].Values())
		if p.Unit != nil {
			p.Unit.Complete(tree)
		}
		return tree
	}
	p.Inputs.Config, p.earlierConfigs = upTo(len(p.Inputs.Stack)-1), nil
	if !p.Inputs.Config.HasComputedSource {
		return
	}
	otherMajor := p.Inputs.Library.OtherMajor
	for last := range p.Inputs.Stack[1:] {
		p.earlierConfigs = append(p.earlierConfigs, upTo(last))
	}
	p.Inputs.Library.OtherMajor = otherMajor
}

func (p *Loaded) layerReader() layers.Reader {
	reader := layers.Reader{Files: p.Files, Library: p.Inputs.Library, Root: p.Root, SecretRanges: p.secretRanges, HideEnv: p.Options.HideEnv}
	reader.Passed = p.deployment().Variables
	if p.secretRanges == nil {
		reader.Cache = &p.Cache.varFiles
	}
	return reader
}

func (p *Loaded) moduleReader(env map[string]string) (reader *config.Reader, err error) {
	reader = &config.Reader{
		Files: p.Files, Library: p.Inputs.Library, Schemas: schema.Bundled(),
		Copies: map[string]string{}, DataDir: cmp.Or(env["TF_DATA_DIR"], ".terraform"), SecretRanges: p.secretRanges,
	}
	if p.Options.ModuleCache != "" {
		reader.ModuleCache = p.Files.Abs(p.Options.ModuleCache)
	}
	for source, dir := range p.Options.Modules { // a unit's modules are read from another folder
		reader.Copies[source] = p.Files.Abs(dir)
	}
	if p.secretRanges == nil {
		reader.Cache = &p.Cache.modules
	}
	if p.Options.Schema == "" {
		return reader, nil
	}
	src, err := p.Files.ReadFile(p.Options.Schema)
	if err != nil {
		return nil, fmt.Errorf("cannot read the schema %w", err)
	}
	reader.SchemaSource.Content = src
	parse := func() (*schema.Catalog, error) { return schema.Parse(src) }
	if reader.Schemas, err = p.Cache.schemas.Get(p.Files.Path(p.Options.Schema), []files.Source{reader.SchemaSource}, parse); err != nil {
		return nil, fmt.Errorf("%s: %w", p.Options.Schema, err)
	}
	return reader, nil
}

func (p *Loaded) readState() error {
	if p.Options.State == "" {
		return nil
	}
	src, err := p.Files.ReadFile(p.Options.State)
	if err != nil {
		return fmt.Errorf("cannot read the state %w", err)
	}
	if p.Inputs.State, err = supplied.ParseState(src); err != nil {
		return fmt.Errorf("%s: %w", p.Options.State, err)
	}
	p.Inputs.State = p.Inputs.State.Moved(p.Inputs.Config)
	return nil
}

func (p *Loaded) readAssumptions() error {
	run := expr.NewRun(p.Inputs.Library)
	for _, name := range p.Options.AssumeFiles {
		src, err := p.Files.ReadFile(name)
		if err != nil {
			return fmt.Errorf("cannot read the assumptions %w", err)
		}
		more, err := supplied.ParseFile(src, p.Files.Name(name), run)
		if err != nil {
			return err
		}
		for _, assumption := range more {
			p.markAssumption(assumption)
		}
		p.Inputs.Assumptions = append(p.Inputs.Assumptions, more...)
	}
	for _, text := range p.Options.Assume {
		if err := p.assume(text); err != nil {
			return err
		}
	}
	return nil
}
