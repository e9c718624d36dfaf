package session

import (
	"context"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
)

// Baseline is what a scene is marked against: the layer below, the project before a what-if,
// another environment, or anything else that yields changes. The zero value marks nothing.
type Baseline struct {
	// Cause says so on the screen. It is empty for the layer below.
	Cause string
	// IsAlternative is as in [view.Scene].
	IsAlternative bool
	// Changes runs off the UI goroutine.
	Changes func(context.Context, *engine.Snapshot) (view.Changes, error)
}

// Against marks what differs from the snapshot that evaluate gives.
func Against(cause string, evaluate func(context.Context) (*engine.Snapshot, error)) Baseline {
	return Baseline{Cause: cause, Changes: func(ctx context.Context, after *engine.Snapshot) (view.Changes, error) {
		before, err := evaluate(ctx)
		if err != nil {
			return view.Changes{}, err
		}
		return view.Compare(before, after), nil
	}}
}

// LayerBelow marks what the stack's own top layer changes.
func (s Stack) LayerBelow() Baseline {
	return Against("", Stack{s.Project, max(s.clamped().Layer-1, 0)}.snapshot)
}
