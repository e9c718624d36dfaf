// Package bug turns a panic into an error that carries what a bug report needs.
// It is the engine's one way to survive a panic that is not a limit.
package bug

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
)

// Repanic makes New panic again. Tests and fuzzers set it before they start, so
// that a bug stops them even where a caller would drop the error.
var Repanic bool

// Error is a fault in tfpeel or in a library, and not in the user's files.
type Error struct {
	cause, stack string
}

func (e *Error) Error() string { return "internal error in tfpeel: " + e.cause }

// Stack gives the calls that led to the panic. It holds no values.
func (e *Error) Stack() string { return e.stack }

// New describes what recover gave. Call it from the deferred function.
func New(cause any) *Error {
	if Repanic {
		panic(cause)
	}
	switch cause := cause.(type) {
	case *Error:
		return cause
	case runtime.Error:
		return &Error{cause.Error(), string(debug.Stack())}
	default: // its text might quote a secret
		return &Error{fmt.Sprintf("a panic of type %T", cause), string(debug.Stack())}
	}
}

// At describes a panic that a library recovered, with the stack that it kept.
func At(cause runtime.Error, stack []byte) *Error { return &Error{cause.Error(), string(stack)} }

// Catch stores a panic in err. Use it as: defer bug.Catch(&err).
func Catch(err *error) {
	if cause := recover(); cause != nil {
		*err = New(cause)
	}
}

// Is reports whether an error is, or wraps, a bug.
func Is(err error) bool {
	_, isBug := errors.AsType[*Error](err)
	return isBug
}
