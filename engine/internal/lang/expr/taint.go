package expr

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
)

// Taint says what a value may hold besides plain known content. It errs toward
// too much, and spares a walk over a large value where it is empty.
type Taint uint8

// The taints.
const (
	// AfterApply is an unknown that Terraform has in its plan too.
	AfterApply Taint = 1 << iota
	// Offline is an unknown that Terraform would know, or that an error left.
	Offline
	// Secret is a sensitive or ephemeral mark.
	Secret
	// Generated is the name of a file that a data source writes while planning.
	Generated
	// FromJSON is a value from a state or a plan that does not record its type, so that a set is a tuple.
	FromJSON
)

// Narrow drops the taints that a value turns out not to have.
func (t Taint) Narrow(v cty.Value) Taint {
	if t&Secret != 0 && !fastcty.ContainsMarked(v) {
		t &^= Secret
	}
	if t&(AfterApply|Offline) != 0 && v.IsWhollyKnown() {
		t &^= AfterApply | Offline
	}
	return t
}

// LacksType reports whether a value with this taint may have a hole whose type
// Terraform knows. Such a hole can make elements look as if they had no type in common.
func (t Taint) LacksType(v cty.Value) bool {
	return t&Offline != 0 && !v.IsWhollyKnown() && open.Close(v).Type().HasDynamicTypes()
}

// Taint gives the taints of everything that an expression refers to. It is the
// same for all iterations, so a tracer sees what the evaluation saw.
func (f *Frame) Taint(e Expr) Taint {
	taint, kept := f.taints[e]
	if !kept {
		taint = f.taintOf(e)
	}
	if _, isRef := e.(*Ref); !kept && !isRef {
		f.taints[e] = taint
	}
	return taint
}

// TaintOnce is Taint for an expression that is evaluated once in a frame.
func (f *Frame) TaintOnce(e Expr) Taint { return f.taintOf(e) }

// taintOf keeps nothing, since few of an expression's parts are ever asked about.
func (f *Frame) taintOf(e Expr) Taint {
	switch e := e.(type) {
	case *hclsyntax.LiteralValueExpr:
		return (Offline | Secret).Narrow(e.Val)
	case *Ref:
		switch {
		case e.Kind == RefTemplate:
			return FrameOf(f.CallerScope).Taint(f.Caller)
		case e.Loop == nil && f.Run.SecretsAsUnknown && f.Host.Taint(e)&Secret != 0:
			return f.Host.Taint(e) | Offline
		case e.Loop == nil:
			return f.Host.Taint(e)
		case e.Loop.Kind == LoopSelf:
			return AfterApply | Secret
		default:
			return f.Taint(e.Loop.Collection)
		}
	}
	taint, ok := f.taints[e]
	if ok {
		return taint
	}
	var few [8]Expr
	for _, child := range childrenIn(few[:0], e) {
		taint |= f.taintOf(child)
	}
	switch e := e.(type) {
	case *For:
		if taint&FromJSON != 0 { // its keys may be unknown
			taint |= Offline
		}
	case *Call:
		if taint |= ownTaint(e.Traits); e.Traits.Has(funcs.ReadsFile) && (f.Run.Guarded || taint&Generated != 0) {
			taint |= Offline
		}
		if e.encodesSecret || e.readsPrivateFiles(f.Run) {
			taint |= Secret
		}
		if e.secretMeetsGuess(f.Root) {
			taint |= Offline
		}
	case Foreign:
		taint |= Offline | Secret
	}
	return taint
}

func ownTaint(f *funcs.Function) Taint {
	switch {
	case f.Has(funcs.MarksSensitive):
		return Secret
	case f.Has(funcs.Impure):
		return AfterApply
	case f.Flow == funcs.Renders: // the template may call any of these
		return AfterApply | Secret
	case f.Flow == funcs.RunsInProvider:
		return Offline
	}
	return 0
}
