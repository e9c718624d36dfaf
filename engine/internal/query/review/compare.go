package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/compare"
	"github.com/tfpeel/tfpeel/engine/internal/query/identity"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// terraformData is the one type whose provider is Terraform itself.
const terraformData = "terraform_data"

type certainty = schema.Certainty

const never, unread, maybe, surely = schema.Never, schema.Unread, schema.Maybe, schema.Surely

// part is a part of what is written for an instance, with identities. The value is cty.NilVal if it is not there.
type part struct {
	path  address.Path
	value cty.Value
}

func (v part) isSet() bool { return v.value.Type() != cty.NilType && !v.value.IsNull() }

// difference is a part of an instance that is not the same in both sides.
type difference struct {
	old, now part
	certainty
	// edited is set if the configuration gives another value, and not merely the same attribute of a new object.
	edited bool
	// marksOnly is set where a value only becomes sensitive, or stops being so.
	marksOnly bool
	// waits are the attributes in it that get new values.
	waits []trace.Source
	// renewed is how surely one of them does. A plan cannot know such a value, so it counts as a change whatever it replaces.
	renewed certainty
	// forces says whether it replaces the instance, if it changes it, and renews lists the computed attributes that it changes otherwise.
	forces certainty
	renews []string
}

// comparison compares one instance.
type comparison struct {
	*predictor
	*outcome
	// exact is set if null differs from absent, and a number from its text.
	exact bool
}

func (c comparison) compareInstance() {
	c.keeps = c.now.Ignored()
	if c.exact && c.old.Cell.Type == "null_resource" {
		c.compareWithNullResource()
		return
	}
	old, now := c.base.Value(c.old), c.head.Value(c.now)
	if !c.now.Written.IsWhollyKnown() || !model.Mask(old).Equal(model.Mask(now)) { // an equal unknown may still get a new value
		c.compare(part{value: old}, part{value: now})
	}
	if c.exact && c.showsTypes() {
		c.compareTypes(nil, c.old.Written.Type(), c.now.Written.Type())
	}
}

// judge asks what the provider makes of each difference, and drops those that it takes for none.
func (c comparison) judge() {
	if len(c.differences) == 0 {
		return
	}
	rules, old, now := c.now.Cell.Rules(), c.base.Value(c.old), c.head.Value(c.now)
	if c.head.Show.Sealed() { // or the answer would tell a guest whether a secret is greater than a guess
		old, now = expr.WithoutSecrets(old), expr.WithoutSecrets(now)
	}
	for i := range c.differences {
		d := &c.differences[i]
		if d.marksOnly {
			continue
		}
		verdict := rules.Judge(schema.Side{Whole: old, Path: d.old.path}, schema.Side{Whole: now, Path: d.now.path})
		d.forces, d.renews = verdict.Replaces, verdict.Renews
		d.certainty = max(min(d.certainty, verdict.Changes), d.renewed)
	}
	c.differences = slices.DeleteFunc(c.differences, func(d difference) bool { return d.certainty == never })
}

// showsTypes is false where a guest could learn the type of a secret.
func (c comparison) showsTypes() bool {
	return !c.head.Show.Sealed() || !c.now.Written.ContainsMarked()
}

// isWriteOnly picks an argument that the state never holds, so that a plan has nothing to compare it with.
// With no schema, it goes by the providers' custom of writing password_wo beside password_wo_version.
func (c comparison) isWriteOnly(path address.Path) bool {
	if declared := c.now.Cell.Layout.Schema.AttributeAt(path); declared != nil {
		return declared.WriteOnly
	}
	last := len(path) - 1
	if c.now.Cell.Kind != model.BlockResource || last < 0 || !strings.HasSuffix(path[last].Name, "_wo") {
		return false
	}
	_, hasVersion := address.Follow(c.now.Written, path[:last].Then(address.Step{Name: path[last].Name + "_version"}))
	return hasVersion
}

