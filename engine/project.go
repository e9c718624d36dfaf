package engine

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
	"github.com/tfpeel/tfpeel/engine/internal/load/terragrunt"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/model"
)

// Project is a configuration and its layers, read but not evaluated.
type Project struct {
	cache *Cache
	files files.Reader
	root  *config.Module
	// unit is nil unless the folder is opened as a Terragrunt unit.
	unit *terragrunt.Unit
	// What-ifs are kept as data, which a reload starts from: a workspace and
	// assumptions in options, changes to the layers in inputs.Stack, and edits.
	options Options
	// inputs lacks only the last layer to apply.
	inputs eval.Inputs
	// earlierConfigs, if set, takes the place of inputs.Config at each layer but the last.
	earlierConfigs []*config.Config
	// edits holds the text that stands in for a file, by the file's name.
	edits map[string]string

	// host is the project that this one is a guest's view of, or nil.
	host *Project
	// served, if set, has the newest version of a guest's project.
	served *Served
	// maskEnv masks what a unit reads from the environment.
	maskEnv bool
	// secretRanges, if set, picks the literals that were read as unknown secrets.
	secretRanges func(hcl.Range) bool

	*results
}

// results holds what is worked out once for a project. A guest shares the host's
// until a what-if.
type results struct {
	mu        sync.Mutex
	snapshots map[int]*lazySnapshot

	// writtenSecrets are those that show without evaluating, and allSecrets those of every layer.
	writtenSecrets, allSecrets func() *redact.Ranges
	// withEnvMasked is the same project with maskEnv set.
	withEnvMasked func() *Project
}

func (p *Project) resetResults() {
	p.results = &results{
		snapshots:      map[int]*lazySnapshot{},
		writtenSecrets: sync.OnceValue(p.findWrittenSecrets),
		allSecrets:     sync.OnceValue(p.findAllSecrets),
		withEnvMasked:  sync.OnceValue(p.loadWithEnvMasked),
	}
}

// Dir is the root module's path in the file system.
func (p *Project) Dir() string { return p.options.Dir }

// Workspace is the value of terraform.workspace.
func (p *Project) Workspace() string { return p.inputs.Workspace }

// UsesWorkspace reports whether any module reads the workspace's name.
func (p *Project) UsesWorkspace() bool { return p.inputs.Config.UsesWorkspace }

// Files lists the paths in the file system that have been read or looked for.
// It grows as snapshots are evaluated.
func (p *Project) Files() []string { return p.files.Paths() }

// ListedFolders gives those of Files that a fileset has listed.
func (p *Project) ListedFolders() []string { return p.files.Listed() }

// HasSyntaxErrors reports whether a module or a layer has a file that does not parse.
func (p *Project) HasSyntaxErrors() bool {
	return p.inputs.Config.HasSyntaxError || p.inputs.Stack.HasSyntaxError()
}

// Layers lists the layers in the order applied. The first is the defaults.
func (p *Project) Layers() []model.Layer {
	all := make([]model.Layer, len(p.inputs.Stack))
	for i, entry := range p.inputs.Stack {
		all[i] = model.Layer{Index: i, Kind: entry.Kind, Name: entry.Name, Off: entry.Off}
	}
	return all
}

// Settings lists every default and assignment of a root variable, by layer and
// then as written.
func (p *Project) Settings() (all []model.Setting) {
	policy := p.policy()
	for _, decl := range p.root.Decls {
		if decl.Kind == model.BlockVariable && decl.Expr != nil {
			place := syntax.PlaceOf(decl.Expr.Range())
			all = append(all, model.Setting{Variable: decl.Name, Place: place, Value: policy.Setting(p.root, decl.Name, decl.Default)})
		}
	}
	for i, entry := range p.inputs.Stack {
		for _, setting := range entry.Settings {
			value := setting.Value
			if p.hides(entry.Layer, setting) {
				value = value.Mark(funcs.Sensitive)
			}
			all = append(all, model.Setting{
				Variable: setting.Name, Layer: i, Place: syntax.PlaceOf(setting.Range),
				Value: policy.Setting(p.root, setting.Name, value), Undeclared: p.root.Decl("var."+setting.Name) == nil,
			})
		}
	}
	return all
}

// hides reports whether a setting is masked although its variable may not be sensitive.
func (p *Project) hides(layer *layers.Layer, setting *layers.Setting) bool {
	// What is typed over a secret may hold the rest of it, or be a guess at it.
	return p.options.Peers.hides(p, layer, setting) || !layer.Kind.IsInFile() && p.isPeerSecret(setting.Name)
}

// isPeerSecret reports whether another root makes a secret of any setting of a variable.
func (p *Project) isPeerSecret(variable string) bool {
	return p.options.Peers != nil && slices.ContainsFunc(p.inputs.Stack.History(variable), func(placed layers.Placed) bool {
		return p.options.Peers.hides(p, placed.Layer, placed.Setting)
	})
}

// shownSetting is for a setting that is in no file.
func (p *Project) shownSetting(variable string, value cty.Value) model.Value {
	if p.isPeerSecret(variable) {
		value = value.Mark(funcs.Sensitive)
	}
	return p.policy().Setting(p.root, variable, value)
}

// policy seals what a guest has changed, since any of its secrets may be a guess.
func (p *Project) policy() redact.Policy {
	policy := redact.NewPolicy(p.options.ShowSensitive)
	if p.host != nil && p.results != p.host.results {
		return policy.ForGuest()
	}
	return policy
}

// AssumptionFile gives the assumptions in the form that Options.AssumeFiles takes.
// It is empty if there are none.
func (p *Project) AssumptionFile() []byte {
	if len(p.inputs.Assumptions) == 0 {
		return nil
	}
	return supplied.FormatFile(p.inputs.Assumptions)
}
