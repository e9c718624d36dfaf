package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// placedEffect is an effect in the environment of an index.
type placedEffect struct {
	*model.Effect
	environment int
}

// effects gives a paragraph for each set of edits, the gravest first.
func (r Review) effects(wanted func(model.Effect) bool) (paragraphs []draw.Block) {
	var byCauses grouped[placedEffect]
	for i, environment := range r.Environments {
		if !slices.ContainsFunc(environment.Effects, func(e model.Effect) bool { return !e.EveryPlan }) {
			continue // nobody needs to plan it for these edits
		}
		var last []model.Cause
		key := ""
		for n := range environment.Effects {
			e := &environment.Effects[n]
			if environment.Presence != "" || !wanted(*e) || e.RekeyedTo != "" {
				continue
			}
			if !slices.Equal(last, e.Causes) {
				last, key = e.Causes, textOf(r.causes(environment.Root, e.Causes))
			}
			byCauses.add(key, placedEffect{e, i})
		}
	}
	for _, group := range byCauses.groups {
		slices.SortStableFunc(group, gravestFirst)
	}
	slices.SortStableFunc(byCauses.groups, func(a, b []placedEffect) int { return gravestFirst(a[0], b[0]) })
	for _, group := range byCauses.groups {
		paragraphs = append(paragraphs, append(r.causes(r.Environments[group[0].environment].Root, group[0].Causes), r.byEnvironment(group)...))
	}
	return paragraphs
}

func gravestFirst(a, b placedEffect) int {
	rank := func(e placedEffect) int {
		losing := e.Action.Destroys() || e.RekeyedFrom != ""
		surely := losing && !e.Possible
		return slices.Index([]bool{surely && (e.Protected || e.HoldsData), e.RekeyedFrom != "", surely, !e.Possible, true}, true)
	}
	return rank(a) - rank(b)
}

func (r Review) causes(root string, causes []model.Cause) (block draw.Block) {
	const most = 6
	for _, cause := range causes[:min(len(causes), most)] {
		line := accent(r.relative(root, cause.File) + ":" + strconv.Itoa(cause.Line))
		if cause.InBase {
			line = line.Add(draw.Dim, " (deleted)")
		}
		block = append(block, line.Add(draw.Plain, "  "+cause.Text))
	}
	return andMore(block, 0, len(causes)-most)
}

// byEnvironment lists equal effects once, under the environments that have them, and equal details once, under their instances.
func (r Review) byEnvironment(effects []placedEffect) (block draw.Block) {
	const mostAlike = 12
	type entry struct {
		heading      draw.Line
		details      draw.Block
		detailsText  string
		environments []int
		destroys     bool
	}
	var entries []*entry
	byText := map[string]*entry{}
	for _, e := range effects {
		next := &entry{heading: effectHeading(*e.Effect), details: effectDetails(*e.Effect), destroys: e.Action.Destroys() || e.RekeyedFrom != ""}
		next.detailsText = textOf(next.details)
		key := textOf(draw.Block{next.heading}) + next.detailsText
		if byText[key] == nil {
			byText[key], entries = next, append(entries, next)
		}
		byText[key].environments = append(byText[key].environments, e.environment)
	}
	var byEnvironments grouped[*entry]
	for _, e := range entries {
		slices.Sort(e.environments)
		byEnvironments.add(fmt.Sprint(e.environments), e)
	}
	for _, group := range byEnvironments.groups {
		if names := r.names(group[0].environments); names != "" {
			block = append(block, dim("  in ").Add(draw.Bold, names))
		}
		var byDetails grouped[*entry]
		for _, e := range group {
			byDetails.add(e.detailsText, e)
		}
		for _, alike := range byDetails.groups {
			shown := len(alike)
			if shown > mostAlike+1 && !slices.ContainsFunc(alike, func(e *entry) bool { return e.destroys }) {
				shown = mostAlike
			}
			for _, e := range alike[:shown] {
				block = append(block, e.heading)
			}
			block = append(andMore(block, 4, len(alike)-shown), alike[0].details...)
		}
	}
	return block
}

var actionSigns = map[model.Action]draw.Line{
	model.ActionCreate: draw.Text(draw.Good, draw.SignAdded+" create "), model.ActionUpdate: draw.Text(draw.Warning, draw.SignChanged+" update "),
	model.ActionReplace: draw.Text(draw.Bad, "± replace"), model.ActionDestroy: draw.Text(draw.Bad, draw.SignRemoved+" destroy"),
	model.ActionMove: draw.Text(draw.Accent, draw.SignTo+" move   "), model.ActionForget: draw.Text(draw.Accent, draw.SignSkipped+" forget "),
	model.ActionRead: draw.Text(draw.Accent, draw.SignFrom+" read   "),
}

