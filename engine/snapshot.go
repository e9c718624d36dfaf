package engine

import (
	"context"
	"fmt"

	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/snapshot"
	"github.com/tfpeel/tfpeel/model"
)

// Snapshot is a configuration evaluated with its first layers. Its fields are those of model.Snapshot.
type Snapshot snapshot.Snapshot

func (s *Snapshot) inner() *snapshot.Snapshot { return (*snapshot.Snapshot)(s) }

func (s *Snapshot) forText(ctx context.Context, text string) (*Snapshot, error) {
	other, err := s.inner().ForText(ctx, text)
	return (*Snapshot)(other), err
}

// queryPoint runs a question about one place.
func queryPoint[T any](ctx context.Context, s *Snapshot, question func(*query.Query) T) (T, error) {
	return snapshot.AskPoint(ctx, s.inner(), question)
}

// queryAll runs a question about the whole configuration.
func queryAll[T any](ctx context.Context, s *Snapshot, question func(*query.Query) T) (T, error) {
	return snapshot.AskAll(ctx, s.inner(), question)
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
	target, missing := s.inner().Locate(address)
	if missing != nil {
		return target, &AddressError{Address: address, Nearest: missing.Nearest(), reason: missing.Reason}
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

// Source gives a file that a Place names, with its secrets masked.
func (s *Snapshot) Source(ctx context.Context, file string) (*model.Source, error) {
	p := s.inner().Project()
	name := p.Files.Name(file)
	_, read := p.Files.Cached(name)
	if !read {
		if holder, there := s.inner().Holder(name); holder != nil {
			source, err := (*Snapshot)(holder).Source(ctx, there)
			if err == nil {
				source.Name = name
			}
			return source, err
		}
	}
	is := func(option string) bool { return option != "" && name == p.Files.Name(option) }
	if !read || is(p.Options.State) || is(p.Options.Plan) {
		return nil, fmt.Errorf("%s is not a source file of this configuration", name)
	}
	return queryPoint(ctx, s, func(q *query.Query) *model.Source { return q.Show.File(name) })
}

// OnDisk leads from a place in a file that Terragrunt generates to the text that it is made from. Any other place is itself.
func (s *Snapshot) OnDisk(place model.Place) model.Place {
	if unit := s.inner().Project().Unit; unit != nil {
		return unit.OnDisk(place)
	}
	return place
}
