// Package review predicts the plan that a head would give if its base were applied,
// and finds the edited lines that cause each change.
package review

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/load/moves"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/identity"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Side is an evaluation, with the way to make a Query of it and of its like. Result is nil for a side that is absent.
type Side struct {
	Result *eval.Result
	Query  func(*eval.Result) *query.Query
}

// mostRounds bounds the evaluations of the head. Each passes on to readers what the one before decided.
const mostRounds = 6

// Predict fills in the effects and the gaps of a review.
func Predict(ctx context.Context, base, head Side) (review model.Review, err error) {
	var seen adjustments
	for round := 1; ; round++ {
		p := &predictor{outcomes: map[*eval.Instance]*outcome{}, edits: map[string]*edits{}, outputsKnown: seen.outputsKnown}
		p.base, p.head = newSide(base, false), newSide(head, true)
		var next adjustments
		err := p.base.do(ctx, func() error {
			return p.head.do(ctx, func() error {
				review, next = p.review(), p.adjustments()
				return nil
			})
		})
		same := maps.EqualFunc(next.byAddress, seen.byAddress, func(a, b adjustment) bool { return a.kind == b.kind })
		if err != nil || round == mostRounds || same && next.outputsKnown == seen.outputsKnown {
			return review, err
		}
		if next.outputsKnown != seen.outputsKnown {
			if base.Result, err = evaluateAgain(ctx, base.Result, withOutput); err != nil {
				return review, err
			}
		}
		if head.Result, err = evaluateAgain(ctx, head.Result, next.supply); err != nil {
			return review, err
		}
		seen = next
	}
}

// side is one half of a comparison.
type side struct {
	// q is nil for an absent side.
	q      *query.Query
	namer  *identity.Namer
	isHead bool
	// managed lists the managed instances in the order of the tree.
	managed []*eval.Instance
	// unexpanded holds the blocks whose instances are not known, and the modules with a syntax error, by address.
	unexpanded map[string]*eval.Cell
	calls      map[string]*eval.Cell
	values     map[*eval.Instance]cty.Value
	sources    map[string]*model.Source
	filters    map[*eval.Cell]*filters
}

func newSide(of Side, isHead bool) *side {
	s := &side{isHead: isHead, unexpanded: map[string]*eval.Cell{}, sources: map[string]*model.Source{}}
	if of.Result != nil {
		s.q, s.calls, s.filters = of.Query(of.Result), map[string]*eval.Cell{}, map[*eval.Cell]*filters{}
		s.collect(of.Result.Root)
	}
	return s
}

func (s *side) collect(module *eval.Module) {
	if module.HasSyntaxError {
		s.unexpanded[module.Address] = nil
	}
	for i := range module.Cells {
		cell := &module.Cells[i]
		isCall := cell.Kind == model.BlockModule
		if isCall {
			s.calls[cell.Address()] = cell
		}
		switch {
		case !isCall && cell.Kind != model.BlockResource:
		case cell.State != model.Evaluated, isCall && module.Children[cell.Decl] == nil && len(cell.Instances) > 0:
			s.unexpanded[cell.Address()] = cell
		case isCall:
			for _, instance := range cell.Instances {
				s.collect(instance.Child)
			}
		default:
			s.managed = append(s.managed, cell.Instances...)
		}
	}
}

func (s *side) do(ctx context.Context, work func() error) (err error) {
	if s.q == nil {
		return work()
	}
	failure := s.q.Run.Do(ctx, func() { err = work() })
	return cmp.Or(failure, err)
}

// mayHave reports whether an instance that the side does not list may be in a part of it that is not known.
func (s *side) mayHave(address string) bool {
	for block := range s.unexpanded {
		if rest, ok := strings.CutPrefix(address, block); ok && (block == "" || rest == "" || rest[0] == '.' || rest[0] == '[') {
			return true
		}
	}
	return false
}

// value gives what is written for an instance, with identities.
func (s *side) value(instance *eval.Instance) cty.Value {
	value, ok := s.values[instance]
	if !ok {
		value = s.namer.Compared(query.Whole(instance))
		s.values[instance] = value
	}
	return value
}

// predictor makes one round of a prediction.
type predictor struct {
	base, head *side
	// prior holds the base's instances by the address that they have once the moves are made.
	prior    map[string]*eval.Instance
	moves    map[string]moves.Move
	outcomes map[*eval.Instance]*outcome
	edits    map[string]*edits
	// goneFrom holds the instances that the head lacks, by the address of their block in it.
	goneFrom map[string][]*eval.Instance
	imports  []address.Path
	// outputsKnown is set once a comparison has needed the output of a terraform_data.
	outputsKnown bool
}

