package expr

import (
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
)

// Budget is the memory and the processors that the requests of a server's guests share. A request counts as
// heavy once it has run or built more than most ever do. Heavy ones are slowed down, and are the first refused.
type Budget struct {
	// Memory is the size of the process's live heap at which every request is refused.
	Memory int64
	// Time is the longest that one request may take.
	Time time.Duration

	heavy atomic.Int64
	// collected is when a refusal last asked for a collection, in Unix seconds.
	collected atomic.Int64
}

const (
	lightPolls = 16
	lightBytes = 1 << 20
	// instanceParts is what an instance weighs besides its arguments.
	instanceParts = 10
)

// usage is what one request has taken of a Budget.
type usage struct {
	polls            int
	isHeavy          bool
	started, resumed time.Time
}

// refuse ends the whole request, since a snapshot with half its values refused would only mislead.
func (r *Run) refuse(detail string, args ...any) {
	if r.Budget != nil && !r.NeverRefused {
		panic(cancelled{&LimitError{Limitf(hcl.Range{}, detail, args...)}})
	}
}

const shortOfMemory = "The server is short of memory for this now. Try something smaller, or again later."

// Admit is asked for each environment of a guest's matrix. Those are the host's own, and evaluated with no budget. It takes nil.
func (b *Budget) Admit() error {
	if b != nil && b.isFull(true) {
		return &LimitError{Limitf(hcl.Range{}, shortOfMemory)}
	}
	return nil
}

// useBudget is called at each poll.
func (r *Run) useBudget() {
	b, used, now := r.Budget, &r.used, time.Now()
	if used.polls++; used.polls == 1 {
		used.started = now
	}
	if !used.isHeavy && (used.polls > lightPolls || r.built > lightBytes) {
		used.isHeavy, used.resumed = true, now
		b.heavy.Add(1)
	}
	if b.isFull(used.isHeavy) {
		r.refuse(shortOfMemory)
	}
	if now.Sub(used.started) > b.Time {
		r.refuse("This takes longer than the server's limit of %s.", b.Time)
	}
	if !used.isHeavy {
		return
	}
	// Each rests in proportion to how long it ran, so that together they take half the processors.
	// Nobody waits for another's turn, so a request inside a request cannot deadlock.
	processors := int64(max(runtime.GOMAXPROCS(0)/2, 1))
	if others := b.heavy.Load() - processors; others > 0 {
		select {
		case <-time.After(min(time.Duration(int64(now.Sub(used.resumed))*others/processors), b.Time)):
		case <-r.ctx.Done():
		}
	}
	used.resumed = time.Now()
}

func (r *Run) leaveBudget() {
	if r.used.isHeavy {
		r.Budget.heavy.Add(-1)
	}
	r.used = usage{}
}

// isFull reads the heap, which also holds what guests keep on their screens. The last quarter is for light requests.
func (b *Budget) isFull(forHeavy bool) bool {
	live, most := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, b.Memory
	if forHeavy {
		most -= most / 4
	}
	if metrics.Read(live); int64(live[0].Value.Uint64()) < most {
		return false
	}
	// The figure is the last collection's, and with everyone refused the next may be minutes away.
	if last, now := b.collected.Load(), time.Now().Unix(); now >= last+5 && b.collected.CompareAndSwap(last, now) {
		go runtime.GC()
	}
	return true
}

// countParts counts up to just past most. Unlike countNodes it looks at every list, since a guest may choose which are long.
func countParts(v cty.Value, most int) int {
	parts, length := 1, ctyval.Len(v)
	if length == 0 || v.Type().IsCollectionType() && v.Type().ElementType().IsPrimitiveType() {
		return parts + length
	}
	v, _ = v.Unmark()
	for it := v.ElementIterator(); parts <= most && it.Next(); {
		_, part := it.Element()
		parts += countParts(part, most-parts)
	}
	return parts
}

func (r *Run) checkGuestParts(parts float64) {
	if parts > limits.GuestParts {
		r.refuse("This is too large for a shared server: it has more than %d parts. Try a part of it, or run tfpeel yourself.",
			limits.GuestParts)
	}
}

// foresee refuses a product before it is built. No other call makes so much of so little.
func (r *Run) foresee(e *Call, args []cty.Value) {
	if r.Budget == nil || e.Function != "setproduct" {
		return
	}
	parts := float64(1 + len(args))
	for _, arg := range args {
		parts *= float64(ctyval.Len(arg))
	}
	r.checkGuestParts(parts)
}
