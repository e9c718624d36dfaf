package expand

import (
	"context"
	"time"
)

// player steps by itself.
type player struct {
	on bool
	// cancel is set while it waits for the next step.
	cancel func()
}

func (p *player) stop() {
	if p.cancel != nil {
		p.cancel()
	}
	*p = player{}
}

func (v *View) togglePlay() {
	if v.player.on {
		v.player.stop()
		return
	}
	if stepper := v.current(); stepper.Step == stepper.Len-1 {
		v.moveTo(0)
	}
	v.player.on = true
}

// A long loop plays faster, so that it takes about playDuration.
const (
	playDuration = 30 * time.Second
	slowestPace  = 700 * time.Millisecond
	fastestPace  = 40 * time.Millisecond
)

// play waits for the next step. It is called while drawing, so it pauses while
// another view is shown. It stops at a step that fails.
func (v *View) play() {
	stepper := v.current()
	if !v.player.on || v.player.cancel != nil {
		return
	}
	if step, _ := v.shown(); stepper.Step >= stepper.Len-1 || step.Inspection == nil || step.Problem != nil {
		v.player.stop()
		return
	}
	pace := min(max(playDuration/time.Duration(stepper.Len), fastestPace), slowestPace)
	v.player.cancel = v.Shell.Start(func(ctx context.Context) error {
		select {
		case <-time.After(pace):
		case <-ctx.Done():
		}
		return ctx.Err()
	}, func(error) {
		v.player.cancel = nil
		v.moveTo(v.current().Step + 1)
	})
}
