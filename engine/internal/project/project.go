// Package project turns options and an environment into the evaluator's inputs. A what-if gives a changed copy.
package project

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
	"github.com/tfpeel/tfpeel/engine/internal/load/terragrunt"
	"github.com/tfpeel/tfpeel/engine/internal/query/edit"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/model"
)

// Loaded is a configuration and its layers, read but not evaluated. It never changes.
type Loaded struct {
	// Environment and Typed are what was asked for, and Options the two together.
	Environment    model.Environment
	Typed, Options Options

	Cache *Cache
	Files files.Reader
	Root  *config.Module
	// Unit is nil unless the folder is opened as a Terragrunt unit.
	Unit *terragrunt.Unit
	// Inputs lacks only what InputsUpTo adds.
	Inputs eval.Inputs
	usage  *redact.Usage
	// earlierConfigs, if set, takes the place of Inputs.Config at each layer but the last.
	earlierConfigs []*config.Config

	// HasWhatIfs is set by any what-if. They are kept as data, which a reload starts from: a
	// workspace and assumptions in Options, changes to the layers in Inputs.Stack, and edits.
	HasWhatIfs bool
	// edits holds the text that stands in for a file, by the file's name.
	edits map[string]string
	// Assignments are the values that the edits of the files assignedIn give.
	Assignments []edit.Assignment
	assignedIn  []string

	// links says how other roots are read, and cycle is as terragrunt.Options has it.
	links eval.Links
	cycle []string

	// host is the project that this one is a guest's view of, and hostSecrets the secrets of all its layers.
	host        *Loaded
	hostSecrets func() *redact.Ranges
	// budget, if set, bounds what a guest evaluates.
	budget *expr.Budget
	// maskEnv masks what a unit reads from the environment.
	maskEnv bool
	// secretRanges, if set, picks the literals that were read as unknown secrets.
	secretRanges func(hcl.Range) bool
}

// LastLayer is the index of the top layer.
func (p *Loaded) LastLayer() int { return len(p.Inputs.Stack) - 1 }

// InputsUpTo gives what evaluates layers 0 to layer.
func (p *Loaded) InputsUpTo(layer int) eval.Inputs {
	inputs := p.Inputs
	inputs.Last, inputs.Hides, inputs.Guesses = layer, p.Hides, p.guessesUpTo(layer)
	inputs.Links = p.evalLinks()
	if layer < len(p.earlierConfigs) {
		inputs.Config = p.earlierConfigs[layer]
	}
	if p.Unit != nil {
		// The module notes each assumption that it has no use for, so it does not get those that the unit used.
		used := func(a *supplied.Assumption) bool { return slices.Contains(p.Unit.Assumed, a) }
		inputs.Assumptions = slices.DeleteFunc(slices.Clone(inputs.Assumptions), used)
	}
	return inputs
}

// Layers lists the layers in the order applied. The first is the defaults.
func (p *Loaded) Layers() []model.Layer {
	all := make([]model.Layer, len(p.Inputs.Stack))
	for i, entry := range p.Inputs.Stack {
		all[i] = model.Layer{Index: i, Kind: entry.Kind, Name: entry.Name, Off: entry.Off}
	}
	return all
}

// Settings lists every default and assignment of a root variable, by layer and
// then as written.
func (p *Loaded) Settings() (all []model.Setting) {
	policy := p.Policy()
	for _, decl := range p.Root.Decls {
		if decl.Kind == model.BlockVariable && decl.Expr != nil {
			place := syntax.PlaceOf(decl.Expr.Range())
			all = append(all, model.Setting{Variable: decl.Name, Place: place, Value: policy.Value(p.usage.Marked(p.Root, decl.Name, decl.Default))})
		}
	}
	for i, entry := range p.Inputs.Stack {
		for _, setting := range entry.Settings {
			all = append(all, model.Setting{
				Variable: setting.Name, Layer: i, Place: syntax.PlaceOf(setting.Range),
				Value: policy.Value(p.MarkedSetting(entry.Layer, setting)), Undeclared: p.Root.Decl("var."+setting.Name) == nil,
			})
		}
	}
	return all
}

// Hides reports whether a setting is masked although its variable may not be sensitive.
func (p *Loaded) Hides(layer *layers.Layer, setting *layers.Setting) bool {
	if setting.Base != nil && p.Hides(setting.Base.Layer, setting.Base.Setting) {
		return true
	}
	if p.isPrivateLayer(layer) || !p.DeclaredByPeer(layer, setting) && p.usage.MayBeMisspelt(p.Root, setting.Name) {
		return true
	}
	// What is typed over a secret may hold the rest of it, or be a guess at it.
	return p.Options.Peers.hides(p, layer, setting) || !layer.Kind.IsInFile() && p.isPeerSecret(setting.Name)
}

// isPeerSecret reports whether another root makes a secret of any setting of a variable.
func (p *Loaded) isPeerSecret(variable string) bool {
	return p.Options.Peers != nil && slices.ContainsFunc(p.Inputs.Stack.History(variable), func(placed layers.Placed) bool {
		return p.Options.Peers.hides(p, placed.Layer, placed.Setting)
	})
}

// Policy says what may be shown. It seals what a guest has changed, since any of its secrets may be a guess.
func (p *Loaded) Policy() redact.Policy {
	policy := redact.NewPolicy(p.Options.ShowSensitive)
	if p.IsGuest() && p.HasWhatIfs {
		return policy.ForGuest()
	}
	return policy
}
