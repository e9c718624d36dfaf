package view

import (
	"cmp"
	"context"
)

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

	own    question[K, V]
	copies map[int]*question[K, V]
}

type question[K comparable, V any] struct {
	key    K
	value  V
	err    error
	ready  bool
	cancel func()
}

// A copier is a Runner that draws its views again at other sizes. A key may depend on the size, so each copy keeps its own.
type copier interface{ CopyNumber() int }

// Get reports whether Value and Err answer key. If key is new, it abandons the
// earlier question and starts work, which must not touch the view.
func (a *Answer[K, V]) Get(runner Runner, key K, work func(context.Context) (V, error)) bool {
	q := &a.own
	if c, ok := runner.(copier); ok && c.CopyNumber() > 0 && (q.cancel == nil || key != q.key) {
		if a.copies == nil {
			a.copies = map[int]*question[K, V]{}
		}
		q = cmp.Or(a.copies[c.CopyNumber()], &question[K, V]{})
		a.copies[c.CopyNumber()] = q
	}
	if q.cancel == nil || key != q.key {
		if q.cancel != nil {
			q.cancel()
		}
		q.key, q.ready = key, false
		q.cancel = Run(runner, work, func(value V, err error) {
			q.value, q.err, q.ready = value, err, true
			a.Value, a.Err = a.own.value, a.own.err
		})
	}
	a.Value, a.Err = q.value, q.err
	return q.ready
}
