package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
)

// Certainty is how sure it is that something happens.
type Certainty uint8

// The certainties, in order.
const (
	Never Certainty = iota
	// Unread is for what turns on something that was not compared, such as a module that is not loaded.
	Unread
	Maybe
	Surely
)

// Verdict is what a provider makes of a difference in a configuration.
type Verdict struct {
	// Replaces holds if it changes at all.
	Changes, Replaces Certainty
	// Renews is as in Rule.
	Renews []string
}

// Side is all that is written for an instance before or after an edit, with the path to the part that differs, which
// need not be there. A capsule counts as an unknown.
type Side struct {
	Whole cty.Value
	Path  address.Path
}

// upTo gives the value at the first steps of the path, or cty.NilVal if it is not there or is null.
func (s Side) upTo(steps int) cty.Value { return follow(s.Whole, s.Path[:min(steps, len(s.Path))]) }

func follow(whole cty.Value, path address.Path) cty.Value {
	if !ctyval.IsPresent(whole) {
		return cty.NilVal
	}
	part, _ := address.Follow(whole, path)
	if part = ctyval.Unmarked(part); !ctyval.IsPresent(part) || part.IsNull() {
		return cty.NilVal
	}
	return part
}

var undecided = Verdict{Changes: Surely, Replaces: Maybe}

func (a Answer) verdict() Verdict {
	switch a {
	case Replaces:
		return Verdict{Changes: Surely, Replaces: Surely}
	case Updates:
		return Verdict{Changes: Surely}
	case Same:
		return Verdict{}
	}
	return undecided
}

// possibly gives the verdict for an edit that may be none.
func (v Verdict) possibly() Verdict {
	v.Changes = Maybe
	return v
}

// forces says whether the edit leads to a replacement.
func (v Verdict) forces() Certainty { return min(v.Changes, v.Replaces) }

// Judge says what the provider plans for one difference between two sides.
func (r *Rules) Judge(old, now Side) Verdict {
	if len(now.Path) == 0 {
		return undecided
	}
	switch first := now.Path[0].Name; {
	case r.typeName == "terraform_data" && first == "triggers_replace":
		return Replaces.verdict()
	case r.typeName == "terraform_data":
		return Updates.verdict()
	case first == "timeouts" && r.Probed(): // which most providers store with the next change
		return Updates.verdict().possibly()
	}
	// A block in a set that differs at all is taken out and added again, with all that it holds.
	block, readded := r.block, Never
	for i, step := range now.Path {
		if !step.Named() {
			continue
		}
		name := ruleName(now.Path[:i+1])
		rule, isLast := r.rule(name, now.Whole), ruleName(now.Path) == name
		var nested *Nested
		if block != nil {
			nested, block = block.Blocks[step.Name], nil
		}
		if rule.IsBlock && !isLast {
			if nested != nil {
				block = nested.Block
			}
			if nested == nil || nested.Nesting == Set {
				readded = max(readded, min(r.contents(name, now.upTo(i+2), true, now.Whole), Maybe))
			}
			continue
		}
		var verdict Verdict
		if rule.IsBlock {
			verdict = r.judgeBlocks(name, rule, nested, old, now, i+1)
		} else {
			verdict = r.judgeArgument(rule, old.upTo(i+1), now.upTo(i+1), now.Path[:i+1])
		}
		verdict.Replaces, verdict.Renews = max(verdict.Replaces, readded), rule.Renews
		return verdict
	}
	return undecided
}

// Forces says whether giving the argument that a path leads into another value replaces the instance: Maybe if only some values do.
// It gives Never where nothing is known.
func (r *Rules) Forces(written Side) Certainty {
	if r.typeName == "terraform_data" && len(written.Path) > 0 {
		return r.Judge(written, written).Replaces
	}
	for i := range written.Path {
		if rule := r.rule(ruleName(written.Path[:i+1]), written.Whole); !rule.IsBlock {
			switch {
			case rule.anyChange() == Replaces:
				return Surely
			case len(rule.Pairs) > 0 || slices.Contains([]Answer{rule.Change, rule.Grow, rule.Shrink}, Replaces):
				return Maybe
			}
			break
		}
	}
	return Never
}

