package report

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// Review is the answer of the review command.
type Review struct {
	// Commit is the base, and Base says how it was chosen.
	Commit, Base string
	// Dir is the folder that was asked about, as a path like an environment's Root.
	Dir          string
	Environments []model.EnvironmentReview
	// Unread names the files whose content in the base is not known.
	Unread []string
}

// relative gives a file of an environment's root as it is reached from Dir.
func (r Review) relative(root, file string) string {
	name, err := filepath.Rel(r.Dir, path.Join(root, file))
	if err != nil {
		return file
	}
	return filepath.ToSlash(name)
}

// names lists some environments by their indexes. It is empty if there is only one in all.
func (r Review) names(indexes []int) string {
	const most = 6
	switch {
	case len(r.Environments) == 1:
		return ""
	case len(indexes) == len(r.Environments) && len(indexes) > 2:
		return "all " + draw.Count(len(indexes), "environment")
	}
	var names []string
	for _, i := range indexes[:min(len(indexes), most)] {
		e := r.Environments[i]
		switch root := r.relative(e.Root, "."); {
		case root == ".":
			names = append(names, e.Name)
		case e.Name == model.DefaultEnvironment:
			names = append(names, root)
		default:
			names = append(names, root+" ("+e.Name+")")
		}
	}
	if len(indexes) > most {
		return strings.Join(names, ", ") + " and " + strconv.Itoa(len(indexes)-most) + " more"
	}
	return strings.Join(names, ", ")
}

// grouped collects items under keys, in the order in which the keys first come.
type grouped[T any] struct {
	at     map[string]int
	groups [][]T
}

func (g *grouped[T]) add(key string, item T) {
	if g.at == nil {
		g.at = map[string]int{}
	}
	at, ok := g.at[key]
	if !ok {
		at, g.groups = len(g.groups), append(g.groups, nil)
		g.at[key] = at
	}
	g.groups[at] = append(g.groups[at], item)
}

// A reviewSection is a heading with paragraphs, which text and Markdown both print.
type reviewSection struct {
	title      string
	style      draw.Style
	paragraphs []draw.Block
}

// Review prints errors and what is destroyed first, and each effect under the edit that causes it.
func (p *Printer) Review(r Review) {
	p.line(dim("Against " + r.base()))
	for _, section := range r.sections() {
		p.section(draw.Text(section.style|draw.Bold, section.title))
		for _, paragraph := range section.paragraphs {
			p.line()
			for _, line := range paragraph {
				p.line(line)
			}
		}
	}
	p.section(bold(r.summary()))
}

func (r Review) base() string {
	short := r.Commit[:min(len(r.Commit), 7)]
	if strings.HasPrefix(r.Commit, r.Base) {
		return short
	}
	return short + " (" + r.Base + ")"
}

func (r Review) sections() []reviewSection {
	isLoss := func(e model.Effect) bool {
		return e.Action.Destroys() || e.RekeyedFrom != "" || e.HoldsData && e.MayReplace
	}
	all := []reviewSection{
		{"New errors", draw.Bad, r.errors(func(e model.EnvironmentReview) []model.Diagnostic { return e.Errors })},
		{"Destroys or replaces", draw.Bad, r.effects(func(e model.Effect) bool { return isLoss(e) && !e.EveryPlan })},
		{"Environments that come or go", draw.Plain, r.presences()},
		{"Changes", draw.Plain, r.effects(func(e model.Effect) bool { return !isLoss(e) && !e.EveryPlan })},
		{"Changes in every plan, with or without these edits", draw.Plain, r.effects(func(e model.Effect) bool { return e.EveryPlan })},
		{"Not compared", draw.Warning, r.gaps()},
		{
			"The base does not evaluate in full, so what depends on these errors is not compared; --base chooses another", draw.Warning,
			r.errors(func(e model.EnvironmentReview) []model.Diagnostic { return e.BaseErrors }),
		},
	}
	return slices.DeleteFunc(all, func(s reviewSection) bool { return len(s.paragraphs) == 0 })
}

// remarks gives one paragraph for each text that some environments have in common.
func (r Review) remarks(of func(model.EnvironmentReview) []draw.Block) (paragraphs []draw.Block) {
	var byText grouped[int]
	for i, environment := range r.Environments {
		for _, block := range of(environment) {
			if byText.add(textOf(block), i); len(byText.groups) > len(paragraphs) {
				paragraphs = append(paragraphs, block)
			}
		}
	}
	for n, indexes := range byText.groups {
		if names := r.names(slices.Compact(indexes)); names != "" {
			paragraphs[n] = append(paragraphs[n], dim("    in "+names))
		}
	}
	return paragraphs
}

func textOf(block draw.Block) string { return plainTheme.Render(block) }

