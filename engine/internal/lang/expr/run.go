package expr

import (
	"context"
	"reflect"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
)

type (
	// Expr is a node of a tree, compiled or not.
	Expr = hclsyntax.Expression
	// Scope holds the names that an expression can see.
	Scope = *hcl.EvalContext
)

// LimitSummary is the summary of every error about a limit of tfpeel's own.
const LimitSummary = "Evaluation limit exceeded"

// Host is the module instance that references are read from.
type Host interface {
	// Read gives the value that a reference starts at, and the steps that remain.
	Read(ref *Ref) (cty.Value, hcl.Traversal, hcl.Diagnostics)
	// Taint describes the value that Read gives.
	Taint(ref *Ref) Taint
	// MeetsGuess reports whether a call is in an expression that may read a guest's value.
	MeetsGuess(call *Call) bool
	// HasProvider reports whether the module requires a provider of this name.
	HasProvider(name string) bool
}

// Run is the state of one evaluation or trace. It is not safe for concurrent use.
type Run struct {
	*Library
	// SecretsAsUnknown hides sensitive values from expressions, for text typed by a guest.
	SecretsAsUnknown bool
	// NeverRefused is for questions about values that a Budget has allowed already. They are only slowed down.
	NeverRefused bool

	ctx    context.Context
	frames map[Host]Scope

	work, ceiling, nextPoll int
	// built estimates the bytes made so far, which may not pass room.
	built, room int
	// longest is the length of the longest string built.
	longest int
	// depth estimates the stack in use, in levels of expression.
	depth int
	// untried counts the operations that met an unknown, and so may fail on the real value. try and can read it.
	untried int
	nest    loopNest
	used    usage
}

// NewRun starts an evaluation.
func NewRun(library *Library) *Run {
	return &Run{Library: library, frames: map[Host]Scope{}}
}

// Frame is what the scopes of one module instance, or one template, share.
type Frame struct {
	Run  *Run
	Host Host
	// Root is the outermost scope.
	Root Scope
	// Caller and CallerScope are the call that is rendering this template.
	Caller      *Call
	CallerScope Scope

	memos  map[*Memo]memoized
	taints map[Expr]Taint
	// members holds, for a search in a constant list, the first position of each string.
	members map[*Call]map[string]int
}

// Hidden variables start with a character that no identifier can.
const (
	frameVar  = "#frame"
	keyVar    = "#key"
	secretVar = "#secret"
)

var frameType = cty.Capsule("frame", reflect.TypeFor[Frame]())

// Scope gives the outermost scope of a module instance. The host may be nil for
// expressions that were compiled as constants.
func (r *Run) Scope(host Host) Scope {
	scope, ok := r.frames[host]
	if !ok {
		scope = r.rootScope(&Frame{Host: host}, map[string]cty.Value{})
		r.frames[host] = scope
	}
	return scope
}

func (r *Run) rootScope(frame *Frame, variables map[string]cty.Value) Scope {
	variables[frameVar] = cty.CapsuleVal(frameType, frame)
	frame.Run, frame.Root = r, &hcl.EvalContext{Variables: variables, Functions: r.functions}
	frame.memos, frame.taints, frame.members = map[*Memo]memoized{}, map[Expr]Taint{}, map[*Call]map[string]int{}
	return frame.Root
}

// FrameOf gives the frame that a scope belongs to.
func FrameOf(scope Scope) *Frame {
	for scope.Parent() != nil {
		scope = scope.Parent()
	}
	frame, _ := scope.Variables[frameVar].EncapsulatedValue().(*Frame) // rootScope put it there
	return frame
}

// A limit or a cancellation unwinds by panic, since try, can and conditionals
// would swallow a diagnostic.
type cancelled struct{ err error }

// LimitError says that a request passed one of tfpeel's own limits.
type LimitError struct{ diag *hcl.Diagnostic }

func (e *LimitError) Error() string { return e.diag.Detail }

// Do runs one request with a fresh budget. It fails if ctx ends, with a
// *LimitError if a limit is passed outside any Limited, and with a *bug.Error
// at any other panic. No caller may drop that error.
func (r *Run) Do(ctx context.Context, request func()) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	r.ctx, r.work, r.nextPoll, r.ceiling = ctx, 0, 0, limits.Work
	r.built, r.room = 0, limits.Built
	defer func() {
		r.leaveBudget()
		r.ctx, r.depth, r.nest = nil, 0, loopNest{}
		switch stop := recover().(type) {
		case nil:
		case cancelled:
			err = stop.err
		case *LimitError:
			err = stop
		default:
			err = bug.New(stop)
		}
	}()
	request()
	return nil
}

// Limited runs one part of a request with a share of the budget. If the part
// passes a limit, Limited gives that error and the request goes on. Any other
// panic goes on to Do.
func (r *Run) Limited(at hcl.Range, part func()) (diag *hcl.Diagnostic) {
	ceiling, room, depth, outer := r.ceiling, r.room, r.depth, r.nest
	r.ceiling, r.room = min(limits.Work, r.work+limits.ValueWork), min(limits.Built, r.built+limits.ValueBuilt)
	r.nest = loopNest{}
	untried := r.untried // no try around a reference catches the errors of what it names
	defer func() {
		r.untried = untried
		r.ceiling, r.room, r.depth, r.nest = max(ceiling, r.ceiling), max(room, r.room), depth, outer
		switch stop := recover().(type) {
		case nil:
		case *LimitError:
			diag = stop.diag
			if diag.Subject.Filename == "" {
				diag.Subject = at.Ptr()
			}
		default:
			panic(stop)
		}
	}()
	part()
	return nil
}

// Spend counts steps of work, and stops the request if it is over its budget or
// cancelled.
func (r *Run) Spend(steps int) {
	if r.work += steps; r.work < r.nextPoll {
		return
	}
	r.nextPoll = r.work + 1024
	if err := r.ctx.Err(); err != nil {
		panic(cancelled{err})
	}
	if r.Budget != nil {
		r.useBudget()
	}
	if r.work > r.ceiling {
		r.nextPoll = 0
		AbortOverLimit(hcl.Range{}, "This takes more than the work limit of %d steps for one value, or %d for a whole configuration.",
			limits.ValueWork, limits.Work)
	}
}

// Descend notes that the stack grows by some levels, or shrinks if negative.
func (r *Run) Descend(levels int, at hcl.Range) {
	if r.depth += levels; r.depth > limits.ReferenceDepth {
		AbortOverLimit(at, "References are chained deeper than the limit of %d levels.", limits.ReferenceDepth)
	}
}

// AbortOverLimit stops the Limited part because it passed a limit.
func AbortOverLimit(at hcl.Range, detail string, args ...any) {
	panic(&LimitError{Limitf(at, detail, args...)})
}

// Limitf makes the error about a limit of tfpeel's own.
func Limitf(at hcl.Range, detail string, args ...any) *hcl.Diagnostic {
	return OverLimit.Mark(syntax.Errorf(at, LimitSummary, detail, args...))
}
