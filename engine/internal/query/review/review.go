// Package review predicts the plan that a head would give if its base were applied,
// and finds the edited lines that cause each change.
package review

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/compare"
	"github.com/tfpeel/tfpeel/model"
)

// Side is an evaluation, with the way to make a Query of it and of its like. Result is nil for a side that is absent.
type Side struct {
	Result   *eval.Result
	NewQuery func(*eval.Result) *query.Query
	// Unit is needed only where edits are cited.
	Unit Unit
	// Upstream is needed only of the head.
	Upstream Upstream
}

// Query gives nil for an absent side.
func (s Side) Query() *query.Query {
	if s.Result == nil {
		return nil
	}
	return s.NewQuery(s.Result)
}

// Prediction is a comparison with the actions of a plan.
type Prediction struct {
	// Review has its effects and gaps filled in.
	Review model.Review
	// first compared the sides as they were given, and last as a plan would evaluate them.
	first, last *predictor
}

// mostRounds bounds the evaluations of the head. Each passes on to readers what the one before decided.
const mostRounds = 6

// Predict leaves out the edited lines, which cost most of the time, unless citesEdits is set.
func Predict(ctx context.Context, base, head Side, citesEdits bool) (answer Prediction, err error) {
	var seen, next adjustments
	for round := 1; ; round++ {
		p := newPredictor(compare.Pair(base.Query(), head.Query(), true))
		p.citesEdits, p.outputsKnown = citesEdits, seen.outputsKnown
		p.base.upstream, p.head.upstream = head.Upstream, head.Upstream
		answer.first, answer.last = cmp.Or(answer.first, p), p
		err := p.Do(ctx, func() { answer.Review, next = p.review(), p.adjustments() })
		same := maps.EqualFunc(next.byAddress, seen.byAddress, func(a, b adjustment) bool { return a.kind == b.kind })
		if err != nil || round == mostRounds || same && next.outputsKnown == seen.outputsKnown {
			if err == nil && citesEdits {
				err = p.Do(ctx, func() {
					answer.Review.Gaps, answer.Review.Outputs = append(answer.Review.Gaps, p.settingGaps(base.Unit, head.Unit)...), p.changedOutputs()
				})
			}
			return answer, err
		}
		if next.outputsKnown != seen.outputsKnown {
			if base.Result, err = evaluateAgain(ctx, base.Result, withOutput); err != nil {
				return answer, err
			}
		}
		if head.Result, err = evaluateAgain(ctx, head.Result, next.supply); err != nil {
			return answer, err
		}
		seen = next
	}
}

// Changes lists what differs between the two sides, each instance with its effect. It leaves out those of every plan.
func (a Prediction) Changes(ctx context.Context) (changes []model.Change, err error) {
	effects, isIgnored := map[string]*model.Effect{}, map[string]bool{}
	for i, effect := range a.Review.Effects {
		if !effect.EveryPlan {
			effects[effect.Address] = &a.Review.Effects[i]
		}
	}
	for _, o := range a.last.outcomes {
		isIgnored[o.Address] = len(o.ignored) > 0 && o.changes() == never
	}
	a.first.Rekeyed = a.last.Rekeyed
	err = a.first.Do(ctx, func() { changes = a.first.Changes(effects) })
	for i := range changes {
		changes[i].Ignored = isIgnored[changes[i].Address]
	}
	return changes, err
}

// side is one half of a comparison, with what was looked up to cite its lines.
type side struct {
	*compare.Side
	isHead  bool
	sources map[string]*model.Source
	filters map[*eval.Cell]*filters
	// refactors is filled by statements.
	refactors map[string][]string
	upstream  Upstream
	noFiles   *listing
}

// predictor makes one round of a prediction.
type predictor struct {
	*compare.Pairing
	base, head *side
	outcomes   map[*eval.Instance]*outcome
	edits      map[string]*edits
	// goneFrom holds the instances that the head lacks, by the address of their block in it.
	goneFrom map[string][]*eval.Instance
	imports  []address.Path
	// outputsKnown is set once a comparison has needed the output of a terraform_data.
	outputsKnown bool
	citesEdits   bool
	// baseByCall and headByCall are made when they are first needed.
	baseByCall, headByCall *compare.Side
}

// uncited stands for the edited lines where they are not looked for. A change without any is one of every plan.
var uncited = []model.Cause{{}}

func newPredictor(pairing *compare.Pairing) *predictor {
	newSide := func(s *compare.Side) *side {
		return &side{s, s == pairing.Head, map[string]*model.Source{}, map[*eval.Cell]*filters{}, nil, nil, newListing()}
	}
	p := &predictor{
		Pairing: pairing, base: newSide(pairing.Base), head: newSide(pairing.Head),
		outcomes: map[*eval.Instance]*outcome{}, edits: map[string]*edits{}, goneFrom: map[string][]*eval.Instance{},
	}
	p.head.Namer.Holds = p.holds
	for _, old := range p.Gone {
		block := p.AddressAfterMoves(old)
		if path, err := address.Parse(block); err == nil && path[len(path)-1].Kind != address.Attr {
			block = path[:len(path)-1].Address()
		}
		p.goneFrom[block] = append(p.goneFrom[block], old)
	}
	return p
}

func (p *predictor) review() model.Review {
	if p.head.Query != nil {
		p.imports = p.head.findImports()
	}
	var changed, readers []*outcome
	for _, now := range p.head.Managed {
		if o := p.outcome(now); o.isUnread && o.From == "" && p.citesEdits {
			readers = append(readers, o)
		} else if o.Action != "" {
			changed = append(changed, o)
		}
	}
	gone := map[string]*outcome{}
	for _, old := range p.Gone {
		o := p.gone(old)
		changed, gone[o.Address] = append(changed, o), o
	}
	// An instance that is imported or forgotten needs no moved block.
	p.New = slices.DeleteFunc(p.New, p.isImported)
	p.Gone = slices.DeleteFunc(p.Gone, func(old *eval.Instance) bool { return gone[p.AddressAfterMoves(old)].Action == model.ActionForget })
	p.FindRekeyed()
	gaps, destroyedCalls := p.gaps()
	review := model.Review{Gaps: withReaders(gaps, readers), Errors: p.unplannable()}
	for _, o := range changed { // the new ones come before the gone
		if from := gone[p.Rekeyed[o.Address]]; from != nil {
			o.RekeyedFrom, o.MoveFrom, from.RekeyedTo = from.Address, from.Address, o.Address
			if len(p.Moves[from.old.Address].Blocks) == 0 { // a block that names the resource switches its implied move off
				o.MoveFrom = from.old.Address
			}
		}
		if p.citesEdits { // a comparison of two environments applies nothing
			o.noteObstacle()
		}
		o.HoldsData, o.EveryPlan = holdsData(cmp.Or(o.now, o.old).Cell.Type), o.EveryPlan && len(o.Causes) == 0
		if o.Causes = sortedCauses(o.Causes); !p.citesEdits {
			o.Causes = nil
		}
		review.Effects = append(review.Effects, o.Effect)
	}
	review.Effects = append(review.Effects, destroyedCalls...)
	return review
}

// sortedCauses gives each line once, with its text if it is also cited without.
func sortedCauses(causes []model.Cause) []model.Cause {
	sorted := slices.SortedFunc(slices.Values(causes), func(a, b model.Cause) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(b.Text, a.Text))
	})
	return slices.CompactFunc(sorted, func(a, b model.Cause) bool {
		return a.File == b.File && a.Line == b.Line && a.InBase == b.InBase
	})
}
