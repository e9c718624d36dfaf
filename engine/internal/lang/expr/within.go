package expr

import "context"

// Within does work for another evaluation under this request's context, and ends the request if the work fails.
func (r *Run) Within(work func(context.Context) error) {
	if err := work(r.ctx); err != nil {
		panic(cancelled{err})
	}
}
