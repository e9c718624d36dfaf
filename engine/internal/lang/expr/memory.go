package expr

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
)

// Rough sizes in go-cty. A slot of a tuple or an object holds a type and a value.
const (
	elementBytes = 16
	slotBytes    = 2 * elementBytes
	// shortText is the longest string that counts as a slot alone.
	shortText = 1024
)

// objectBytes is the size of an object's two maps, which have room for at least
// eight attributes.
func objectBytes(attributes int) int { return max(attributes, 8) * 3 * slotBytes }

// builtBytes estimates the tuples and objects that an expression writes out.
// Loops inside it count their own, and a Memo is built once.
func builtBytes(e Expr) (total int) {
	Walk(e, func(node Expr) bool {
		switch node := node.(type) {
		case *For, *Memo:
			return false
		case *hclsyntax.TupleConsExpr:
			total += (2 + len(node.Exprs)) * slotBytes
		case *hclsyntax.ObjectConsExpr:
			total += objectBytes(len(node.Items))
		}
		return true
	})
	return total
}

// build counts bytes, and stops the Limited part if they are too many.
func (r *Run) build(bytes int, at hcl.Range) {
	if bytes > 0 && r.built+bytes > r.room {
		AbortOverLimit(at, "This builds more than the memory limit of %d MiB for one value, or %d MiB for a whole configuration.",
			limits.ValueBuilt>>20, limits.Built>>20)
	}
	if r.built += bytes; r.built > limits.GuestBuilt {
		r.refuse("This is too large for a shared server: it builds more than %d MiB. Try a part of it, or run tfpeel yourself.",
			limits.GuestBuilt>>20)
	}
}

func (r *Run) buildText(length int, at hcl.Range) {
	r.Spend(length / 16)
	if length > shortText {
		r.longest = max(r.longest, length)
		r.build(length, at)
	}
}

func checkText(length int, at hcl.Range) {
	if length > limits.StringBytes {
		AbortOverLimit(at, "This text is longer than the limit of %d MiB.", limits.StringBytes>>20)
	}
}

// CheckSize refuses a result that is too large to show, as one of some copies like
// it. It gives an estimate of the number of its parts.
func (r *Run) CheckSize(v cty.Value, copies int, at hcl.Range) (parts int) {
	parts = countNodes(v, at)
	if r.Budget != nil {
		exact := countParts(v, limits.GuestParts)
		r.checkGuestParts(float64(exact+instanceParts) * float64(copies))
		r.Spend(exact / 8)
	}
	// A long string costs nothing to share, and its full length each time it is
	// printed. Measuring takes a walk, so it waits until that could matter.
	if parts*copies > limits.ValueBuilt/(r.longest+1) {
		length := funcs.TextBytes(v)
		checkText(length, at)
		r.Spend(parts / 4)
		r.build(length, at)
	}
	return parts
}
