package compare

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/model"
)

// AddressInBase follows an address of the head back through its moved blocks.
func (p *Pairing) AddressInBase(text string) string {
	inModule := text
	for _, now := range p.Head.Managed {
		old, module := p.Prior[now.Address], now.Cell.Module
		switch {
		case old == nil:
		case model.Within(text, now.Address):
			return old.Address + text[len(now.Address):]
		case text == now.Cell.Address():
			return old.Cell.Address()
		case module.Instance == nil || old.Cell.Module.Instance == nil || old.Cell.Key != now.Cell.Key:
		case model.Within(text, module.Address) && p.Base.Calls[module.Instance.Cell.Address()] == nil: // the call was renamed
			inModule = old.Cell.Module.Address + text[len(module.Address):]
		}
	}
	return inModule
}

// At gives what an address names, with an identity in each unknown, or cty.NilVal if the side lacks it.
// isDecided is false if it may be in a part of the side that is not known.
func (s *Side) At(text string) (target query.Target, isDecided bool) {
	if s.Query == nil {
		return target, true
	}
	target, missing := query.Locate(s.Result, text, s.Show.Policy)
	switch {
	case missing != nil:
		return query.Target{}, !s.MayHave(text) && (missing.Empty == nil || missing.Empty.State == model.Evaluated)
	case target.Value.Type() != cty.NilType:
		target.Value = s.Namer.Value(target)
	case len(target.Cell.Instances) == 0:
		return query.Target{}, target.Cell.State == model.Evaluated
	default:
		target.Value = s.instancesValue(target.Cell)
	}
	return target, true
}

func (s *Side) instancesValue(block *eval.Cell) cty.Value {
	values := Each(block.Instances, func(i *eval.Instance) cty.Value { return s.Namer.Value(query.Whole(i)) })
	if block.Repetition != model.ForEach {
		return cty.TupleVal(values)
	}
	byKey := map[string]cty.Value{}
	for i, instance := range block.Instances {
		byKey[address.FromKey(instance.Key).Text()] = values[i]
	}
	return cty.ObjectVal(byKey)
}

// WithSecretsOf marks in a value what a later version of it marks, since a password
// is often committed first and declared sensitive afterwards. Either may be cty.NilVal.
func WithSecretsOf(later, v cty.Value) cty.Value {
	if later.Type() == cty.NilType || v.Type() == cty.NilType || v.IsMarked() || !later.ContainsMarked() {
		return v
	}
	isMap := ctyval.IsMap(v.Type())
	haveSameShape := !later.IsMarked() && !address.IsLeaf(v) && isMap == ctyval.IsMap(later.Type()) && (isMap || v.LengthInt() == later.LengthInt())
	if !haveSameShape {
		_, marks := later.UnmarkDeep()
		return v.WithMarks(marks)
	}
	laterByName, laterList := partsOf(later)
	byName, list := partsOf(v)
	for name, part := range byName {
		byName[name] = WithSecretsOf(laterByName[name], part)
	}
	if isMap {
		return cty.ObjectVal(byName)
	}
	for i, part := range list {
		list[i] = WithSecretsOf(laterList[i], part)
	}
	return cty.TupleVal(list)
}

// partsOf gives a map's elements by name, or else a list's in order.
func partsOf(v cty.Value) (byName map[string]cty.Value, list []cty.Value) {
	byName = map[string]cty.Value{}
	for step, part := range address.Elements(v) {
		if ctyval.IsMap(v.Type()) {
			byName[step.Name] = part
		} else {
			list = append(list, part)
		}
	}
	return byName, list
}