var plainTheme = draw.BasicTheme(false)

func (r Review) errors(of func(model.EnvironmentReview) []model.Diagnostic) []draw.Block {
	return r.remarks(func(e model.EnvironmentReview) []draw.Block {
		return each(of(e), func(d model.Diagnostic) draw.Block {
			if !d.Place.IsZero() {
				d.Place.File = r.relative(e.Root, d.Place.File)
			}
			block := draw.Block{draw.Summary(&d).Add(draw.Accent, "  "+d.Place.String())}
			for _, line := range wrap(strings.Join(strings.Fields(d.Detail+" "+d.Mend), " "), 96) {
				block = append(block, plain("    "+line))
			}
			return block
		})
	})
}

func (r Review) presences() []draw.Block {
	return r.remarks(func(e model.EnvironmentReview) []draw.Block {
		count := draw.Count(len(e.Effects), "instance")
		switch e.Presence {
		case model.Added:
			return []draw.Block{{added("new, with " + count + " to create")}}
		case model.Removed:
			return []draw.Block{{removed("gone; nothing manages its " + count + " any more, so destroy or move them first")}}
		}
		return nil
	})
}

// gaps names first the blocks that may hide a change, and then sums up those that are given what they were before.
func (r Review) gaps() []draw.Block {
	const mostNamed = 8
	paragraphs := r.remarks(func(e model.EnvironmentReview) (blocks []draw.Block) {
		var edited draw.Block
		for _, gap := range e.Gaps {
			if gap.Edited && e.Presence == "" {
				edited = append(edited, draw.Text(draw.Warning, draw.SignUnknown+" ").Add(draw.Plain, gap.Address).Add(draw.Dim, "  "+gap.Reason))
				for _, cause := range r.causes(e.Root, gap.Causes) {
					edited = append(edited, draw.Space(4).Join(cause))
				}
			}
		}
		if len(edited) > 0 {
			blocks = append(blocks, edited)
		}
		return blocks
	})
	var byReason grouped[model.Gap]
	seen := map[string]bool{}
	for _, environment := range r.Environments {
		for _, gap := range environment.Gaps {
			if !gap.Edited && !seen[gap.Address] {
				seen[gap.Address] = true
				byReason.add(gap.Reason, gap)
			}
		}
	}
	for _, gaps := range byReason.groups {
		block := draw.Block{dim(draw.Count(len(gaps), "block") + " that no edit reaches, where " + gaps[0].Reason + ":")}
		for _, gap := range gaps[:min(len(gaps), mostNamed)] {
			block = append(block, dim("    "+gap.Address))
		}
		paragraphs = append(paragraphs, andMore(block, 4, len(gaps)-mostNamed))
	}
	for _, name := range r.Unread {
		paragraphs = append(paragraphs, draw.Block{draw.Text(draw.Warning, draw.SignUnknown+" ").Add(draw.Plain, name)})
	}
	return paragraphs
}

func andMore(block draw.Block, indent, more int) draw.Block {
	if more <= 0 {
		return block
	}
	return append(block, draw.Space(indent).Add(draw.Dim, "and "+strconv.Itoa(more)+" more"))
}

func (r Review) summary() string {
	counts, touched, errors, gaps := map[string]int{}, 0, 0, len(r.Unread)
	for _, environment := range r.Environments {
		changed := environment.Presence != ""
		for _, e := range environment.Effects {
			switch {
			case e.EveryPlan:
				continue
			case environment.Presence == model.Removed:
				counts["left unmanaged"]++
			case e.Possible:
				counts["possible"]++
			default:
				counts["to "+string(e.Action)]++
			}
			changed = true
		}
		if changed {
			touched++
		}
		errors += len(environment.Errors)
		for _, gap := range environment.Gaps {
			if gap.Edited && environment.Presence == "" {
				gaps++
			}
		}
	}
	var parts []string
	for _, what := range []string{"to destroy", "to replace", "to update", "to create", "to move", "to forget", "possible", "left unmanaged"} {
		if counts[what] > 0 {
			parts = append(parts, strconv.Itoa(counts[what])+" "+what)
		}
	}
	text := cmp.Or(strings.Join(parts, ", "), "No changes")
	if len(parts) == 0 && gaps+errors > 0 {
		text = "No change could be predicted"
	}
	if total := len(r.Environments); touched > 0 && total > 1 {
		text += fmt.Sprintf(" in %d of %d environments", touched, total)
	} else if total > 1 {
		text += " in " + draw.Count(total, "environment")
	}
	if gaps > 0 {
		text += "; " + draw.Count(gaps, "edited block") + " not compared"
	}
	if errors > 0 {
		text += "; " + draw.Count(errors, "new error")
	}
	return text + "."
}