func effectHeading(e model.Effect) draw.Line {
	line := draw.Space(2).Join(actionSigns[e.Action]).Add(draw.Plain, " "+e.Address)
	if e.RekeyedFrom != "" {
		line = draw.Space(2).Add(draw.Bad, "± re-key ").Add(draw.Plain, " "+e.RekeyedFrom+" "+draw.SignTo+" "+e.Address)
	}
	if e.From != "" {
		line = line.Add(draw.Dim, "  from "+e.From)
	}
	if e.Possible {
		line = line.Add(draw.Dim, "  possible")
	} else if e.MayReplace {
		line = line.Add(draw.Dim, "  may replace")
	}
	switch {
	case e.Protected:
		return line.Add(draw.Bad|draw.Bold, "  prevent_destroy forbids this")
	case e.HoldsData && (e.Action.Destroys() || e.RekeyedFrom != ""):
		return line.Add(draw.Bad|draw.Bold, "  loses its data")
	}
	return line
}

func effectDetails(e model.Effect) (block draw.Block) {
	const most, indent = 10, 6
	leaves := slices.Clone(e.Leaves)
	forces := func(leaf model.LeafChange) bool {
		return e.Action == model.ActionReplace && slices.ContainsFunc(e.ReplacePaths, func(path string) bool {
			rest, ok := strings.CutPrefix(leaf.Path, path)
			return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
		})
	}
	leaves = append(slices.DeleteFunc(leaves, func(l model.LeafChange) bool { return !forces(l) }), slices.DeleteFunc(slices.Clone(e.Leaves), forces)...)
	for _, leaf := range leaves[:min(len(leaves), most)] {
		line := draw.Space(indent).Add(draw.Plain, strings.TrimPrefix(leaf.Path, ".")+"  ").Join(leafValues(leaf))
		if forces(leaf) {
			line = line.Add(draw.Bad, "  forces replacement")
		}
		block = append(block, line)
	}
	block = andMore(block, indent, len(leaves)-most)
	if e.RekeyedFrom != "" {
		e.Note = "destroyed and created with the same values; 'tfpeel review --moved' writes the block that keeps it"
	}
	if e.Note != "" {
		block = append(block, draw.Space(indent).Add(draw.Dim, e.Note))
	}
	return block
}

func leafValues(leaf model.LeafChange) draw.Line {
	const limit = 70
	switch leaf.Kind {
	case model.Added:
		return added(leaf.After.Brief(2 * limit))
	case model.Removed:
		return removed(leaf.Before.Brief(2 * limit))
	}
	before, after := leaf.Briefs(limit)
	if before == after && leaf.After.Kind() == model.KindUnknown {
		return draw.Text(draw.Unknown, after).Add(draw.Dim, " gets a new value")
	}
	return dim(before+" "+draw.SignTo+" ").Add(draw.ValueStyle(leaf.After), after)
}

// MovedBlocks prints the blocks that save re-keyed instances, under the root that each belongs in.
func (p *Printer) MovedBlocks(r Review) {
	var byRoot grouped[placedEffect]
	for i, environment := range r.Environments {
		for n := range environment.Effects {
			if e := &environment.Effects[n]; e.RekeyedFrom != "" {
				byRoot.add(environment.Root, placedEffect{e, i})
			}
		}
	}
	if len(byRoot.groups) == 0 {
		p.line(dim("# No instance is re-keyed."))
	}
	for _, effects := range byRoot.groups {
		p.section(dim("# In the folder " + r.relative(r.Environments[effects[0].environment].Root, ".")))
		to, from := map[string]string{}, map[string]string{}
		for _, e := range effects {
			prefix := ""
			switch {
			case to[e.MoveFrom] == e.Address:
				continue
			case cmp.Or(to[e.MoveFrom], from[e.Address]) != "":
				prefix = "# "
				p.section(dim("# Terraform refuses this beside a block above. Use 'terraform state mv' in " + r.names([]int{e.environment})))
			default:
				to[e.MoveFrom], from[e.Address] = e.Address, e.MoveFrom
				p.line()
			}
			for _, line := range []string{"moved {", "  from = " + e.MoveFrom, "  to   = " + e.Address, "}"} {
				p.line(plain(prefix + line))
			}
		}
	}
}
