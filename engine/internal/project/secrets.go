package project

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
	"github.com/tfpeel/tfpeel/model"
)

// MarkedSetting gives a setting's value with its secrets marked. Whatever shows or saves a setting asks it.
func (p *Loaded) MarkedSetting(layer *layers.Layer, setting *layers.Setting) cty.Value {
	if p.Hides(layer, setting) {
		return setting.Value.Mark(model.Hidden)
	}
	return p.usage.Marked(p.Root, setting.Name, setting.Value)
}

// isPrivateLayer reports whether a layer's values are from a private file.
func (p *Loaded) isPrivateLayer(layer *layers.Layer) bool {
	if layer.Kind == model.LayerPlan {
		return p.Files.IsPrivate(p.Options.Plan)
	}
	return layer.Kind.IsInFile() && p.Files.IsPrivate(layer.Name)
}

// marked marks the secrets in a value that was read from a file of state, of a plan or of assumptions.
func (p *Loaded) marked(file, name string, v cty.Value) cty.Value {
	if p.Files.IsPrivate(file) {
		return secret.Hide(v)
	}
	v, _ = secret.Mark(name, v)
	return v
}

func (p *Loaded) markAssumption(a *supplied.Assumption) {
	a.Value = p.marked(a.Range.Filename, a.Pattern[len(a.Pattern)-1].Name, a.Value)
}

// markStored marks the secrets in the state and the plan, which are this project's own copies.
func (p *Loaded) markStored() {
	markAll := func(file string, state supplied.State) {
		for address, object := range state {
			object.Value = p.marked(file, "", object.Value)
			state[address] = object
		}
	}
	markAll(p.Options.State, p.Inputs.State)
	saved := p.Inputs.Plan.Real
	if saved == nil {
		return
	}
	markAll(p.Options.Plan, saved.After)
	for i := range saved.Changes {
		change := &saved.Changes[i]
		change.Before, change.After = p.marked(p.Options.Plan, "", change.Before), p.marked(p.Options.Plan, "", change.After)
	}
}

// readsPrivateCode reports whether a private file was read as configuration, whose literals then have to be left unknown.
func (p *Loaded) readsPrivateCode() bool {
	return p.secretRanges == nil && p.Files.HasPrivate() && slices.ContainsFunc(p.Files.Paths(), func(file string) bool {
		extension := path.Ext(strings.TrimSuffix(file, ".json"))
		isCode := extension == ".tf" || extension == ".tofu" || p.Unit != nil && (extension == ".hcl" || extension == ".tfvars")
		_, read := p.Files.Cached("/" + file)
		return isCode && read && path.Base(file) != ".terraform.lock.hcl" && p.Files.IsPrivate("/"+file)
	})
}

func (p *Loaded) inPrivateFile(at hcl.Range) bool { return p.Files.IsPrivate(at.Filename) }
