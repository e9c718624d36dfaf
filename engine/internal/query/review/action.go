package review

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// outcome is what a plan does to an instance. Its Action is empty if nothing.
type outcome struct {
	model.Effect
	// old or now is nil for an instance that is on one side only.
	old, now    *eval.Instance
	differences []difference
	// keeps are the parts under ignore_changes, and ignored those of them that differ.
	keeps, ignored []address.Path
	// renewed says whether the attributes that are not written get new values, and renewedBy why.
	renewed   certainty
	renewedBy []model.Cause
	// isUnread is set if it changes only if something does that was not compared, which unreadAt names.
	isUnread bool
	unreadAt string
}

// changes says whether the plan has an action for the instance, other than a move.
func (o *outcome) changes() certainty {
	switch {
	case o.Action == "" || o.Action == model.ActionMove:
		return never
	case o.isUnread:
		return unread
	case o.Possible:
		return maybe
	}
	return surely
}

// outcome decides about one of the head's instances, and first about those that it waits for.
func (p *predictor) outcome(now *eval.Instance) *outcome {
	if o := p.outcomes[now]; o != nil {
		return o
	}
	o := &outcome{now: now, old: p.Prior[now.Address]}
	o.Address, p.outcomes[now] = now.Address, o
	switch {
	case now.Cell.Kind != model.BlockResource:
		p.decideRead(o)
	case o.old != nil:
		p.decideChange(o)
	case p.base.MayHave(now.Address) || p.isImported(now):
	default:
		o.Action, o.renewed, o.Causes = model.ActionCreate, surely, p.presenceCauses(p.head, p.base, now)
		o.renewedBy = o.Causes
	}
	return o
}

func (p *predictor) decideChange(o *outcome) {
	c := comparison{p, o, o.now.Cell.Type == terraformData}
	c.compareInstance()
	c.judge()
	changes, replaces := never, never
	for _, d := range o.differences {
		causes := p.differenceCauses(o, d)
		o.Causes, o.Leaves, changes = append(o.Causes, causes...), p.leaves(o, d), max(changes, d.certainty)
		if d.forces == surely {
			o.ReplacePaths = append(o.ReplacePaths, o.Leaves[len(o.Leaves)-1].Path)
		}
		if d.forces != never {
			replaces, o.renewedBy = max(replaces, min(d.forces, d.certainty)), append(o.renewedBy, causes...)
		}
	}
	triggered := p.trigger(o)
	changes, replaces = max(changes, triggered), max(replaces, triggered)
	o.renewed, o.renewedBy, o.MayDestroy = replaces, sortedCauses(o.renewedBy), replaces != never
	if o.old.Address != o.Address {
		o.From, o.Action = o.old.Address, model.ActionMove
	}
	switch {
	case replaces == surely || changes != surely && (triggered != never || len(o.ReplacePaths) > 0):
		o.Action, o.Protected = model.ActionReplace, o.now.Cell.Lifecycle.PreventDestroy
	case changes != never:
		o.Action, o.MayReplace = model.ActionUpdate, changes == surely && replaces != never
	case o.From != "" && p.citesEdits:
		o.Causes = p.moveCauses(o)
	}
	o.Possible, o.isUnread, o.Causes = changes == maybe || changes == unread, changes == unread, sortedCauses(o.Causes)
	if o.Action == model.ActionReplace && p.tookOthersValues(o) {
		o.Note = "it gets the values of another index, since its list shifted; no moved block fixes that, but for_each would"
	}
}

// tookOthersValues reports whether a counted instance now has what a neighbour had.
func (p *predictor) tookOthersValues(o *outcome) bool {
	if o.now.Cell.Repetition != model.Count || o.old.Cell.Repetition != model.Count || len(o.differences) == 0 {
		return false
	}
	const nearest = 5
	d, index, all := o.differences[0], address.FromKey(o.old.Key).Index, o.old.Cell.Instances
	return d.edited && slices.ContainsFunc(all[max(index-nearest, 0):min(index+nearest+1, len(all))], func(other *eval.Instance) bool {
		value, ok := address.Follow(p.base.Value(other), d.now.path)
		return ok && fingerprint(value) == fingerprint(d.now.value)
	})
}

