// Package eval evaluates a configuration with one stack of layers.
//
// Each declaration of each module instance is a Cell, evaluated when it is first
// read and then kept. Evaluate forces them all, so a Result never changes after
// it returns. An error leaves an unknown in its place, and is reported once.
package eval

import (
	"context"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/engine/internal/load/supplied"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
	"github.com/tfpeel/tfpeel/model"
)

// Inputs is all that an evaluation depends on.
type Inputs struct {
	Config  *config.Config
	Library *expr.Library
	// Stack is every layer. Those after Last are not applied.
	Stack layers.Stack
	Last  int

	// Workspace may be model.UnknownWorkspace, and then WorkspaceNote says why. WorkspaceAt is where a pipeline selects it.
	Workspace, WorkspaceNote string
	WorkspaceAt              hcl.Range

	State       supplied.State
	Assumptions []*supplied.Assumption
	// SecretsAsUnknown leaves unknown what is sensitive in the state and the assumptions.
	SecretsAsUnknown bool
	Guesses          Guesses
	// Secrets holds the parts of declarations that the configuration uses as secrets.
	Secrets map[*config.Decl][]secret.Part
	// Hides, if set, picks the settings that are masked whatever their variables declare.
	Hides func(*layers.Layer, *layers.Setting) bool
	// MissingIsUnknown is for a deployment, whose secrets and state are elsewhere. A required variable
	// that nothing sets is then an unknown, and a count on an id waits, each with a note and no error.
	MissingIsUnknown bool
	Plan             Planned
	// Generated holds the files that Terragrunt generates, by name.
	Generated map[string]link.Generated
	Links     Links
}

// Result is an evaluated configuration.
type Result struct {
	Inputs
	Root *Module
	// Modules lists every module instance, each after its parent.
	Modules  []*Module
	Problems []*Problem
	// Reads lists what reads the outputs of a state.
	Reads []link.Read
	// Unread holds the keys of the data sources whose roots were not evaluated, since no expression names them.
	Unread []string
	// Run holds the loops that were evaluated, for one tracer to reuse.
	Run *expr.Run

	problems         map[problemKey]*Problem
	instances, cells int
	guessReach       guessReach
	// namesRead holds what the expressions of a module refer to.
	namesRead map[*config.Module]map[string]bool
}

// Module is one instance of a module.
type Module struct {
	*config.Tree
	Result *Result
	// Address is empty for the root.
	Address string
	// Instance is the instance of the call that made it, and nil for the root.
	Instance *Instance
	// Cells are in the order of Decls.
	Cells []Cell

	// inputScope is the caller's scope, in which all the inputs are evaluated.
	inputScope expr.Scope
}

// Cell is a declaration in a module instance.
type Cell struct {
	*config.Decl
	Module *Module
	State  model.BlockState

	// Value is that of a variable, local or output, or of a block's repetition.
	Value cty.Value
	Taint expr.Taint
	// Given is a variable's value before its type was applied.
	Given  cty.Value
	Origin Origin
	// HasEvalError is set if an error in the declaration itself left an unknown in its value.
	HasEvalError bool

	// Instances of a for_each are in the order of their keys.
	Instances []*Instance

	progress progress
	// bodyTaint is that of what a resource's instances write.
	bodyTaint expr.Taint
	// shared holds the inputs that are the same for each instance of a call.
	shared     map[string]*Cell
	referenced *referenced
}

type progress uint8

const (
	untouched progress = iota
	started
	finished
)

// Origin says where a variable's value came from.
type Origin uint8

// The origins of a variable. The last two leave it unknown.
const (
	FromDefault Origin = iota
	FromLayer
	FromCaller
	// FromNull is the default, because the value given was null and may not be.
	FromNull
	// SetByLaterLayer is for a required variable that only a layer after Inputs.Last sets.
	SetByLaterLayer
	NotSet
)

// Instance is one instance of a resource or of a call.
type Instance struct {
	Cell *Cell
	// Key is cty.NilVal for a block that has none. Each is each.value.
	Key, Each cty.Value
	Address   string
	// Written is an object of what the configuration sets.
	Written cty.Value
	// Child is the module of a loaded call.
	Child *Module

	once  sync.Once
	value cty.Value
	// taint is that of value, for a resource.
	taintOnce sync.Once
	taint     expr.Taint
	// stored is the object in the state, or cty.NilVal if its fate is not to be kept.
	stored cty.Value
	fate   fate
	// formulas give the attributes that follow from the configuration.
	formulas map[string]Formula
	// root is set for a data source that reads a state.
	root *link.Root
}