func (c comparison) compare(old, now part) {
	if c.isWriteOnly(now.path) {
		return
	}
	if c.ignores(old, now) {
		if fingerprint(old.value) != fingerprint(now.value) {
			c.ignored = append(c.ignored, now.path)
		}
		return
	}
	isMarked := func(v part) bool { return v.isSet() && model.IsDeclaredSecret(v.value) }
	if count := len(c.differences); isMarked(old) != isMarked(now) {
		defer func() {
			if len(c.differences) == count && old.isSet() && now.isSet() {
				c.differences = append(c.differences, difference{old: old, now: now, certainty: surely, edited: true, marksOnly: true})
			}
		}()
	}
	a, b := ctyval.Unmarked(old.value), ctyval.Unmarked(now.value)
	switch {
	case !old.isSet() && !now.isSet() && (!c.exact || len(now.path) == 1 || (a.Type() == cty.NilType) == (b.Type() == cty.NilType)):
	case old.isSet() && now.isSet() && ctyval.IsMap(a.Type()) && ctyval.IsMap(b.Type()):
		c.compareKeys(old, now, a, b)
	case old.isSet() && now.isSet() && ctyval.IsListOrSet(a.Type()) && ctyval.IsListOrSet(b.Type()):
		c.compareElements(old, now, a, b)
	case !old.isSet() && now.isSet() && ctyval.IsMap(b.Type()) && b.LengthInt() > 0 && c.keepsPartOf(now.path) && !c.exact:
		c.compareKeys(old, now, cty.EmptyObjectVal, b) // the first key of a map may be ignored too
	case old.isSet() && !now.isSet() && ctyval.IsMap(a.Type()) && a.LengthInt() > 0 && c.keepsPartOf(now.path) && !c.exact:
		count := len(c.differences)
		if c.compareKeys(old, now, a, cty.EmptyObjectVal); len(c.differences) == count { // every key is put back
			c.ignored = append(c.ignored, now.path)
		}
	default:
		c.compareLeaves(old, now, a, b)
	}
}

// ignores reports whether ignore_changes names a part. Terraform can restore a map's missing key, but not an object's.
func (c comparison) ignores(old, now part) bool {
	if len(now.path) == 0 || !slices.ContainsFunc(c.keeps, func(ignored address.Path) bool {
		return len(ignored) == 0 || len(ignored) == len(now.path) && overlaps(ignored, now.path)
	}) {
		return false
	}
	if len(now.path) == 1 || old.value.Type() != cty.NilType && now.value.Type() != cty.NilType {
		return true
	}
	holder, _ := address.Follow(c.now.Written, now.path[:len(now.path)-1])
	return now.path[len(now.path)-1].Named() && (!c.exact || holder.Type().IsMapType())
}

// keepsPartOf reports whether ignore_changes names something inside a part.
func (c comparison) keepsPartOf(path address.Path) bool {
	return slices.ContainsFunc(c.keeps, func(kept address.Path) bool { return len(kept) > len(path) && overlaps(kept, path) })
}

// overlaps reports whether one path begins with the other.
func overlaps(a, b address.Path) bool {
	n := min(len(a), len(b))
	return slices.EqualFunc(a[:n], b[:n], func(x, y address.Step) bool { return x.Text() == y.Text() })
}

func (c comparison) compareKeys(old, now part, a, b cty.Value) {
	for step, value := range address.Elements(b) {
		before, _, _ := address.Pick(a, step) // cty.NilVal if it is not there
		c.compare(part{old.path.Then(step), before}, part{now.path.Then(step), value})
	}
	for step, value := range address.Elements(a) {
		if _, _, both := address.Pick(b, step); !both {
			c.compare(part{old.path.Then(step), value}, part{now.path.Then(step), cty.NilVal})
		}
	}
}

func (c comparison) compareElements(old, now part, a, b cty.Value) {
	before, after := a.AsValueSlice(), b.AsValueSlice()
	for _, m := range c.align(now.path, before, after) {
		was := part{old.path.Then(address.At(m.Old)), compare.At(before, m.Old, cty.NilVal)}
		is := part{now.path.Then(address.At(m.Now)), compare.At(after, m.Now, cty.NilVal)}
		switch { // the side that lacks an element gets the other's position
		case m.Old == compare.Absent:
			was.path = old.path.Then(address.At(m.Now))
		case m.Now == compare.Absent:
			is.path = now.path.Then(address.At(m.Old))
		default:
			c.compare(was, is)
			continue
		}
		c.compareLeaves(was, is, ctyval.Unmarked(was.value), ctyval.Unmarked(is.value))
	}
}

func (c comparison) align(path address.Path, before, after []cty.Value) []compare.Match {
	if len(before) == len(after) && c.keepsPartOf(path) {
		return compare.ByPosition(len(before), len(after))
	}
	old, now := compare.Each(before, c.base.Show.Value), compare.Each(after, c.head.Show.Value)
	if written, _ := address.Follow(c.now.Written, path); written.Type().IsSetType() {
		return compare.AlignSets(old, now)
	}
	return compare.Align(old, now)
}

