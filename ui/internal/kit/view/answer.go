package view

import "context"

// Run does work off the UI goroutine and hands its result to done on it,
// unless cancel was called first. Work must not touch the view.
func Run[V any](runner Runner, work func(context.Context) (V, error), done func(V, error)) (cancel func()) {
	var value V
	return runner.Start(func(ctx context.Context) (err error) {
		value, err = work(ctx)
		return err
	}, func(err error) { done(value, err) })
}

// Answer holds the result of the latest question of one sort. A view asks as
// it draws, and is drawn again when the result arrives. The key must hold all
// that the result depends on, the snapshot included.
type Answer[K comparable, V any] struct {
	// Value and Err are the last to arrive. Until Get reports true they belong
	// to an earlier key.
	Value V
	Err   error

	key    K
	ready  bool
	cancel func()
}

// Get reports whether Value and Err answer key. If key is new, it abandons the
// earlier question and starts work, which must not touch the view.
func (a *Answer[K, V]) Get(runner Runner, key K, work func(context.Context) (V, error)) bool {
	if a.cancel != nil {
		if key == a.key {
			return a.ready
		}
		a.cancel()
	}
	a.key, a.ready = key, false
	a.cancel = Run(runner, work, func(value V, err error) { a.Value, a.Err, a.ready = value, err, true })
	return false
}
