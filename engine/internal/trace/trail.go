// Package trace answers where a value came from, by walking backward from it.
//
// Each step asks of an expression, a scope and a path which operand made that
// part of the value: for merge(a, b) and .size, it goes on to b.size if b has
// one. [Tracer.Operands] and [Forward] look the other way, from an expression
// into the parts of it that were evaluated.
//
// Values come from the evaluator and are kept, with an index for each loop and
// each large collection, so that a second question costs only its own path.
package trace

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/model"
)

// Role is the part that something plays for the value being traced.
type Role uint8

// The roles, as in model.Provenance.
const (
	InValue Role = iota
	Overridden
	Selects
)

// Query says how much to find out. Origins are always found.
type Query struct {
	Steps, Overridden, SelectedBy bool
	// HolesOnly follows only what is unknown.
	HolesOnly bool
	// FollowFailed is a failed selection to follow as far as it got.
	FollowFailed Node
	// Observe, if set, sees each place that the walk passes. If it returns
	// false, the walk goes no further from there.
	Observe func(Visit) bool
}

// Everything is the query behind "why".
var Everything = Query{Steps: true, Overridden: true, SelectedBy: true}

// Visit is one place on a walk: an expression, or else a named value or instance.
type Visit struct {
	Node     Node
	Cell     *eval.Cell
	Instance *eval.Instance
	Path     address.Path
	// Value is the part at Path.
	Value cty.Value
	Role  Role
	// Copied is set while Value is the traced value itself, perhaps in another type,
	// and not merely something that it was computed from.
	Copied bool
}

// Trail is what a walk found.
type Trail struct {
	Origins, Overridden, SelectedBy []Source
	Steps                           []TrailStep
}

// Hole says why a value is unknown.
type Hole uint8

// The holes. Only Computed and Impure are unknown in Terraform's own plan.
const (
	NoHole Hole = iota
	// Computed is an attribute that only the provider can set.
	Computed
	// Impure is the result of a function that gives a new one on each apply.
	Impure
	// Unwritten is an attribute that the provider may well fill in while planning.
	Unwritten
	DataSource
	NotLoaded
	ProviderFunction
	// SetLater and Unset are required variables.
	SetLater
	Unset
	// LeftByError is what an error left.
	LeftByError
)

// Source is where a value, or a part of one, is written.
type Source struct {
	Kind  model.OriginKind
	Range hcl.Range
	Layer int
	// Name and Note are as in model.Origin.
	Name, Note string
	// Value is marked if the walk came through a secret.
	Value cty.Value
	// Secret is set if it was made sensitive, and not merely joined to a secret.
	Secret bool
	Hole   Hole
	// Instance is the one whose attribute is unknown, assumed or from state, and
	// Path leads to that attribute.
	Instance *eval.Instance
	Path     address.Path
	// Root is set where the walk ends at the part of another root's outputs that Output leads to.
	Root   *link.Root
	Output address.Path
	// UnsetOptional is set for the null of an optional() that was left out.
	UnsetOptional bool
}

// TrailStep is a model.Step before its text is cut from the source.
type TrailStep struct {
	Depth int
	Kind  model.StepKind
	Range hcl.Range
	// Text is used if it is set. Otherwise Value is, and failing that Range.
	Text  string
	Value cty.Value
	// Note is followed by Bindings.
	Note     string
	Bindings []Binding
	Layer    int
	Address  string
}

// Binding is a name and its value, which is marked if it must not be shown.
type Binding struct {
	Name  string
	Value cty.Value
}
