package present

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// ChangeRow is a row of an answer that compares. It names a change if it has an Address. Otherwise it is a
// heading, at depth 0, or a detail of the row above it.
type ChangeRow struct {
	Row
	// Change is set where values are compared, and Effect where a plan is shown.
	Change *model.Change
	Effect *model.Effect
	Leaves []model.LeafChange
	// Origins has, in a Diff, those of each of the Leaves before and after.
	Origins [][2][]model.Origin
	// Folds is set for a row that counts those after it, each of which IsFolded. Only a screen has them.
	Folds, IsFolded bool

	// These are the parts of a change's Line, which Fit cuts one by one.
	label, name, remark draw.Line
}

// A Paragraph is some headings, such as edited lines, with the rows under them.
type Paragraph []ChangeRow

func textRow(depth int, line draw.Line) ChangeRow {
	return ChangeRow{Row: Row{Line: line, Depth: depth}}
}

func namedRow(address string, label, name, remark draw.Line) ChangeRow {
	label = label.Join(draw.Space(1))
	return ChangeRow{Row: Row{Line: label.Join(name, remark), Depth: 1, Address: address}, label: label, name: name, remark: remark}
}

// andMore adds a row for those that were left out, if any were.
func (p Paragraph) andMore(depth, more int) Paragraph {
	if more <= 0 {
		return p
	}
	return append(p, textRow(depth, draw.Text(draw.Dim, "and "+strconv.Itoa(more)+" more")))
}

func (p Paragraph) text() string {
	var text strings.Builder
	for _, row := range p {
		text.WriteString(row.Line.String() + "\n")
	}
	return text.String()
}

// Changed gives the row that names a change of values.
func Changed(change *model.Change) ChangeRow {
	var remarks draw.Line
	remark := func(applies bool, text string) {
		if applies {
			remarks = remarks.Add(draw.Dim, "  "+text)
		}
	}
	remark(change.Kept, "moved from "+change.From)
	remark(change.Kind == model.Moved && !change.Kept, "has the values of "+change.From)
	if effect := change.Effect; effect != nil {
		remark(effect.Action == model.ActionReplace && !effect.Possible, "replaced")
		remark(effect.Possible, "possible "+string(effect.Action))
		remark(effect.Action == model.ActionForget, "forgotten, not destroyed")
		remark(effect.Action == model.ActionImport, "imported")
		remark(effect.Protected, "prevent_destroy forbids this")
		remark(effect.Note != "", effect.Note)
	}
	remark(change.Ignored, "ignore_changes hides this")
	row := namedRow(change.Address, draw.SignOf(*change), draw.Text(draw.Plain, change.Address), remarks)
	row.Change, row.Leaves = change, change.Leaves()
	return row
}

// Indented gives the row as text shows it. A change's details start clear of its sign and verb.
func (r *ChangeRow) Indented() draw.Line { return draw.Space([]int{0, 2, 6}[r.Depth]).Join(r.Line) }

// Fit puts a change on one line, with its first leaf if enough of that would show.
func (r *ChangeRow) Fit(width int) draw.Line {
	const leastLeaf, leastValue = 16, 12
	remark := r.remark.CutMiddle(max(width/2, width-r.label.Width()-r.name.Width()))
	line := r.label.Join(r.name.CutMiddle(width-r.label.Width()-remark.Width()), remark)
	if len(r.Leaves) == 0 || width-line.Width() < leastLeaf {
		return line
	}
	var more draw.Line
	if len(r.Leaves) > 1 {
		more = draw.Text(draw.Dim, " and "+strconv.Itoa(len(r.Leaves)-1)+" more")
	}
	room, name := width-line.Width()-more.Width()-2, draw.Text(draw.Dim, LeafName(r.Leaves[0]))
	leaf := name.Join(draw.Space(1), leafValues(r.Leaves[0], max((room-name.Width()-4)/2, leastValue)))
	if leaf.Width() > room {
		leaf = name
	}
	if excess := name.Width() - room; excess > 0 { // a path's end says the most
		leaf = draw.Text(draw.Dim, draw.SignCut).Join(name.Slice(excess+1, name.Width()))
	}
	return line.Join(draw.Space(2), leaf, more).Cut(width)
}

// LeafRows gives a row for each of the first leaves of a change, and counts the rest.
func (r *ChangeRow) LeafRows(most int) (rows Paragraph) {
	const valueWidth = 70
	for _, leaf := range r.Leaves[:min(len(r.Leaves), most)] {
		line := draw.Text(draw.Plain, LeafName(leaf)+"  ").Join(leafValues(leaf, valueWidth))
		if remark := r.LeafRemark(leaf); remark != nil {
			line = line.Join(draw.Space(2), remark)
		}
		rows = append(rows, textRow(2, line))
	}
	return rows.andMore(2, len(r.Leaves)-most)
}

