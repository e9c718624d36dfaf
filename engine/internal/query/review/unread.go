package review

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/query/compare"
	"github.com/tfpeel/tfpeel/engine/internal/query/identity"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// An edit to a module that is not loaded says nothing about its outputs. So what reads them, here or in
// another root, is no prediction: it is listed with the gap.

// differsByCalls reports whether two unknowns, at their paths in a value, differ only in what calls that are not loaded are given.
func (p *predictor) differsByCalls(before, after identity.Unknown, old, now address.Path, whole func(*compare.Side) cty.Value) bool {
	if !slices.ContainsFunc(before.Waits, isOfCall) || !slices.ContainsFunc(after.Waits, isOfCall) {
		return false
	}
	if p.baseByCall == nil {
		p.baseByCall, p.headByCall = p.ByCall()
	}
	a, wasThere := address.Follow(whole(p.baseByCall), old)
	b, isThere := address.Follow(whole(p.headByCall), now)
	return wasThere && isThere && fingerprint(a) == fingerprint(b)
}

func isOfCall(wait trace.Source) bool {
	return wait.Instance != nil && wait.Instance.Cell.Kind == model.BlockModule
}

// editedCall names the first call that an unknown waits for and that is edited, or else the last.
func (p *predictor) editedCall(unknown identity.Unknown) (at string) {
	for _, wait := range unknown.Waits {
		if !isOfCall(wait) {
			continue
		}
		at = wait.Instance.Cell.Address()
		old, now := p.base.Calls[at], wait.Instance.Cell
		if old == nil || p.callDiffers(old, now) || p.base.Namer.Block(old.Module, old.Decl).Digest() != p.head.Namer.Block(now.Module, now.Decl).Digest() {
			break
		}
	}
	return at
}

// instanceIn gives the one of the outcome's two instances that a side has.
func (o *outcome) instanceIn(s *compare.Side) *eval.Instance {
	if o.now.Cell.Module.Result == s.Result {
		return o.now
	}
	return o.old
}

// noteUnread passes on to a reader the name of what was not compared.
func (p *predictor) noteUnread(reader *outcome, wait trace.Source, level certainty) {
	switch {
	case level != unread || reader.unreadAt != "":
	case wait.Root != nil:
		reader.unreadAt = wait.Root.Name
	case wait.Instance != nil:
		reader.unreadAt = p.outcome(wait.Instance).unreadAt
	}
}

// withReaders lists each reader with the gap of what it reads, and adds a gap where that has none.
func withReaders(gaps []model.Gap, readers []*outcome) []model.Gap {
	for _, o := range readers {
		name := cmp.Or(o.unreadAt, "a dependency")
		at := slices.IndexFunc(gaps, func(gap model.Gap) bool { return gap.Address == name && gap.Edited })
		if at < 0 {
			gap := model.Gap{Address: name, Reason: "what these read of it could not be compared", Edited: true, Harmless: true}
			at, gaps = len(gaps), append(gaps, gap)
		}
		gaps[at].Instances, gaps[at].Harmless = append(gaps[at].Instances, o.Address), gaps[at].Harmless && !o.MayDestroy
	}
	return gaps
}