func (p *predictor) review() model.Review {
	p.applyMoves()
	p.base, p.head = p.base.renamed(func(i *eval.Instance) string { return i.Address }), p.head.renamed(p.priorAddress)
	p.head.namer.Holds = p.holds
	var changed []*outcome
	gone := p.findGone()
	for _, instance := range p.head.managed {
		if o := p.outcome(instance); o.Action != "" {
			changed = append(changed, o)
		}
	}
	for _, instance := range gone {
		changed = append(changed, p.gone(instance, p.addressAfterMoves(instance)))
	}
	p.findRekeyed(changed)
	review := model.Review{Gaps: p.gaps()}
	for _, o := range changed {
		o.Causes, o.HoldsData = sortedCauses(o.Causes), holdsData(cmp.Or(o.now, o.old).Cell.Type)
		o.EveryPlan = o.EveryPlan && len(o.Causes) == 0
		review.Effects = append(review.Effects, o.Effect)
	}
	return review
}

// findGone lists the base's instances that have no place in the head, and fills in goneFrom.
func (p *predictor) findGone() (gone []*eval.Instance) {
	kept := map[string]bool{}
	for _, instance := range p.head.managed {
		kept[instance.Address] = true
	}
	p.goneFrom = map[string][]*eval.Instance{}
	for _, instance := range p.base.managed {
		now := p.addressAfterMoves(instance)
		if kept[now] || p.head.mayHave(now) {
			continue
		}
		if path, err := address.Parse(now); err == nil && path[len(path)-1].Kind != address.Attr {
			now = path[:len(path)-1].Address()
		}
		gone, p.goneFrom[now] = append(gone, instance), append(p.goneFrom[now], instance)
	}
	return gone
}

func (p *predictor) applyMoves() {
	p.prior = make(map[string]*eval.Instance, len(p.base.managed))
	if p.head.q != nil {
		addresses := make([]string, len(p.base.managed))
		for i, instance := range p.base.managed {
			addresses[i] = instance.Address
		}
		p.moves, p.imports = moves.Apply(p.head.q.Result.Config, addresses), p.head.findImports()
	}
	for _, instance := range p.base.managed {
		p.prior[p.addressAfterMoves(instance)] = instance
	}
}

func (p *predictor) addressAfterMoves(old *eval.Instance) string {
	return cmp.Or(p.moves[old.Address].To, old.Address)
}

func (p *predictor) priorAddress(now *eval.Instance) string {
	if old := p.prior[now.Address]; old != nil {
		return old.Address
	}
	return "new " + now.Address
}

// renamed gives a copy in whose identities each resource has the name that object gives it.
func (s *side) renamed(object func(*eval.Instance) string) *side {
	other := *s
	other.values, other.namer = map[*eval.Instance]cty.Value{}, identity.New(s.q, other.holeName(object))
	return &other
}

// holeName names a resource's attribute by the object that has it, and that of a data source or
// a module that is not loaded by what it is asked, so that renaming a block changes no name.
func (s *side) holeName(object func(*eval.Instance) string) func(trace.Source) string {
	asked := map[*eval.Instance]string{}
	return func(hole trace.Source) string {
		instance := hole.Instance
		switch {
		case instance == nil:
			return hole.Name
		case instance.Cell.Kind == model.BlockResource:
			return object(instance) + pathText(hole.Path)
		case asked[instance] == "":
			cell := instance.Cell
			text := cell.Type + cell.ProviderRef.Alias + s.source(cell) + fingerprint(s.value(instance))
			asked[instance] = identity.Unknown{Parts: []string{text}}.Digest()
		}
		return asked[instance] + pathText(hole.Path)
	}
}

// source gives a call's source and version, and nothing for any other block.
func (s *side) source(cell *eval.Cell) (text string) {
	if cell.Kind != model.BlockModule {
		return ""
	}
	if cell.VersionExpr != nil {
		text = fingerprint(s.q.Trace.Value(s.q.Trace.In(cell.Module, cell.VersionExpr)))
	}
	return text + string(cell.SourceRange.SliceBytes(s.q.Show.Unmasked(cell.SourceRange.Filename)))
}

func sortedCauses(causes []model.Cause) []model.Cause {
	return slices.Compact(slices.SortedFunc(slices.Values(causes), func(a, b model.Cause) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(a.Text, b.Text))
	}))
}