func (c comparison) compareLeaves(old, now part, a, b cty.Value) {
	d := difference{old: old, now: now, certainty: surely, edited: fingerprint(a) != fingerprint(b)}
	before, wasUnknown := c.base.Namer.Unknown(a)
	after, isUnknown := c.head.Namer.Unknown(b)
	switch {
	case !d.edited:
		d.certainty = never
	case c.differsByCalls(before, after, old.path, now.path, func(s *compare.Side) cty.Value { return s.Value(c.instanceIn(s)) }):
		d.certainty, c.unreadAt = unread, cmp.Or(c.unreadAt, c.editedCall(after))
	case wasUnknown || isUnknown:
		d.certainty = textsDiffer(asText(old, before, wasUnknown), asText(now, after, isUnknown))
		if !old.isSet() && hasKnownText(after) || !now.isSet() && hasKnownText(before) {
			d.certainty = surely
		}
		c.outputsKnown = c.outputsKnown || slices.ContainsFunc(before.Waits, isOutput) || slices.ContainsFunc(after.Waits, isOutput)
	case c.exact:
	case old.isSet() && now.isSet():
		if a.Type().IsPrimitiveType() && model.Reveal(a).Content() == model.Reveal(b).Content() {
			d.certainty = maybe // with no schema, the provider may convert one to the other
		}
	case isEmptyBlockList(c.outcome, d):
		return
	case len(now.path) > 0 && now.path[len(now.path)-1].Kind == address.Attr && isBlank(a) && isBlank(b):
		d.certainty = maybe
	}
	if c.isRetyped() && !c.exact && len(now.path) == 1 && old.isSet() != now.isSet() {
		d.certainty = min(d.certainty, maybe) // the new type may have the argument under another name
	}
	renewed := never
	for _, wait := range after.Waits {
		if level := c.renews(wait); level != never {
			renewed, d.waits = max(renewed, level), append(d.waits, wait)
			c.noteUnread(c.outcome, wait, level)
		}
	}
	if after.Opaque && slices.ContainsFunc(after.Waits, func(s trace.Source) bool { return s.Instance != nil && s.Hole != trace.Computed }) {
		renewed = min(renewed, maybe)
	}
	if d.certainty, d.renewed = max(d.certainty, renewed), renewed; d.certainty != never {
		c.differences = append(c.differences, d)
	}
}

func isOutput(s trace.Source) bool {
	return s.Instance != nil && s.Instance.Cell.Type == terraformData && len(s.Path) > 0 && s.Path[0].Name == "output"
}

// isEmptyBlockList picks a dynamic block that makes none, against one that is not written.
func isEmptyBlockList(o *outcome, d difference) bool {
	isEmpty := func(v part) bool { return !v.isSet() || v.value.Type().Equals(cty.EmptyTuple) }
	return isEmpty(d.old) && isEmpty(d.now) && o.now.Cell.Layout.Schema != nil
}

// isBlank picks what most providers cannot tell from an argument that is left out.
func isBlank(v cty.Value) bool {
	return v.Type() == cty.NilType || v.IsNull() || slices.Contains([]string{`""`, "false", "0", "[]", "{}"}, fingerprint(v))
}

// hasKnownText picks an unknown such as "${var.stack}-logs", which is neither null nor empty.
func hasKnownText(u identity.Unknown) bool {
	return len(u.Parts) > 0 && u.Parts[0]+u.Parts[len(u.Parts)-1] != ""
}

// asText gives a known string the form of an unknown. It has no parts for any other known value.
func asText(v part, unknown identity.Unknown, isUnknown bool) identity.Unknown {
	if !isUnknown && v.isSet() && v.value.Type() == cty.String {
		unknown.Parts = []string{ctyval.Unmarked(v.value).AsString()}
	}
	return unknown
}

