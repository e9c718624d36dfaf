package engine

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/query/disks"
	"github.com/tfpeel/tfpeel/engine/internal/query/explain"
	"github.com/tfpeel/tfpeel/engine/internal/secrets"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Snapshot is a configuration evaluated with its first layers.
type Snapshot struct {
	model.Snapshot
	project *Project
	*answers
}

// answers is the part of a snapshot that works on demand. The host and its
// guests share it, and take turns.
type answers struct {
	result *eval.Result
	// near answers about one place, and wide about the whole configuration, so
	// that a long survey does not hold up the cursor.
	near, wide desk
	// first has the loops that the evaluation ran. The first desk to ask takes it.
	first   atomic.Pointer[explain.Explainer]
	secrets func() *secrets.Ranges

	unknowns []model.Unknown
	layout   *disks.Layout
	disks    *model.Disks
	findings *[]model.Diagnostic
}

func newSnapshot(p *Project, result *eval.Result) *Snapshot {
	var found lazy[*secrets.Ranges]
	a := &answers{result: result, near: desk{turn: newTurn()}, wide: desk{turn: newTurn()}}
	a.secrets = func() *secrets.Ranges {
		return found.get(func() *secrets.Ranges {
			all := []*secrets.Ranges{p.writtenSecrets()}
			if p.served != nil {
				all = append(all, p.served.allSecrets())
			}
			// A tracer of its own, since one may be at work and waiting for this.
			run := expr.NewRun(result.Library)
			_ = run.Do(context.Background(), func() { all = append(all, secrets.Reached(trace.New(result, run))) }) // each part is guarded
			return secrets.Union(all...)
		})
	}
	s := &Snapshot{project: p, answers: a}
	a.first.Store(s.newExplainer(result.Run))
	return s
}

// AddressError is returned for an address that names nothing.
type AddressError struct {
	Address string
	// Nearest holds the right addresses that are most like it.
	Nearest []string

	reason string
}

func (e *AddressError) Error() string { return fmt.Sprintf("cannot find %s: %s", e.Address, e.reason) }

func (s *Snapshot) locate(address string) (explain.Target, error) {
	target, missing := explain.Locate(s.result, address, s.project.options.ShowSensitive)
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
	target, err := s.locate(address)
	if err != nil {
		return nil, err
	}
	return ask(ctx, s, func(x *explain.Explainer) []model.Provenance { return x.Why(target) })
}

// WhyNot says why a resource or a module call, or one on the way to an address,
// has no instance. It gives nil for any other address.
func (s *Snapshot) WhyNot(ctx context.Context, address string) (*model.Absence, error) {
	target, missing := explain.Locate(s.result, address, s.project.options.ShowSensitive)
	empty := target.Cell
	if missing != nil {
		empty = missing.Empty
	}
	if empty == nil || len(empty.Instances) > 0 || !empty.IsResource() && empty.Kind != model.BlockModule {
		return nil, nil
	}
	return ask(ctx, s, func(x *explain.Explainer) *model.Absence { return x.WhyNot(empty) })
}

// Uses lists what an address, or a FILE:LINE, reaches.
func (s *Snapshot) Uses(ctx context.Context, input string) ([]model.Use, error) {
	at := strings.LastIndex(input, ":")
	if line, err := strconv.Atoi(input[at+1:]); err == nil && at > 0 {
		file := s.project.files.Name(input[:at])
		if _, read := s.project.files.Cached(file); !read {
			return nil, &AddressError{Address: input, reason: "the configuration does not read " + file}
		}
		return survey(ctx, s, func(x *explain.Explainer) []model.Use { return x.UsesOfLine(file, line) })
	}
	target, err := s.locate(input)
	if err != nil {
		return nil, err
	}
	return survey(ctx, s, func(x *explain.Explainer) []model.Use { return x.UsesOf(target) })
}

// Unknowns lists what cannot be known offline, with what holds back most first.
func (s *Snapshot) Unknowns(ctx context.Context) ([]model.Unknown, error) {
	return survey(ctx, s, func(x *explain.Explainer) []model.Unknown {
		if s.unknowns == nil {
			s.unknowns = x.Unknowns()
		}
		return s.unknowns
	})
}

// Source gives a file that a Place names, with its secrets masked.
func (s *Snapshot) Source(ctx context.Context, file string) (*model.Source, error) {
	p := s.project
	name := p.files.Name(file)
	src, read := p.files.Cached(name)
	if !read || p.options.State != "" && name == p.files.Name(p.options.State) {
		return nil, fmt.Errorf("%s is not a source file of this configuration", name)
	}
	return ask(ctx, s, func(x *explain.Explainer) *model.Source {
		whole := secrets.Everything(name)
		whole.End.Byte = len(src)
		source := &model.Source{Name: name, Masked: x.IsSecret(whole)}
		for line := range strings.Lines(strings.TrimPrefix(x.Cut(whole), "\ufeff")) {
			source.Lines = append(source.Lines, strings.TrimRight(line, "\r\n"))
		}
		return source
	})
}

// Workspaces lists the names that the configuration is seen to know.
func (s *Snapshot) Workspaces(ctx context.Context) []string {
	names, _ := ask(ctx, s, (*explain.Explainer).Workspaces) // they are only suggestions
	return names
}