// Evaluate works out every value. It fails only if ctx ends.
func Evaluate(ctx context.Context, inputs Inputs) (*Result, error) {
	r := &Result{Inputs: inputs, Run: expr.NewRun(inputs.Library), problems: map[problemKey]*Problem{}}
	r.Reads, r.namesRead = slices.Clone(inputs.Links.Dependencies), map[*config.Module]map[string]bool{}
	err := r.Run.Do(ctx, func() {
		r.guessReach = inputs.Guesses.reachIn(inputs.Config)
		r.report(nil, "", inputs.Config.Diags)
		for _, slot := range inputs.Stack[:inputs.Last+1] {
			if !slot.Off {
				r.report(nil, "", slot.Diags)
			}
		}
		r.Root = r.newModule(inputs.Config.Root, nil)
		for i := 0; i < len(r.Modules); i++ { // calls add to it
			r.Modules[i].finish()
		}
		r.validate()
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Result) newModule(tree *config.Tree, instance *Instance) *Module {
	m := &Module{Tree: tree, Result: r, Instance: instance, Cells: make([]Cell, len(tree.Decls))}
	if instance != nil {
		m.Address = instance.Address
	}
	for i, decl := range tree.Decls {
		m.Cells[i] = Cell{Decl: decl, Module: m}
	}
	r.Modules = append(r.Modules, m)
	return m
}

func (m *Module) finish() {
	for i := range m.Cells {
		m.Cells[i].force()
	}
	for i := range m.Cells {
		if c := &m.Cells[i]; c.Kind == model.BlockModule {
			c.limited(c.gatherInputs)
		} else if len(c.Conditions) > 0 {
			c.limited(c.checkConditions)
		}
	}
}

// Cell finds a declaration's cell by its key, or gives nil.
func (m *Module) Cell(key string) *Cell {
	if decl := m.Decl(key); decl != nil {
		return &m.Cells[decl.Index]
	}
	return nil
}

// Path is the module's address as steps.
func (m *Module) Path() address.Path {
	if m.Instance == nil {
		return nil
	}
	return m.Instance.LocalPath().Under(m.Instance.Cell.Module.Path()...)
}

// Qualify puts the module's address in front of an address within it.
func (m *Module) Qualify(local string) string {
	if m.Address == "" {
		return local
	}
	return m.Address + "." + local
}

// Address is the cell's full address.
func (c *Cell) Address() string { return c.Module.Qualify(c.Key) }

// force evaluates the cell, unless that has begun already.
func (c *Cell) force() {
	if c.progress != untouched {
		return
	}
	c.progress, c.Value, c.Taint, c.State = started, cty.DynamicVal, expr.Offline, model.Failed
	if c.HasSyntaxError || c.Module.Result.Config.InCycle(c.Module.Tree, c.Decl) {
		c.HasEvalError = true
	} else {
		c.limited(c.evaluate)
	}
	c.progress = finished
}

func (c *Cell) evaluate() {
	c.Module.Result.Run.Spend(1)
	switch c.Kind {
	case model.BlockVariable:
		c.variable()
	case model.BlockLocal:
		c.setValue(c.compute(c.Expr, c.scope()))
	case model.BlockOutput:
		c.output()
	case model.BlockModule:
		c.call()
	default:
		c.resource()
	}
}

// limited runs a part of the evaluation, and makes a limit that it passes an error of the cell.
func (c *Cell) limited(part func()) {
	if diag := c.Module.Result.Run.Limited(c.Range, part); diag != nil {
		c.fail(diag)
		if c.progress == started {
			c.Value, c.Taint, c.State, c.Instances = cty.DynamicVal, expr.Offline, model.Failed, nil
		}
	}
}

func (c *Cell) fail(diags ...*hcl.Diagnostic) {
	if len(diags) > 0 {
		c.HasEvalError = c.HasEvalError || c.progress == started
		c.Module.Result.report(c, c.Address(), diags)
	}
}

func (c *Cell) scope() expr.Scope { return c.Module.Result.Run.Scope(c.Module) }

// InstanceAt finds one of the module's own instances by its full address.
func (m *Module) InstanceAt(full string) *Instance {
	for i := range m.Cells {
		for _, instance := range m.Cells[i].Instances {
			if instance.Address == full {
				return instance
			}
		}
	}
	return nil
}