// textsDiffer decides whether two texts that are not written alike can come out the same.
func textsDiffer(a, b identity.Unknown) certainty {
	x, y := a.Parts, b.Parts
	// An id that the provider makes up equals no other, but may well equal one that was written out.
	isID := func(u identity.Unknown) bool {
		return !u.Opaque && len(u.Waits) > 0 && !slices.ContainsFunc(u.Waits, func(s trace.Source) bool {
			return s.Hole != trace.Computed || !slices.Contains([]string{"id", "arn", "self_link"}, s.Path[0].Name)
		})
	}
	isRandom := func(u identity.Unknown) bool { return isID(u) && u.Waits[0].Instance.Cell.Type == terraformData }
	switch {
	case isID(a) && isID(b), isRandom(a), isRandom(b):
		return surely
	case len(x) == 0 || len(y) == 0:
		if len(x)+len(y) > 3 || isID(a) || isID(b) {
			return surely
		}
		return maybe
	}
	for len(x) > 1 && len(y) > 1 && x[0] == y[0] && x[1] == y[1] {
		x, y = x[2:], y[2:]
	}
	for len(x) > 1 && len(y) > 1 && x[len(x)-1] == y[len(y)-1] && x[len(x)-2] == y[len(y)-2] {
		x, y = x[:len(x)-2], y[:len(y)-2]
	}
	fits := func(has func(string, string) bool, i, j int) bool {
		return len(y) > 1 && has(x[i], y[j]) || len(x) > 1 && has(y[j], x[i])
	}
	sameHoles := len(x) == len(y)
	for i := 1; sameHoles && i < len(x); i += 2 {
		sameHoles = x[i] == y[i]
	}
	if sameHoles || !fits(strings.HasPrefix, 0, 0) || !fits(strings.HasSuffix, len(x)-1, len(y)-1) {
		return surely
	}
	return maybe
}

// compareTypes finds where a terraform_data, which keeps its arguments' types, gets equal values of another type.
func (c comparison) compareTypes(path address.Path, a, b cty.Type) {
	isAt := func(other address.Path) bool { return len(other) <= len(path) && overlaps(other, path) }
	switch {
	case a.Equals(b) || slices.ContainsFunc(c.ignored, isAt) || slices.ContainsFunc(c.keeps, isAt):
	case a.IsObjectType() && b.IsObjectType():
		for name, ty := range b.AttributeTypes() {
			if a.HasAttribute(name) {
				c.compareTypes(path.Then(address.Name(name, b)), a.AttributeType(name), ty)
			}
		}
	case a.HasDynamicTypes() || b.HasDynamicTypes():
	case !slices.ContainsFunc(c.differences, func(d difference) bool { return overlaps(d.now.path, path) }):
		old, _ := address.Follow(c.base.Value(c.old), path)
		now, _ := address.Follow(c.head.Value(c.now), path)
		c.differences = append(c.differences, difference{old: part{path, old}, now: part{path, now}, certainty: surely, edited: true})
		c.Note = "the type changes from " + a.FriendlyName() + " to " + b.FriendlyName()
	}
}

var fingerprint = compare.Fingerprint

// leaves gives a difference for a reader. A part inside a secret is shown as that secret, whose keys are hidden too.
func (p *predictor) leaves(o *outcome, d difference) []model.LeafChange {
	shownPath := func(s *side, instance *eval.Instance, path address.Path) address.Path {
		for n := range path {
			if holder, ok := address.Follow(instance.Written, path[:n]); ok && s.Show.Masks(holder) {
				return path[:n]
			}
		}
		return path
	}
	depth := min(len(shownPath(p.base, o.old, d.old.path)), len(shownPath(p.head, o.now, d.now.path)))
	shown := func(s *side, instance *eval.Instance, v part) cty.Value {
		target := query.Whole(instance)
		target.Path = v.path[:depth]
		value, ok := address.Follow(instance.Written, target.Path)
		if target.Value = value; !ok || depth == len(v.path) && v.value.Type() == cty.NilType {
			return cty.NilVal
		}
		return s.Namer.Value(target)
	}
	old, now := shown(p.base, o.old, d.old), shown(p.head, o.now, d.now)
	leaf := model.LeafChange{Kind: model.Changed, Path: d.now.path[:depth].String()}
	switch {
	case old.Type() == cty.NilType:
		leaf.Kind, leaf.After = model.Added, p.head.Show.Value(now)
	case now.Type() == cty.NilType:
		leaf.Kind, leaf.Before = model.Removed, p.base.Show.Value(old)
	default:
		if from := d.old.path[:depth].String(); from != leaf.Path {
			leaf.From = from
		}
		leaf.Before, leaf.After = p.base.Show.Value(old.WithSameMarks(now)), p.head.Show.Value(now.WithSameMarks(old))
	}
	if slices.ContainsFunc(o.Leaves, func(other model.LeafChange) bool { return depth < len(d.now.path) && other.Path == leaf.Path }) {
		return o.Leaves
	}
	return append(o.Leaves, leaf)
}