// renews says whether an unknown that a value waits for is another one after the plan.
func (p *predictor) renews(wait trace.Source) certainty {
	if wait.Hole == trace.Impure {
		return surely
	}
	if level, _ := p.head.upstream.changeAt(wait); level != never || wait.Instance == nil {
		return level
	}
	o := p.outcome(wait.Instance)
	switch {
	case isOutput(wait) && slices.ContainsFunc(o.differences, func(d difference) bool { return !d.marksOnly }):
		return o.changes()
	case o.renewed == never && len(wait.Path) > 0:
		return o.renewedInPlace(wait)
	case wait.Hole == trace.Unwritten:
		return min(o.renewed, isChosenAnew(wait))
	}
	return o.renewed
}

// renewedInPlace says whether an update changes an attribute that is not written, as it does a launch template's latest_version.
func (o *outcome) renewedInPlace(wait trace.Source) (renewed certainty) {
	name := wait.Path[0].Name
	// What counts up often does so only under a setting that no probe had, as with a function's publish.
	mayCountUp := wait.Hole == trace.Computed && (strings.Contains(name, "version") || strings.HasPrefix(name, "qualified_"))
	for _, d := range o.differences {
		switch {
		case slices.Contains(d.renews, name):
			renewed = max(renewed, d.certainty)
		case mayCountUp && !d.marksOnly && d.now.path[0].Name != "tags" && d.now.path[0].Name != "labels":
			renewed = max(renewed, maybe)
		}
	}
	return renewed
}

// isChosenAnew says whether the plan of a new object lacks an argument that is left out. One with a default gets the same again.
func isChosenAnew(wait trace.Source) certainty {
	switch rule, found := wait.Instance.Cell.Rules().At(wait.Path); {
	case !found || rule.Inherited || rule.IsBlock:
		return maybe
	case rule.Computed:
		return surely
	}
	return never
}

// holds reports whether ignore_changes keeps a part of an instance as it was, even if that was never known offline.
func (p *predictor) holds(instance *eval.Instance, path address.Path) bool {
	covers := func(ignored address.Path) bool { return len(ignored) <= len(path) && overlaps(ignored, path) }
	if !slices.ContainsFunc(instance.Ignored(), covers) {
		return false
	}
	_, isWritten := address.Follow(instance.Written, path)
	return isWritten && p.outcome(instance).old != nil && p.outcome(instance).renewed == never
}

// waitCauses gives the edits that make an unknown new, and notes in o if it takes none.
func (p *predictor) waitCauses(o *outcome, wait trace.Source) []model.Cause {
	if level, causes := p.head.upstream.changeAt(wait); level != never {
		return causes
	}
	if wait.Instance == nil {
		o.EveryPlan, o.Note = true, wait.Name+" gives a new value in every plan"
		return nil
	}
	source := p.outcome(wait.Instance)
	o.EveryPlan = o.EveryPlan || source.EveryPlan
	if source.now.Cell.Kind == model.BlockData {
		o.Note = source.Address + " is read only at apply, since what it depends on changes"
	}
	if source.renewed != never && !isOutput(wait) {
		return source.renewedBy
	}
	return source.Causes
}

// trigger applies replace_triggered_by.
func (p *predictor) trigger(o *outcome) (triggered certainty) {
	for _, e := range o.now.Cell.Lifecycle.ReplaceTriggeredBy {
		cell, path := p.head.reference(trace.Node{Expr: e, Scope: p.head.Trace.Scope(o.now)})
		if cell == nil {
			continue
		}
		instances := cell.Instances
		if cell.Loop != nil && len(path) > 0 {
			instances, path = []*eval.Instance{cell.Instance(path[0])}, path[1:]
		}
		for _, instance := range instances {
			if instance == nil || p.outcome(instance).old == nil {
				continue
			}
			if level, causes := p.attributeChanges(o, p.outcome(instance), path); level != never {
				triggered, o.Note = max(triggered, level), "replace_triggered_by names "+instance.Address+path.String()
				o.Causes, o.renewedBy = append(o.Causes, causes...), append(o.renewedBy, causes...)
				o.EveryPlan = o.EveryPlan || p.outcome(instance).EveryPlan
			}
		}
	}
	return triggered
}

