package engine

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/files"
	"github.com/tfpeel/tfpeel/engine/internal/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/secrets"
	"github.com/tfpeel/tfpeel/engine/internal/supplied"
	"github.com/tfpeel/tfpeel/engine/internal/syntax"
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

// pending is a snapshot that one caller at a time may be evaluating.
type pending struct {
	turn         turn
	own, guarded *Snapshot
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
		if slot.Damaged && !slot.Off {
			return true
		}
	}
	return p.inputs.Config.Damaged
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
	if decl := root.Decl("var." + variable); secrets.IsSecret(decl) || decl == nil && root.Damaged {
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

// CommandLine gives the plan command, for a POSIX shell, that applies the same
// layers. It cannot leave out a file that Terraform reads by itself, and says so.
func (p *Project) CommandLine() string {
	words, remark := []string{"terraform", "plan"}, ""
	if p.inputs.Config.Tofu {
		words[0] = "tofu"
	}
	if p.Workspace() != "default" {
		words = slices.Insert(words, 0, "TF_WORKSPACE="+shellWord(p.Workspace()))
	}
	automatic := 0
	for _, slot := range p.inputs.Stack[1:] {
		switch {
		case slot.Off && slot.Automatic != 0:
			remark += " " + model.Printable(slot.Name)
		case slot.Off:
		case slot.Automatic > automatic && words[len(words)-1] == "plan":
			automatic = slot.Automatic
		case slot.Kind == model.LayerFile:
			words = append(words, shellWord("-var-file="+slot.Name))
		default:
			for _, setting := range slot.Settings {
				value := p.setTo(setting.Name, setting.Value)
				text := value.String()
				if decl := p.inputs.Config.Root.Decl("var." + setting.Name); decl == nil || decl.Constraint.TakesText() {
					text = value.Content()
				}
				words = append(words, "-var", shellWord(setting.Name+"="+text))
			}
		}
	}
	if remark != "" {
		remark = " # first move away:" + remark
	}
	return strings.Join(words, " ") + remark
}

func shellWord(word string) string {
	if strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_=./") == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// At evaluates the configuration with layers 0 to layer, once. It fails only if
// ctx ends or there is no such layer.
func (p *Project) At(ctx context.Context, layer int) (*Snapshot, error) {
	if layer < 0 || layer >= len(p.inputs.Stack) {
		return nil, fmt.Errorf("there is no layer %d: the last is %d", layer, len(p.inputs.Stack)-1)
	}
	slot := p.pending(layer)
	if err := slot.turn.take(ctx); err != nil {
		return nil, err
	}
	defer slot.turn.give()
	if slot.own == nil {
		owner := p
		if p.served != nil && p.served.cache == p.cache {
			owner = p.served
		}
		own, err := owner.evaluate(ctx, layer)
		if err != nil {
			return nil, err
		}
		slot.own = own
	}
	if p.served == nil || slot.own.project.served != nil {
		return slot.own, nil
	}
	if slot.guarded == nil {
		slot.guarded = &Snapshot{Snapshot: slot.own.Snapshot, project: p, answers: slot.own.answers}
	}
	return slot.guarded, nil
}

func (c *cache) pending(layer int) *pending {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.snapshots == nil {
		c.snapshots = map[int]*pending{}
	}
	if c.snapshots[layer] == nil {
		c.snapshots[layer] = &pending{turn: newTurn()}
	}
	return c.snapshots[layer]
}

func (p *Project) evaluate(ctx context.Context, layer int) (*Snapshot, error) {
	inputs := p.inputs
	inputs.Last = layer
	result, err := eval.Evaluate(ctx, inputs)
	if err != nil {
		return nil, err
	}
	s := newSnapshot(p, result)
	if err := result.Run.Do(ctx, func() { s.Snapshot = s.explainer.Snapshot() }); err != nil {
		return nil, err
	}
	return s, p.markCured(ctx, s)
}

// markCured notes the errors that a later layer makes go away for good.
func (p *Project) markCured(ctx context.Context, s *Snapshot) error {
	if s.Layer == len(p.inputs.Stack)-1 || len(s.Diagnostics) == 0 || s.Diagnostics[0].Severity != model.Error {
		return nil
	}
	next, err := p.At(ctx, s.Layer+1)
	if err != nil {
		return err
	}
	last, err := p.At(ctx, len(p.inputs.Stack)-1)
	if err != nil {
		return err
	}
	for i := range s.Diagnostics {
		d := &s.Diagnostics[i]
		same := func(other model.Diagnostic) bool { return other.Summary == d.Summary && other.Place == d.Place }
		if d.Severity != model.Error || slices.ContainsFunc(last.Diagnostics, same) {
			continue
		}
		d.CuredBy = next.Layer
		if later := slices.IndexFunc(next.Diagnostics, same); later >= 0 {
			d.CuredBy = next.Diagnostics[later].CuredBy
		}
	}
	return nil
}
