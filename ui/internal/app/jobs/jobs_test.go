package jobs

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tfpeel/tfpeel/engine"
)

func TestAnInternalErrorIsReportedEvenIfItsJobWasCancelled(t *testing.T) {
	for name, work := range map[string]func(context.Context) error{
		"panic":    func(context.Context) error { panic("hunter2") },
		"returned": func(context.Context) error { return fmt.Errorf("tracing: %w", engine.NewInternalError("hunter2")) },
	} {
		for _, cancelled := range []bool{false, true} {
			var bug *engine.InternalError
			var result error
			r := Runner{Context: t.Context(), OnBug: func(err *engine.InternalError) { bug = err }}
			cancel := r.Start(work, func(err error) { result = err })
			event := r.queued[0]().(Event)
			if cancelled {
				cancel()
			}
			event()
			if bug == nil || !strings.Contains(bug.Stack(), "jobs_test.go") || errors.Is(result, ErrInternal) == cancelled {
				t.Errorf("%s, cancelled %t: reported %v, and the job got %v", name, cancelled, bug, result)
			}
		}
	}
}
