package terragrunt

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
)

// The strategies of an include.
const (
	noMerge = "no_merge"
	shallow = "shallow"
	deep    = "deep"
)

// merger gives the value of a key that two objects have.
type merger func(key string, under, over *link.Term) *link.Term

func replace(_ string, _, over *link.Term) *link.Term { return over }

func isMap(t *link.Term) bool {
	return !t.Plain().IsNull() && ctyval.IsMap(t.Plain().Type())
}

func isList(t *link.Term) bool {
	return t.Plain().IsKnown() && !t.Plain().IsNull() && t.Plain().CanIterateElements() && !isMap(t)
}

// join gives the keys of two objects, the lower one's first. Either may be nil, or open.
func join(under, over *link.Term, both merger) *link.Term {
	if under.Plain().IsNull() && over != nil {
		return over
	}
	if over.Plain().IsNull() {
		return under
	}
	parts, upper := slices.Clone(under.Elements()), over.Elements()
	positions, isUpper := make(map[string]int, len(parts)), map[string]bool{}
	for _, part := range upper {
		isUpper[part.Key] = true
	}
	for i, part := range parts {
		if positions[part.Key] = i; !isUpper[part.Key] && over.IsOpen() {
			parts[i].Term = both(part.Key, part.Term, over.Get(part.Key))
		}
	}
	for _, part := range upper {
		if lower := under.Get(part.Key); lower != nil {
			part.Term = both(part.Key, lower, part.Term)
		}
		if at, ok := positions[part.Key]; ok {
			parts[at] = part
		} else {
			positions[part.Key], parts = len(parts), append(parts, part)
		}
	}
	var others *link.Term
	if over.IsOpen() {
		others = over
	} else if under.IsOpen() {
		others = under
	}
	return link.Object(parts, others, over.SrcRange)
}

// mergeDeeply joins maps at every depth, and appends lists.
func (u *Unit) mergeDeeply(key string, under, over *link.Term) *link.Term {
	switch {
	case isMap(over) && over.Plain().IsKnown() && (isMap(under) || !under.Plain().IsKnown()):
		return join(under, over, u.mergeDeeply)
	case isList(over) && isList(under):
		return link.List(slices.Concat(under.Elements(), over.Elements()), over.SrcRange)
	case isList(over) && !under.Plain().IsKnown():
		return under.Changed(link.Computed, cty.DynamicVal)
	case isList(over) && !under.Plain().IsNull():
		u.errorf(over.SrcRange, "Cannot merge a list", "A deep merge appends this list to the included value, which is a %s.",
			under.Plain().Type().FriendlyName())
		return unknown(over.SrcRange)
	}
	return replacing(key, under, over)
}

// mergeAllDeeply puts each term under the merge of those after it. It joins maps in one pass, since one at a time takes quadratic time.
func (u *Unit) mergeAllDeeply(key string, terms []*link.Term) *link.Term {
	merged := terms[len(terms)-1]
	if len(terms) < 3 || slices.ContainsFunc(terms, isNoWholeMap) {
		for _, under := range slices.Backward(terms[:len(terms)-1]) {
			merged = u.mergeDeeply(key, under, merged)
		}
		return merged
	}
	var parts []link.Part
	positions, byKey := map[string]int{}, map[string][]*link.Term{}
	for _, term := range terms {
		for _, part := range term.Elements() {
			if byKey[part.Key] = append(byKey[part.Key], part.Term); len(byKey[part.Key]) == 1 {
				positions[part.Key], parts = len(parts), append(parts, part)
			}
			parts[positions[part.Key]] = part
		}
	}
	for i, part := range parts {
		parts[i].Term = u.mergeAllDeeply(part.Key, byKey[part.Key])
	}
	return link.Object(parts, nil, merged.SrcRange)
}

func isNoWholeMap(t *link.Term) bool { return !isMap(t) || !t.Plain().IsKnown() || t.IsOpen() }

// replacing is replace, for a trace that also shows what was replaced.
func replacing(_ string, under, over *link.Term) *link.Term {
	winner := link.Of(over, over.Val)
	winner.Replaced = under
	return winner
}

// mergeSection starts at the last file, and puts each earlier one under the result by its own strategy.
func (u *Unit) mergeSection(section string, files []*file) (merged *link.Term) {
	if last := len(files) - 1; last > 0 && slices.Contains(files[last].top.over, files[last]) {
		under, over := u.mergeSection(section, files[:last]), u.mergeSection(section, files[last:])
		switch section {
		case "terraform":
			return join(under, over, u.merger(section, shallow))
		case "inputs", "dependency", "generate", "feature":
			return join(under, over, replace)
		}
		return cmp.Or(over, under)
	}
	if section == "inputs" && len(files) > 2 && !slices.ContainsFunc(files[:len(files)-1], func(f *file) bool { return f.strategy != deep }) {
		var all []*link.Term
		for _, f := range files {
			if inputs := f.inputs(); inputs != nil {
				all = append(all, inputs)
			}
		}
		if len(all) > 0 && !slices.ContainsFunc(all, isNoWholeMap) {
			return u.mergeAllDeeply(section, all)
		}
	}
	for _, f := range slices.Backward(files) {
		under := u.value(f.own.members[section])
		if section == "inputs" {
			under = f.inputs()
		}
		if both := u.merger(section, f.strategy); both != nil {
			merged = join(under, merged, both)
		} else if merged == nil {
			merged = under
		}
	}
	return merged
}

// merger says how the members of a section merge. It is nil for one that is replaced whole.
func (u *Unit) merger(section, strategy string) merger {
	switch {
	case section == "terraform":
		return func(key string, under, over *link.Term) *link.Term {
			if isMap(over) {
				return join(under, over, replace)
			}
			if isList(over) && strategy == deep {
				return u.mergeDeeply(key, under, over)
			}
			return over
		}
	case section == "generate" && strategy != deep:
		return func(label string, _, over *link.Term) *link.Term {
			u.errorf(over.SrcRange, "Duplicate generate block", "An included file has one named %q too, which only a deep merge allows.", label)
			return over
		}
	case strategy == deep && (section == "inputs" || section == "dependency" || section == "feature"):
		return u.mergeDeeply
	case section == "inputs", section == "dependency", section == "generate", section == "feature":
		return replace
	}
	return nil
}

// inputs gives the file's own, each tied to the file's layer.
func (f *file) inputs() *link.Term {
	written := f.value(f.own.members["inputs"])
	if written.Plain().IsNull() {
		return nil
	}
	if written.Plain().IsKnown() && !isMap(written) {
		f.errorf(written.SrcRange, "Invalid inputs", "inputs must be a map, and this is a %s.", written.Plain().Type().FriendlyName())
		return unknown(written.SrcRange)
	}
	inLayer := link.Of(written, written.Val)
	if f.top == f.main {
		inLayer.Layer = f.shown
	}
	return inLayer
}