// IsInstance reports whether blocks of a kind make the instances that are counted.
func IsInstance(kind model.BlockKind) bool {
	return kind == model.BlockResource || kind == model.BlockData || kind == model.BlockEphemeral
}

// Outcomes lists the changes that matter outside the configuration: instances, then providers and the calls that come, go
// or are not loaded, then the root's outputs. If there are none, it lists the root's locals and variables.
func Outcomes(changes []model.Change) []*model.Change {
	var instances, calls, outputs, locals, variables []*model.Change
	loaded := map[string]bool{}
	for n := range changes {
		switch change := &changes[n]; {
		case IsInstance(change.Block):
			instances = append(instances, change)
		case change.Block == model.BlockModule, change.Block == model.BlockProvider:
			calls = append(calls, change)
		case strings.HasPrefix(change.Address, "output."):
			outputs = append(outputs, change)
		case strings.HasPrefix(change.Address, "local."):
			locals = append(locals, change)
		case strings.HasPrefix(change.Address, "var."):
			variables = append(variables, change)
		case change.Block == model.BlockVariable:
			loaded[change.Address[:max(strings.LastIndex(change.Address, ".var."), 0)]] = true
		}
	}
	calls = slices.DeleteFunc(calls, func(call *model.Change) bool { return call.Kind == model.Changed && loaded[call.Address] })
	if outcomes := slices.Concat(instances, calls, outputs); len(outcomes) > 0 {
		return outcomes
	}
	return append(locals, variables...)
}

// ChangeConsequence says what Terraform would do about a change, where its sign leaves something out.
// One from another environment is an alternative, which Terraform would not carry out.
func ChangeConsequence(change *model.Change, isAlternative bool) draw.Line {
	switch {
	case change.Effect != nil:
		return Consequence(change.Effect)
	case change.Ignored:
		return draw.Text(draw.Dim, "ignore_changes hides this change from a plan.")
	case change.From != "" && isAlternative:
		return draw.Text(draw.Warning, "In the other environment it is at "+change.From+".")
	}
	return nil
}

// GroupBy collects the items that have the same key. The groups are in the order of their first items.
func GroupBy[T any](items []T, key func(T) string) (groups [][]T) {
	index := map[string]int{}
	for _, item := range items {
		name := key(item)
		if _, seen := index[name]; !seen {
			index[name], groups = len(groups), append(groups, nil)
		}
		groups[index[name]] = append(groups[index[name]], item)
	}
	return groups
}

// MovedFirst gives a copy with the chosen items before the others, and the order otherwise kept.
func MovedFirst[T any](items []T, chosen func(T) bool) []T {
	first := slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !chosen(item) })
	return append(first, slices.DeleteFunc(slices.Clone(items), chosen)...)
}

// Tally counts changes, by the word for their kind.
type Tally map[string]int

// NotCompared is the word for a block that an edit reaches, and whose instances are not known.
const NotCompared = "not compared"

// Add counts one change.
func (t Tally) Add(change *model.Change) {
	word := string(change.Kind)
	if change.Kind == model.Moved && !change.Kept {
		word = "re-keyed"
	} else if change.Effect != nil && change.Effect.Action == model.ActionReplace {
		word = "replaced"
	}
	t[word]++
}

// Line gives the counts as the screen does: +2 ~1 -0, and then those that need a word.
func (t Tally) Line() (line draw.Line) {
	signed := func(style draw.Style, sign, word string) {
		if t[word] == 0 {
			style = draw.Dim
		}
		line = line.Add(style, sign+strconv.Itoa(t[word]))
	}
	worded := func(style draw.Style, word string) {
		if t[word] > 0 {
			line = line.Add(draw.Dim, ", ").Add(style, strconv.Itoa(t[word])+" "+word)
		}
	}
	signed(draw.Good, draw.SignAdded, "added")
	signed(draw.Warning, " "+draw.SignChanged, "changed")
	signed(draw.Bad, " "+draw.SignRemoved, "removed")
	worded(draw.Bad, "replaced")
	worded(draw.Bad, "re-keyed")
	worded(draw.Accent, "moved")
	worded(draw.Warning, NotCompared)
	return line
}

// ChangeTally gives the counts as text does: "2 added", "1 re-keyed".
func ChangeTally(changes []*model.Change) []string {
	t := Tally{}
	for _, change := range changes {
		t.Add(change)
	}
	return counted(t, "added", "changed", "replaced", "re-keyed", "moved", "removed")
}

// counted puts its count before each word that has one.
func counted(counts map[string]int, words ...string) (parts []string) {
	for _, word := range words {
		if counts[word] > 0 {
			parts = append(parts, strconv.Itoa(counts[word])+" "+word)
		}
	}
	return parts
}
