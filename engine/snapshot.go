package engine

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/disks"
	"github.com/tfpeel/tfpeel/engine/internal/query/plan"
	"github.com/tfpeel/tfpeel/engine/internal/query/tree"
	"github.com/tfpeel/tfpeel/engine/internal/query/unknowns"
	"github.com/tfpeel/tfpeel/engine/internal/query/uses"
	"github.com/tfpeel/tfpeel/engine/internal/query/why"
	"github.com/tfpeel/tfpeel/engine/internal/query/workspaces"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Snapshot is a configuration evaluated with its first layers.
type Snapshot struct {
	model.Snapshot
	project *Project
	*answers
}

// answers is the part of a snapshot that is worked out on demand. The host and
// its guests share it.
type answers struct {
	result *eval.Result
	// Questions about the whole configuration have a worker of their own, so that a
	// long one does not hold up those about the value under the cursor.
	pointQueries, globalQueries worker
	// warm holds the loops that the evaluation has run already, until a worker takes it.
	warm  atomic.Pointer[query.Query]
	shown redact.Policy
	// secrets gives the source text to mask.
	secrets func() *redact.Ranges

	// Only globalQueries touches the answers that are kept.
	unknowns   []model.Unknown
	identified map[string]model.Value
	layout     *disks.Layout
	disks      *model.Disks
	findings   *[]model.Diagnostic
}

// snapshotOf makes the snapshot of an evaluation.
func (p *Project) snapshotOf(ctx context.Context, result *eval.Result) (*Snapshot, error) {
	a := &answers{result: result, pointQueries: worker{mu: newCtxMutex()}, globalQueries: worker{mu: newCtxMutex()}}
	a.shown = p.policy()
	a.secrets = sync.OnceValue(func() *redact.Ranges {
		all := []*redact.Ranges{p.writtenSecrets(), redact.Settings(p.inputs.Stack, p.hides)}
		if p.host != nil {
			all = append(all, p.host.allSecrets())
		}
		// A tracer of its own, since one may be at work and waiting for this.
		run := expr.NewRun(result.Library)
		run.NeverRefused = true
		if err := run.Do(context.Background(), func() { all = append(all, redact.Reached(trace.New(result, run))) }); err != nil {
			panic(err) // only a bug comes here, and it must fail each request that would show source
		}
		return redact.Union(all...)
	})
	s := &Snapshot{project: p, answers: a}
	a.warm.Store(s.newQuery(result.Run))
	return s, result.Run.Do(ctx, func() {
		s.Snapshot = tree.Of(a.warm.Load())
		s.Diagnostics = append(s.Diagnostics, plan.Stale(a.warm.Load())...)
	})
}

// AddressError is returned for an address that names nothing.
type AddressError struct {
	Address string
	// Nearest holds the right addresses that are most like it.
	Nearest []string

	reason string
}

func (e *AddressError) Error() string { return fmt.Sprintf("cannot find %s: %s", e.Address, e.reason) }

func (s *Snapshot) locate(address string) (query.Target, error) {
	target, missing := query.Locate(s.result, address, s.policy())
	if missing != nil {
		return target, &AddressError{Address: address, Nearest: missing.Nearest, reason: missing.Reason}
	}
	return target, nil
}

// Locate splits an address into that of its block, that of its instance if it
// has one, and the path into the value as model.Value.Leaves spells it.
func (s *Snapshot) Locate(address string) (block, instance, path string, err error) {
	target, err := s.locate(address)
	if err != nil {
		return "", "", "", err
	}
	if target.Instance != nil {
		instance = target.Instance.Address
	}
	return target.Cell.Address(), instance, target.Path.String(), nil
}

// Why gives the provenance of each leaf under an address.
func (s *Snapshot) Why(ctx context.Context, address string) ([]model.Provenance, error) {
	target, err := s.locateOrSayWhy(ctx, address)
	if err != nil {
		return nil, err
	}
	return queryPoint(ctx, s, func(q *query.Query) []model.Provenance { return why.Of(q, target) })
}

// WhyNot says why a resource or a module call, or one on the way to an address,
// has no instance. It gives nil for any other address.
func (s *Snapshot) WhyNot(ctx context.Context, address string) (*model.Absence, error) {
	target, missing := query.Locate(s.result, address, s.policy())
	empty := target.Cell
	if missing != nil {
		empty = missing.Empty
	}
	if empty == nil || len(empty.Instances) > 0 || !empty.IsResource() && empty.Kind != model.BlockModule {
		return nil, nil
	}
	return queryPoint(ctx, s, func(q *query.Query) *model.Absence { return why.Absence(q, empty) })
}

// Uses lists what an address, or a FILE:LINE, reaches.
func (s *Snapshot) Uses(ctx context.Context, input string) ([]model.Use, error) {
	at := strings.LastIndex(input, ":")
	if line, err := strconv.Atoi(input[at+1:]); err == nil && at > 0 {
		file := s.project.files.Name(input[:at])
		if _, read := s.project.files.Cached(file); !read {
			return nil, &AddressError{Address: input, reason: "the configuration does not read " + file}
		}
		return queryAll(ctx, s, func(q *query.Query) []model.Use { return uses.OfLine(q, file, line) })
	}
	target, err := s.locate(input)
	if err != nil {
		return nil, err
	}
	return queryAll(ctx, s, func(q *query.Query) []model.Use { return uses.Of(q, target) })
}

// Unknowns lists what cannot be known offline, first the unknowns that keep most blocks from being expanded.
func (s *Snapshot) Unknowns(ctx context.Context) ([]model.Unknown, error) {
	return queryAll(ctx, s, func(q *query.Query) []model.Unknown {
		if s.unknowns == nil {
			s.unknowns = unknowns.List(q)
		}
		return s.unknowns
	})
}

// Source gives a file that a Place names, with its secrets masked.
func (s *Snapshot) Source(ctx context.Context, file string) (*model.Source, error) {
	p := s.project
	name := p.files.Name(file)
	_, read := p.files.Cached(name)
	is := func(option string) bool { return option != "" && name == p.files.Name(option) }
	if !read || is(p.options.State) || is(p.options.Plan) {
		return nil, fmt.Errorf("%s is not a source file of this configuration", name)
	}
	return queryPoint(ctx, s, func(q *query.Query) *model.Source { return q.Show.File(name) })
}

// WorkspaceNames lists the names that the configuration is seen to know.
func (s *Snapshot) WorkspaceNames(ctx context.Context) ([]string, error) {
	return queryPoint(ctx, s, workspaces.List)
}

// Workspaces is WorkspaceNames with no error: it gives nothing instead, or panics with an InternalError.
func (s *Snapshot) Workspaces(ctx context.Context) []string { return orNothing(s.WorkspaceNames(ctx)) }

func orNothing[T any](answer T, err error) T {
	if internal := (*InternalError)(nil); errors.As(err, &internal) {
		panic(internal)
	}
	return answer
}
