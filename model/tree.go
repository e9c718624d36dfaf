package model

import (
	"iter"
	"time"
)

// Snapshot is a configuration evaluated with its first layers. It never
// changes, and may be shared.
type Snapshot struct {
	// Layer is the index of the last layer that was applied.
	Layer int
	Root  *Module
	// Diagnostics holds errors and load warnings, but no findings.
	Diagnostics []Diagnostic
	// Instances counts resource and data instances in all modules.
	Instances int
}

// Module is the root module or one instance of a call.
type Module struct {
	// Address is empty for the root.
	Address string
	// Blocks are ordered by kind, and then as they are written.
	Blocks []*Block
}

// BlockKind is the kind of a named thing in a module.
type BlockKind string

// The kinds of block. The first three are also the modes of a JSON plan.
const (
	BlockResource  BlockKind = "managed"
	BlockData      BlockKind = "data"
	BlockEphemeral BlockKind = "ephemeral"
	BlockModule    BlockKind = "module"
	BlockVariable  BlockKind = "variable"
	BlockLocal     BlockKind = "local"
	BlockOutput    BlockKind = "output"
	BlockProvider  BlockKind = "provider"
)

// Repetition is the argument that decides a block's instances, if it has one.
type Repetition string

// The repetitions. Enabled is OpenTofu's lifecycle argument.
const (
	Once    Repetition = ""
	Count   Repetition = "count"
	ForEach Repetition = "for_each"
	Enabled Repetition = "enabled"
)

// BlockState says how far a block was evaluated.
type BlockState string

// The states. A waiting block's instances depend on something unknown offline.
// A failed one has an error in its repetition or, for a named value, in itself.
const (
	Evaluated BlockState = "evaluated"
	Waiting   BlockState = "waiting"
	Failed    BlockState = "failed"
)

// Block is a resource, data source, module call, provider block, variable, local or output.
type Block struct {
	Kind BlockKind
	// Address is complete, as in module.m["a"].var.v or output.o.
	Address string
	// Type is a resource's type.
	Type, Name string
	Place      Place
	State      BlockState

	// Repetition and Instances belong to resources and module calls. A provider block has instances too.
	Repetition Repetition
	Instances  []Instance

	// Source is a module call's. Loaded is false if its files are not at hand.
	Source string
	Loaded bool
	// Fetchable is set for a call that is not loaded, if "tfpeel get" can get its module.
	Fetchable bool
	// Checkout is set for a call that is not loaded, if its module is in a checkout that is missing.
	Checkout *Checkout
	// Fetched is when the module was fetched, if its ref or version may since have moved.
	Fetched time.Time

	// Value belongs to variables, locals and outputs.
	Value Value
	// Set is true for a variable that a layer or its caller gave a value.
	Set bool
	// Missing is true for a required variable that nothing has set so far.
	Missing bool
}

// Instance is one instance of a resource or of a module call.
type Instance struct {
	Address string
	// Key is as in the address: ["a"], [0] or nothing.
	Key string
	// Value is an object of what the configuration writes: a resource's
	// arguments and nested blocks, or a call's inputs.
	Value Value
	// Module is the content of a loaded call.
	Module *Module
}

// All yields the blocks of the module and of every module below it.
func (m *Module) All() iter.Seq[*Block] {
	return func(yield func(*Block) bool) { m.walk(yield) }
}

func (m *Module) walk(yield func(*Block) bool) bool {
	for _, block := range m.Blocks {
		if !yield(block) {
			return false
		}
		if block.Kind != BlockModule {
			continue
		}
		for _, instance := range block.Instances {
			if instance.Module != nil && !instance.Module.walk(yield) {
				return false
			}
		}
	}
	return true
}

// IsResource reports whether the block is a resource of any mode.
func (b *Block) IsResource() bool {
	return b.Kind == BlockResource || b.Kind == BlockData || b.Kind == BlockEphemeral
}