// anyChange is the answer for values that are not known.
func (rule Rule) anyChange() Answer {
	if cmp.Or(rule.Grow, rule.Change) != rule.Change || cmp.Or(rule.Shrink, rule.Change) != rule.Change {
		return Depends
	}
	return rule.Change
}

func (r *Rules) judgeArgument(rule Rule, old, now cty.Value, path address.Path) Verdict {
	verdict := rule.judge(old, now)
	if isText(old) && isText(now) && old.AsString() != now.AsString() && r.maySpellTheSame(path[len(path)-1].Name, old.AsString(), now.AsString()) {
		verdict.Changes = min(verdict.Changes, Maybe)
	}
	if declared := r.block.AttributeAt(path); declared != nil && holdsObjects(declared.Type) && ctyval.IsPresent(old) && ctyval.IsPresent(now) {
		verdict.Replaces = min(verdict.Replaces, Maybe) // the probe changed every part of an object at once
	}
	return verdict
}

func holdsObjects(ty cty.Type) bool {
	return ty.IsObjectType() || ty.IsCollectionType() && holdsObjects(ty.ElementType())
}

// judge takes an argument's whole value on each side.
func (rule Rule) judge(old, now cty.Value) Verdict {
	wasSet, isSet := ctyval.IsPresent(old), ctyval.IsPresent(now)
	if byDefault, has := rule.defaultValue(); has && wasSet != isSet {
		if wasSet {
			now = byDefault
		} else {
			old = byDefault
		}
		switch {
		case isUnknown(old) || isUnknown(now):
			return rule.anyChange().verdict().possibly()
		case equal(old, now):
			return Verdict{}
		}
		return rule.between(old, now).verdict()
	}
	if rule.Blank == Same && !rule.Computed && (old.Type() != cty.Bool || now.Type() != cty.Bool) {
		wasSet, isSet = !isBlank(old), !isBlank(now)
	}
	switch {
	case wasSet && isSet:
		return rule.between(old, now).verdict()
	case !wasSet && !isSet:
		return Verdict{}
	case rule.Computed && !isSet && rule.Unset == Same:
		return Verdict{}
	case rule.Computed: // what the cloud chose may be the same
		return rule.anyChange().verdict().possibly()
	case isBlank(old) && isBlank(now) && rule.Blank != "":
		return rule.Blank.verdict()
	}
	answer := rule.Unset
	if isSet {
		answer = rule.Set
	}
	if answer == Same { // with the probe's values only, perhaps
		return rule.anyChange().verdict().possibly()
	}
	return cmp.Or(answer, rule.anyChange()).verdict()
}

func (rule Rule) between(old, now cty.Value) Answer {
	switch {
	case rule.anyChange() != Depends || isUnknown(old) || isUnknown(now):
		return rule.anyChange()
	case len(rule.Pairs) > 0 && isText(old) && isText(now):
		return cmp.Or(rule.Pairs[old.AsString()+">"+now.AsString()], Depends)
	case exceeds(now, old):
		return cmp.Or(rule.Grow, rule.Change)
	case exceeds(old, now):
		return cmp.Or(rule.Shrink, rule.Change)
	case isRange(old) && isRange(now): // neither holds the other, so some addresses go
		return cmp.Or(rule.Shrink, rule.Change)
	case ctyval.IsListOrSet(now.Type()) || ctyval.IsMap(now.Type()):
		return rule.Change
	}
	return Depends
}

// judgeBlocks decides about blocks that come or go. The sides' paths reach all those of the type in so many steps.
func (r *Rules) judgeBlocks(name string, rule Rule, nested *Nested, old, now Side, steps int) Verdict {
	if isUnknown(old.upTo(steps)) || isUnknown(now.upTo(steps)) {
		if nested != nil && r.alwaysUpdates(name, nested.Block, now.Whole) {
			return Updates.verdict()
		}
		return undecided
	}
	before, after := blocksIn(old.upTo(steps)), blocksIn(now.upTo(steps))
	verdict, held := rule.judgeCount(len(before), len(after)), Never
	for _, block := range slices.Concat(missingFrom(after, before), missingFrom(before, after)) {
		held = max(held, r.contents(name, block, len(after) >= len(before), now.Whole))
	}
	if len(before) > 0 && len(after) > 0 && (nested == nil || nested.Nesting != Set) {
		held = min(held, Maybe) // the provider compares a list by position
	}
	verdict.Replaces = max(verdict.Replaces, held)
	return verdict
}

