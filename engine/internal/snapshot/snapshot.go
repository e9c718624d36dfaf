package snapshot

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/project"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/disks"
	"github.com/tfpeel/tfpeel/engine/internal/query/findings"
	"github.com/tfpeel/tfpeel/engine/internal/query/plan"
	"github.com/tfpeel/tfpeel/engine/internal/query/tree"
	"github.com/tfpeel/tfpeel/engine/internal/query/unknowns"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Snapshot is a configuration evaluated with its first layers.
type Snapshot struct {
	model.Snapshot
	set *Set
	*answers
}

// answers is the part of a snapshot that is worked out on demand. The host and its guests share it.
type answers struct {
	result *eval.Result
	// Questions about the whole configuration have a worker of their own, so that a
	// long one does not hold up those about the value under the cursor.
	pointQueries, globalQueries worker
	// warm holds the loops that the evaluation has run already, until a worker takes it.
	warm   atomic.Pointer[query.Query]
	policy redact.Policy
	// secrets gives the source text to mask.
	secrets func() *redact.Ranges

	// read is nil unless other roots read this one.
	read *readByOthers

	// Only globalQueries touches the answers that are kept.
	unknowns []model.Unknown
	layout   *disks.Layout
	disks    *model.Disks
	findings *[]model.Diagnostic
}

func (set *Set) newSnapshot(ctx context.Context, result *eval.Result) (*Snapshot, error) {
	p := set.project
	a := &answers{result: result, policy: p.Policy(), pointQueries: newWorker(), globalQueries: newWorker()}
	a.secrets = sync.OnceValue(func() *redact.Ranges { return set.secretsOf(result) })
	s := &Snapshot{set: set, answers: a}
	q := s.NewQuery(result.Run)
	a.warm.Store(q)
	return s, result.Run.Do(ctx, func() {
		s.Snapshot = tree.Of(q)
		s.Diagnostics = append(s.Diagnostics, plan.Diagnostics(q)...)
		findings.MarkNotInSchema(q, &s.Snapshot, p.Options.Ignore)
		findings.MarkForgotten(&s.Snapshot, p.Environment.SetBy, p.Options.Ignore)
	})
}

func (set *Set) secretsOf(result *eval.Result) *redact.Ranges {
	all := []*redact.Ranges{set.writtenSecrets(), redact.Settings(set.project.Inputs.Stack, set.project.MarkedSetting)}
	if linked := set.linked.Load(); linked != nil && linked.Unit != set.project.Unit { // its generated files may differ
		all = append(all, linked.WrittenSecrets())
	}
	if set.host != nil {
		all = append(all, set.host.allSecrets())
	}
	// A tracer of its own, since one may be at work and waiting for this.
	run := expr.NewRun(result.Library)
	run.NeverRefused = true
	if err := run.Do(context.Background(), func() { all = append(all, redact.Reached(trace.New(result, run))) }); err != nil {
		panic(err) // only a bug comes here, and it must fail each request that would show source
	}
	return redact.Union(all...)
}

// Project is the configuration of whoever asks: a guest's view, even where the host evaluated it.
func (s *Snapshot) Project() *project.Loaded { return s.set.project }

// Result is the evaluation, with its secrets.
func (s *Snapshot) Result() *eval.Result { return s.result }

// Locate finds what an address names.
func (s *Snapshot) Locate(address string) (query.Target, *query.NotFound) {
	return query.Locate(s.result, address, s.policy)
}

// Unknowns lists what cannot be known offline, once.
func (s *Snapshot) Unknowns(ctx context.Context) ([]model.Unknown, error) {
	return AskAll(ctx, s, func(q *query.Query) []model.Unknown {
		if s.unknowns == nil {
			s.unknowns = unknowns.List(q)
		}
		return s.unknowns
	})
}
