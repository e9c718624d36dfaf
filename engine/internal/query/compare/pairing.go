package compare

import (
	"cmp"
	"context"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/load/moves"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/identity"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Pairing says which managed instance of the base each one of the head is. As in Terraform, that goes
// by address, once the head's moved blocks are applied. So web[1] is web[1], whatever values shift through it.
type Pairing struct {
	Base, Head *Side
	// Moves is by the address in the base.
	Moves map[string]moves.Move
	// Prior holds the base's instances by the address that they have once the moves are made.
	Prior map[string]*eval.Instance
	// Gone lists the base's instances that surely have no place in the head, and New the reverse.
	Gone, New []*eval.Instance
	// Rekeyed leads from a new instance's address to that of a gone one with the same values. FindRekeyed fills it.
	Rekeyed map[string]string

	readsByArguments bool
}

// Pair takes nil for an absent side. With readsByArguments, an attribute of a data source, or of a module that
// is not loaded, is the same unknown if the block has the same arguments. Otherwise it needs the same address.
func Pair(base, head *query.Query, readsByArguments bool) *Pairing {
	p := &Pairing{
		Base: newSide(base), Head: newSide(head), readsByArguments: readsByArguments,
		Prior: map[string]*eval.Instance{}, Rekeyed: map[string]string{},
	}
	if head != nil {
		var addresses []string
		for _, old := range p.Base.Managed {
			addresses = append(addresses, old.Address)
		}
		p.Moves = moves.Apply(head.Result.Config, addresses)
	}
	for _, old := range p.Base.Managed {
		p.Prior[p.AddressAfterMoves(old)] = old
	}
	stays := map[*eval.Instance]bool{}
	for _, now := range p.Head.Managed {
		if old := p.Prior[now.Address]; old != nil {
			stays[old] = true
		} else if !p.Base.MayHave(now.Address) {
			p.New = append(p.New, now)
		}
	}
	for _, old := range p.Base.Managed {
		if !stays[old] && !p.Head.MayHave(p.AddressAfterMoves(old)) {
			p.Gone = append(p.Gone, old)
		}
	}
	p.Base, p.Head = p.named(p.Base, ownAddress, false), p.named(p.Head, p.addressInBase, false)
	return p
}

func ownAddress(instance *eval.Instance) string { return instance.Address }

// ByCall gives the sides again, with each output of a module that is not loaded the same whatever its call is given.
func (p *Pairing) ByCall() (base, head *Side) {
	return p.named(p.Base, ownAddress, true), p.named(p.Head, p.addressInBase, true)
}

// Do runs work that reads the values of either side.
func (p *Pairing) Do(ctx context.Context, work func()) error {
	return p.Base.do(ctx, func() error {
		return p.Head.do(ctx, func() error {
			work()
			return nil
		})
	})
}

// AddressAfterMoves takes an instance of the base.
func (p *Pairing) AddressAfterMoves(old *eval.Instance) string {
	return cmp.Or(p.Moves[old.Address].To, old.Address)
}

func (p *Pairing) addressInBase(now *eval.Instance) string {
	if old := p.Prior[now.Address]; old != nil {
		return old.Address
	}
	return "new " + now.Address
}

// named gives a copy of a side that names each unknown after the object that it waits for.
// So aws_vpc.a.id differs from aws_vpc.b.id, unless a moved block makes one object of a and b.
func (p *Pairing) named(s *Side, objectName func(*eval.Instance) string, byCall bool) *Side {
	side, digests := *s, map[*eval.Instance]string{}
	side.values = map[*eval.Instance]cty.Value{}
	side.Namer = identity.New(s.Query, func(hole trace.Source) (name string) {
		switch instance := hole.Instance; {
		case instance != nil && instance.Cell.Kind == model.BlockResource:
			name = objectName(instance)
		case instance == nil || !p.readsByArguments || byCall && instance.Cell.Kind == model.BlockModule:
			return hole.Name
		default:
			if cell := instance.Cell; digests[instance] == "" {
				arguments := cell.Type + cell.ProviderRef.Alias + side.Source(cell) + Fingerprint(side.Value(instance))
				digests[instance] = identity.Unknown{Parts: []string{arguments}}.Digest()
			}
			name = digests[instance]
		}
		for _, step := range hole.Path {
			name += "." + step.Text()
		}
		return name
	})
	return &side
}

// FindRekeyed pairs each new instance with a gone one that has its type and values.
// A pair makes the instances that read it equal too, so it goes on while it finds any.
func (p *Pairing) FindRekeyed() {
	byValue := map[string][]*eval.Instance{}
	for _, old := range p.Gone {
		key := old.Cell.Type + Fingerprint(p.Base.Value(old))
		byValue[key] = append(byValue[key], old)
	}
	was := map[*eval.Instance]string{}
	for found := len(byValue) > 0; found; {
		found = false
		head := p.named(p.Head, func(now *eval.Instance) string { return cmp.Or(was[now], p.addressInBase(now)) }, false)
		for _, now := range p.New {
			if was[now] != "" {
				continue
			}
			value := Fingerprint(head.Value(now))
			candidates := byValue[now.Cell.Type+value]
			if at := mostAlike(candidates, now, value == "{}"); at >= 0 {
				was[now], p.Rekeyed[now.Address], found = candidates[at].Address, p.AddressAfterMoves(candidates[at]), true
				copy(candidates[1:], candidates[:at]) // removing from the front keeps the whole linear
				byValue[now.Cell.Type+value] = candidates[1:]
			}
		}
	}
}

// mostAlike gives the position of the candidate whose address is most like now's, or -1.
// An empty body is no evidence, so it needs the same block name.
func mostAlike(candidates []*eval.Instance, now *eval.Instance, isEmpty bool) int {
	const mostTries = 64
	best, bestScore := -1, -1
	for i, old := range candidates[:min(len(candidates), mostTries)] {
		sameName, sameModule := old.Cell.Key == now.Cell.Key, old.Cell.Module.Address == now.Cell.Module.Address
		score := 0
		for _, alike := range []bool{sameName, sameModule, Fingerprint(old.Key) == Fingerprint(now.Key)} {
			if alike {
				score++
			}
		}
		if score > bestScore && (sameName || !isEmpty) {
			best, bestScore = i, score
		}
	}
	return best
}