func (p *predictor) attributeChanges(reader, source *outcome, path address.Path) (level certainty, causes []model.Cause) {
	if len(path) == 0 {
		return source.changes(), source.Causes
	}
	if _, written := address.Follow(source.now.Written, path[:1]); !written {
		wait := trace.Source{Instance: source.now, Path: path, Hole: trace.Computed}
		if level = p.renews(wait); level == never || path[0].Name == "input" || path[0].Name == "triggers_replace" {
			return never, nil
		}
		return level, p.waitCauses(reader, wait)
	}
	// A list that shifts differs only where an element comes or goes, but has another value at each later index.
	old, _ := address.Follow(p.base.Value(source.old), path)
	now, _ := address.Follow(p.head.Value(source.now), path)
	if index := slices.IndexFunc(path, func(s address.Step) bool { return !s.Named() }); index > 0 && fingerprint(old) != fingerprint(now) {
		path = path[:index]
	}
	for _, d := range source.differences {
		if overlaps(d.now.path, path) && !d.marksOnly {
			level, causes = max(level, d.certainty), append(causes, p.differenceCauses(source, d)...)
		}
	}
	return level, causes
}

// reference gives the block that an expression such as a.b[each.key].id names, and the steps after it.
func (s *side) reference(n trace.Node) (*eval.Cell, address.Path) {
	switch e := expr.Unwrap(n.Expr).(type) {
	case *expr.Ref:
		return n.Module().Cell(e.Name), address.FromTraversal(e.Rest)
	case *expr.Select:
		cell, path := s.reference(n.With(e.Source))
		return cell, path.Then(address.FromTraversal(e.Traversal)...)
	case *expr.Index:
		cell, path := s.reference(n.With(e.Collection))
		if key := s.Trace.Unmarked(n.With(e.Key)); key.IsKnown() && !key.IsNull() && key.Type().IsPrimitiveType() {
			return cell, path.Then(address.FromKey(key))
		}
	}
	return nil, nil
}

// decideRead finds whether a data source is read only at apply: when an argument is not known until
// then, or a resource changes that it names, or that it or a call around it has in depends_on.
func (p *predictor) decideRead(o *outcome) {
	cell := o.now.Cell
	waitFor := func(level certainty, causes []model.Cause) {
		if level != never {
			o.renewed, o.renewedBy = max(o.renewed, level), sortedCauses(append(o.renewedBy, causes...))
		}
	}
	address.Leaves(p.head.Value(o.now), nil, func(_ address.Path, leaf cty.Value) {
		unknown, _ := p.head.Namer.Unknown(ctyval.Unmarked(leaf))
		for _, wait := range unknown.Waits {
			if level := p.renews(wait); level != never {
				waitFor(level, p.waitCauses(o, wait))
				p.noteUnread(o, wait, level)
			}
		}
	})
	if cell.Kind == model.BlockModule { // it is not loaded
		o.renewed, o.unreadAt = min(o.renewed, unread), cell.Address()
	}
	if cell.Kind != model.BlockData {
		o.renewed = min(o.renewed, maybe)
		return
	}
	var dependOn func(*eval.Cell)
	dependOn = func(target *eval.Cell) {
		for _, gone := range p.goneFrom[target.Address()] {
			waitFor(surely, p.presenceCauses(p.base, p.head, gone))
		}
		for _, instance := range target.Instances {
			if target.Kind == model.BlockResource {
				source := p.outcome(instance)
				waitFor(source.changes(), source.Causes)
			}
			for i := 0; instance.Child != nil && i < len(instance.Child.Cells); i++ {
				dependOn(&instance.Child.Cells[i])
			}
		}
	}
	for _, root := range cell.Expressions() {
		for _, ref := range expr.OuterRefs(root) {
			if target := cell.Module.Cell(ref.Name); target != nil && target.Kind == model.BlockResource {
				dependOn(target)
			}
		}
	}
	for ; ; cell = cell.Module.Instance.Cell {
		for _, ref := range cell.DependsOn {
			if target := cell.Module.Cell(ref.Name); target != nil {
				dependOn(target)
			}
		}
		if cell.Module.Instance == nil {
			return
		}
	}
}
