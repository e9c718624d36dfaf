package engine

import (
	"io/fs"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/files"
	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
	"github.com/tfpeel/tfpeel/engine/internal/secrets"
	"github.com/tfpeel/tfpeel/model"
)

// Project is a configuration and its layers, read but not evaluated.
type Project struct {
	fsys    fs.FS
	options Options
	files   files.Reader
	// inputs lacks only the last layer to apply.
	inputs eval.Inputs

	// whatIfs are applied again after each reading of the files.
	whatIfs []func(*Project) error
	edits   map[string]string
	// served is the host's project, if this one is a guest's.
	served *Project
	hidden func(hcl.Range) bool

	*cache
}

// cache holds what is worked out once for a project.
type cache struct {
	mu        sync.Mutex
	snapshots map[int]*pending

	written, everyLayer lazy[*secrets.Ranges]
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

// HasSyntaxErrors reports whether a module or a layer has a file that does not parse.
func (p *Project) HasSyntaxErrors() bool {
	for _, slot := range p.inputs.Stack {
		if slot.HasSyntaxError && !slot.Off {
			return true
		}
	}
	return p.inputs.Config.HasSyntaxError
}

// Layers lists the layers in the order applied. The first is the defaults.
func (p *Project) Layers() []model.Layer {
	all := make([]model.Layer, len(p.inputs.Stack))
	for i, slot := range p.inputs.Stack {
		all[i] = model.Layer{Index: i, Kind: slot.Kind, Name: slot.Name, Off: slot.Off}
	}
	return all
}

// Settings lists every default and assignment of a root variable, by layer and
// then as written.
func (p *Project) Settings() (all []model.Setting) {
	root := p.inputs.Config.Root
	for _, decl := range root.Decls {
		if decl.Kind == model.BlockVariable && decl.Expr != nil {
			all = append(all, model.Setting{Variable: decl.Name, Place: syntax.PlaceOf(decl.Expr.Range()), Value: p.setTo(decl.Name, decl.Default)})
		}
	}
	for i, slot := range p.inputs.Stack {
		for _, setting := range slot.Settings {
			all = append(all, model.Setting{
				Variable: setting.Name, Layer: i, Place: syntax.PlaceOf(setting.Range),
				Value: p.setTo(setting.Name, setting.Value), Undeclared: root.Decl("var."+setting.Name) == nil,
			})
		}
	}
	return all
}

func (p *Project) setTo(variable string, value cty.Value) model.Value {
	root := p.inputs.Config.Root
	if decl := root.Decl("var." + variable); secrets.IsSecret(decl) || decl == nil && root.HasSyntaxError {
		value = value.Mark(funcs.Sensitive)
	}
	if p.options.ShowSensitive {
		return model.Reveal(value)
	}
	return model.Mask(value)
}

// AssumptionFile gives the assumptions in the form that Options.AssumeFiles takes.
// It is empty if there are none.
func (p *Project) AssumptionFile() []byte {
	if len(p.inputs.Assumptions) == 0 {
		return nil
	}
	return supplied.FormatFile(p.inputs.Assumptions)
}
