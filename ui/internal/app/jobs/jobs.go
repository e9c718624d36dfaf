// Package jobs runs the explorer's slow work off the UI goroutine, and brings
// each result back to it as an [Event].
package jobs

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/charmbracelet/bubbles/spinner"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/tfpeel/tfpeel/engine"
)

// spinnerTick is the time between frames. Work that ends within two never shows the spinner.
const spinnerTick = 120 * time.Millisecond

// ErrInternal is what a job that panicked reports. The details go to Runner.OnBug, and never on screen.
var ErrInternal = errors.New("tfpeel failed here, which is a bug in it")

// Event is a message that the UI goroutine handles by calling it.
type Event func()

// Runner gathers commands during an update, until Flush hands them to Bubble Tea.
type Runner struct {
	// Context ends every job. TimeLimit, unless zero, bounds each one.
	Context   context.Context
	TimeLimit time.Duration
	// OnBug gets the panic of any job, even of one that was cancelled or whose owner ignores errors.
	OnBug func(*engine.InternalError)

	queued  []tea.Cmd
	running int
	ticking bool
	ticks   int // since the runner was last idle
}

// Send queues a command that does not make the runner busy.
func (r *Runner) Send(cmd tea.Cmd) { r.queued = append(r.queued, cmd) }

// Busy reports whether a job has yet to finish.
func (r *Runner) Busy() bool { return r.running > 0 }

// Start runs work, and then done on the UI goroutine unless cancel was called first.
func (r *Runner) Start(work func(context.Context) error, done func(error)) (cancel func()) {
	ctx, stop := context.WithCancel(r.Context)
	limit, ended := r.TimeLimit, false
	end := func() {
		if !ended {
			ended = true
			r.running--
			stop()
		}
	}
	r.running++
	r.Send(func() tea.Msg {
		err := run(ctx, limit, work)
		return Event(func() {
			if internal, ok := errors.AsType[*engine.InternalError](err); ok {
				r.OnBug(internal)
				err = ErrInternal
			}
			if !ended {
				end()
				done(err)
			}
		})
	})
	return end
}

// Quiet runs work that nobody waits for, and so does not make its Runner busy.
type Quiet struct{ Runner *Runner }

// Start is as [Runner.Start].
func (q Quiet) Start(work func(context.Context) error, done func(error)) (cancel func()) {
	own := Runner{Context: q.Runner.Context, TimeLimit: q.Runner.TimeLimit, OnBug: q.Runner.OnBug}
	cancel = own.Start(work, done)
	q.Runner.Send(own.queued[0])
	return cancel
}

// run turns a panic or an overrun into an error, so that one job cannot end the explorer.
func run(ctx context.Context, limit time.Duration, work func(context.Context) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = engine.NewInternalError(cause)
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

// Listen hands each result of wait to handle, on the UI goroutine, until wait
// fails. Waiting does not make the runner busy.
func Listen[T any](r *Runner, wait func(context.Context) (T, error), handle func(T)) {
	r.Send(func() tea.Msg {
		result, err := wait(r.Context)
		if err != nil {
			return nil
		}
		return Event(func() {
			Listen(r, wait, handle)
			handle(result)
		})
	})
}

// Flush gives the queued commands, and keeps the spinner turning while there is work.
func (r *Runner) Flush() tea.Cmd {
	if !r.Busy() {
		r.ticks = 0
	} else if !r.ticking {
		r.ticking = true
		r.Send(tea.Tick(spinnerTick, func(time.Time) tea.Msg {
			return Event(func() { r.ticking, r.ticks = false, r.ticks+1 })
		}))
	}
	queued := r.queued
	r.queued = nil
	return tea.Batch(queued...)
}

// Spinner gives the spinner's frame, or "" unless work has gone on for a while.
func (r *Runner) Spinner() string {
	if !r.Busy() || r.ticks < 2 {
		return ""
	}
	return spinner.MiniDot.Frames[r.ticks%len(spinner.MiniDot.Frames)]
}

// Latest holds the one job of its kind whose result is still wanted.
type Latest struct{ cancel func() }

// Replace cancels the job that is held, and holds another, or none for nil.
func (l *Latest) Replace(cancel func()) {
	if l.cancel != nil {
		l.cancel()
	}
	l.cancel = cancel
}
