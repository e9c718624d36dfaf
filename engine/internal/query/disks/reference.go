package disks

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// maxCandidates bounds the resources that one argument is shown as possibly naming.
const maxCandidates = 8

// match is the resources that one argument names.
type match struct {
	resources []*Resource
	// possible is set if it names at most one of them.
	possible bool
	// undecided is set if it may name a resource that is not listed.
	undecided bool
}

// kind tells machines from disks.
type kind bool

const isMachine, isDisk kind = false, true

func (r *Resource) kind() kind { return r.disk != nil }

// search follows one argument back to resources of one kind.
type search struct {
	*Layout
	wanted kind
	match
	// indirect holds those of which only a property is read, such as their zone.
	indirect []*Resource
	branched map[trace.Node]bool
}

// referenced finds the resources that an argument's value derives from.
func (l *Layout) referenced(n trace.Node, wanted kind) match {
	s := search{Layout: l, wanted: wanted, branched: map[trace.Node]bool{}}
	s.follow(n, nil)
	if len(s.resources) == 0 {
		s.resources = s.indirect
	}
	if len(s.resources) > maxCandidates {
		return match{undecided: true}
	}
	s.possible = s.possible || len(s.resources) > 1
	return s.match
}

func (s *search) follow(n trace.Node, path address.Path) {
	for _, origin := range s.Trace.Node(n, path, trace.Query{Observe: s.observe}).Origins {
		// What a data source finds was not made here.
		s.undecided = s.undecided || origin.Hole != trace.NoHole && origin.Hole != trace.DataSource
	}
}

func (s *search) observe(v trace.Visit) bool {
	if len(s.resources) > maxCandidates {
		return false
	}
	if r := s.byInstance[v.Instance]; r != nil && r.kind() == s.wanted {
		list := &s.indirect
		if v.Copied || len(v.Path) > 0 && isIdentity(v.Path[0]) {
			list = &s.resources
		}
		if !slices.Contains(*list, r) && len(*list) <= maxCandidates {
			*list = append(*list, r)
		}
		return false
	}
	switch e := v.Node.Expr.(type) {
	case *expr.Conditional:
		if _, known := s.Trace.Truth(v.Node.With(e.Condition)); !known {
			s.branch(v, e)
			return false
		}
	case *expr.Index:
		if !s.Trace.Value(v.Node.With(e.Key)).IsKnown() {
			s.anyElement(v, v.Node.With(e.Collection))
			return false
		}
	case *expr.Call:
		if s.pick(v, e) {
			return false
		}
	case *expr.For:
		s.undecided = s.undecided || !s.Trace.Value(v.Node).IsKnown()
	}
	if v.Cell != nil && v.Instance == nil && v.Cell.State == model.Waiting && v.Cell.Repeat != nil {
		s.undecided = true
		return false
	}
	// A collection that is iterated before its size is known.
	s.undecided = s.undecided || s.possible && len(v.Path.Parts()) < len(v.Path)
	return true
}

// willExist picks can(disk.id), which is unknown only until the id is known.
func (s *search) willExist(condition trace.Node) bool {
	call, ok := expr.Unwrap(condition.Expr).(*expr.Call)
	if !ok || call.Traits.Flow != funcs.Tests || len(call.Args) != 1 {
		return false
	}
	switch expr.Unwrap(call.Args[0]).(type) {
	case *expr.Ref, *expr.Select:
		return s.Trace.Value(condition.With(call.Args[0])).Type() == cty.String
	}
	return false
}

// branch follows the results of a condition that is unknown.
func (s *search) branch(v trace.Visit, e *expr.Conditional) {
	if s.branched[v.Node] {
		return
	}
	s.branched[v.Node] = true
	results := []expr.Expr{e.TrueResult}
	if !s.willExist(v.Node.With(e.Condition)) {
		results, s.possible = append(results, e.FalseResult), true
	}
	for _, result := range results {
		if _, ok := address.Follow(s.Trace.Value(v.Node.With(result)), v.Path); ok {
			s.follow(v.Node.With(result), v.Path)
		}
	}
}

// anyElement follows each element of a collection whose key is unknown.
func (s *search) anyElement(v trace.Visit, collection trace.Node) {
	elements := s.Trace.Unmarked(collection)
	s.possible = true
	if address.IsLeaf(elements) || elements.LengthInt() > maxCandidates {
		s.undecided = true
		return
	}
	for step, element := range address.Elements(elements) {
		if _, ok := address.Follow(element, v.Path); ok {
			s.follow(collection, v.Path.Under(step))
		}
	}
}