func (rule Rule) judgeCount(before, after int) Verdict {
	answer := rule.Shrink
	switch {
	case before == after:
		answer = Updates
		if rule.Grow != Updates && rule.Grow != "" {
			answer = Depends
		}
	case after == 0 && rule.Computed && rule.Unset == Same:
		return Verdict{}
	case after == 0 && rule.Unset == Same: // the probe's block was empty
		return Verdict{Changes: Maybe, Replaces: rule.Set.verdict().Replaces}
	case after == 0:
		answer = rule.Unset
	case before == 0 && rule.Computed:
		return rule.Set.verdict().possibly()
	case before == 0:
		answer = rule.Set
	case before < after:
		answer = rule.Grow
	}
	if answer == Same {
		answer = Updates // what the block holds decides
	}
	return answer.verdict()
}

// contents says whether what a block holds forces a replacement as the block is added or taken out.
func (r *Rules) contents(name string, block cty.Value, isAdded bool, whole cty.Value) (forces Certainty) {
	if !ctyval.IsPresent(block) || !ctyval.IsMap(block.Type()) || address.IsLeaf(block) {
		return Never
	}
	for step := range address.Elements(block) {
		inner, value := name+"."+step.Name, follow(block, address.Path{step})
		rule := r.rule(inner, whole)
		old, now := value, cty.NilVal
		if isAdded {
			old, now = now, old
		}
		isRequired := rule.Change != "" && rule.Set == "" && rule.Default == nil // so the probe's block had it too
		switch {
		case !ctyval.IsPresent(value) || isRequired || value.Type().Equals(cty.EmptyTuple):
		case !rule.IsBlock:
			forces = max(forces, rule.judge(old, now).forces())
		case isUnknown(value):
			forces = max(forces, Maybe)
		default:
			if isOptional := rule.Unset != ""; isOptional {
				forces = max(forces, rule.judgeCount(len(blocksIn(old)), len(blocksIn(now))).forces())
			}
			for _, each := range blocksIn(value) {
				forces = max(forces, r.contents(inner, each, isAdded, whole))
			}
		}
	}
	return forces
}

// alwaysUpdates reports whether no edit to some blocks, or in them, replaces.
func (r *Rules) alwaysUpdates(name string, block *Block, whole cty.Value) bool {
	isSafe := func(name string) bool {
		rule := r.rule(name, whole)
		answers := []Answer{rule.Change, rule.Grow, rule.Shrink, rule.Set, rule.Unset}
		return (rule.IsBlock || rule.Change != "") && !slices.Contains(answers, Replaces) && !slices.Contains(answers, Depends)
	}
	for inner, attribute := range block.Attributes {
		if (attribute.Required || attribute.Optional) && !isSafe(name+"."+inner) {
			return false
		}
	}
	for inner, nested := range block.Blocks {
		if !r.alwaysUpdates(name+"."+inner, nested.Block, whole) {
			return false
		}
	}
	return isSafe(name)
}

// maySpellTheSame picks the texts that providers often take for one value: "West Europe" and "westeurope",
// a name with and without its last dot, JSON laid out in two ways, "16" and "16.3", or a google link and its end.
func (r *Rules) maySpellTheSame(name, a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	plain := func(text string) string { return strings.TrimSuffix(strings.Join(strings.Fields(text), ""), ".") }
	return strings.EqualFold(plain(a), plain(b)) || sameJSON(a, b) ||
		strings.HasSuffix(name, "version") && strings.HasPrefix(b, a+".") ||
		strings.HasPrefix(r.typeName, "google_") && strings.HasSuffix(b, "/"+a)
}
