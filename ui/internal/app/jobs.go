package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/charmbracelet/bubbles/spinner"
	tea "github.com/charmbracelet/bubbletea"
)

// pulse is the spinner's pace. Work that ends within one never shows it.
const pulse = 120 * time.Millisecond

// jobs runs work off the UI goroutine and brings the results back as events.
type jobs struct {
	ctx     context.Context
	limit   time.Duration
	queued  []tea.Cmd
	running int
	ticking bool
	// pulses counts the ticks since there was last nothing to wait for.
	pulses int
}

func (j *jobs) send(cmd tea.Cmd) { j.queued = append(j.queued, cmd) }

func (j *jobs) start(work func(context.Context) error, done func(error)) (cancel func()) {
	ctx, stop := context.WithCancel(j.ctx)
	limit, over := j.limit, false
	end := func() {
		if !over {
			over = true
			j.running--
			stop()
		}
	}
	j.running++
	j.send(func() tea.Msg {
		err := guarded(ctx, limit, work)
		return event(func() {
			if !over {
				end()
				done(err)
			}
		})
	})
	return end
}

// guarded keeps a runaway or a panic in one piece of work from ending the explorer.
func guarded(ctx context.Context, limit time.Duration, work func(context.Context) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			// The cause itself is left out, since it could quote a secret.
			err = errors.New("tfpeel failed here, which is a bug in it")
		}
	}()
	if limit > 0 {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeout(ctx, limit)
		defer stop()
	}
	if err = ctx.Err(); err == nil {
		err = work(ctx)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("stopped at the time limit of %s", limit)
	}
	return err
}

// listen waits for something outside the explorer, which does not count as
// being busy. Wait gives nil if nothing will come.
func (j *jobs) listen(wait func(context.Context) event) {
	ctx := j.ctx
	j.send(func() tea.Msg {
		if heard := wait(ctx); heard != nil {
			return heard
		}
		return nil
	})
}

// flush hands over the commands that have gathered during an update.
func (j *jobs) flush() tea.Cmd {
	if j.running == 0 {
		j.pulses = 0
	} else if !j.ticking {
		j.ticking = true
		j.send(tea.Tick(pulse, func(time.Time) tea.Msg {
			return event(func() { j.ticking, j.pulses = false, j.pulses+1 })
		}))
	}
	queued := j.queued
	j.queued = nil
	return tea.Batch(queued...)
}

// progress gives the spinner, or nothing unless work has gone on for a while.
func (j *jobs) progress() string {
	if j.running == 0 || j.pulses < 2 {
		return ""
	}
	frames := spinner.MiniDot.Frames
	return frames[j.pulses%len(frames)]
}

// slot holds a job that the next of its sort replaces.
type slot struct{ cancel func() }

func (s *slot) replace(cancel func()) {
	if s.cancel != nil {
		s.cancel()
	}
	s.cancel = cancel
}
