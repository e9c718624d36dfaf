package present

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

// Review lays out what plans would do to some environments, or what a real plan does to one.
type Review struct {
	// Commit is the base, and Base says how it was chosen.
	Commit, Base string
	// Dir is the folder that was asked about, as a path like an environment's Root.
	Dir          string
	Environments []model.EnvironmentReview
	// Unread names the files whose content in the base is not known.
	Unread []string
	// Values are changes that no effect stands for, such as those of outputs.
	Values []Paragraph
	// Scrolls is set for a screen, which has room for every one of many equal effects.
	Scrolls bool
}

// Section is some paragraphs under a title.
type Section struct {
	Title      draw.Line
	Paragraphs []Paragraph
}

// Sections gives errors and what is destroyed first, and each effect under the edits that cause it.
func (r Review) Sections() (sections []Section) {
	add := func(style draw.Style, title string, paragraphs []Paragraph) {
		if len(paragraphs) > 0 {
			sections = append(sections, Section{draw.Text(style|draw.Bold, title), paragraphs})
		}
	}
	risking := func(gravest, mildest model.Risk) []Paragraph {
		return r.effects(func(e *model.Effect) bool { return !e.EveryPlan && gravest <= e.Risk() && e.Risk() <= mildest })
	}
	add(draw.Bad, "New errors", r.errors(func(e model.EnvironmentReview) []model.Diagnostic { return e.Errors }))
	add(draw.Bad, "Destroys or replaces", risking(model.RiskDataLoss, model.RiskPossibleDestroy))
	add(draw.Warning, "May replace what holds data", risking(model.RiskPossibleDataLoss, model.RiskPossibleDataLoss))
	add(draw.Plain, "Environments that come or go", r.shared(presence))
	add(draw.Plain, "Changes", risking(model.RiskChange, model.RiskPossibleChange))
	add(draw.Plain, "Other values that change", r.Values)
	add(draw.Plain, "Changes in every plan, with or without these edits", r.effects(func(e *model.Effect) bool { return e.EveryPlan }))
	add(draw.Warning, "Not compared", slices.Concat(r.shared(r.editedGaps), r.otherGaps()))
	add(draw.Warning, "The base does not evaluate in full, so what depends on these errors is not compared; --base chooses another",
		r.errors(func(e model.EnvironmentReview) []model.Diagnostic { return e.BaseErrors }))
	return sections
}

// Relative gives a file of an environment's root as it is reached from Dir.
func (r Review) Relative(root, file string) string {
	name, err := filepath.Rel(r.Dir, path.Join(root, file))
	if err != nil {
		return file
	}
	return filepath.ToSlash(name)
}

// Names lists some environments by their indexes. It is empty if there is only one in all.
func (r Review) Names(indexes ...int) string {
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
		switch root := r.Relative(e.Root, "."); {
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

// A sharedParagraph is one that some environments have, by their indexes.
type sharedParagraph struct {
	Paragraph
	environments []int
}

// mergeEqual keeps one of each text, with all the environments that have it.
func mergeEqual(all []sharedParagraph) (merged []sharedParagraph) {
	for _, equal := range GroupBy(all, sharedParagraph.text) {
		var environments []int
		for _, one := range equal {
			environments = append(environments, one.environments...)
		}
		slices.Sort(environments)
		merged = append(merged, sharedParagraph{equal[0].Paragraph, slices.Compact(environments)})
	}
	return merged
}

// shared gives each environment's paragraphs, and those that several have only once.
func (r Review) shared(of func(model.EnvironmentReview) []Paragraph) (paragraphs []Paragraph) {
	var all []sharedParagraph
	for i, environment := range r.Environments {
		for _, paragraph := range of(environment) {
			all = append(all, sharedParagraph{paragraph, []int{i}})
		}
	}
	for _, p := range mergeEqual(all) {
		paragraphs = append(paragraphs, append(p.Paragraph, r.inEnvironments(p.environments)...))
	}
	return paragraphs
}

func (r Review) inEnvironments(indexes []int) Paragraph {
	if names := r.Names(indexes...); names != "" {
		return Paragraph{textRow(1, draw.Text(draw.Dim, "in ").Add(draw.Bold, names))}
	}
	return nil
}

func (r Review) errors(of func(model.EnvironmentReview) []model.Diagnostic) []Paragraph {
	const width = 96
	return r.shared(func(e model.EnvironmentReview) (paragraphs []Paragraph) {
		for _, d := range of(e) {
			shown := d.Place
			if !shown.IsZero() {
				shown.File = r.Relative(e.Root, shown.File)
			}
			rows := Paragraph{{Row: Row{Line: draw.Summary(&d).Add(draw.Accent, "  "+shown.String()), Place: d.Place}}}
			for _, line := range draw.Wrap(draw.Plain, strings.Join(strings.Fields(d.Detail+" "+d.Mend), " "), width) {
				rows = append(rows, textRow(1, line))
			}
			paragraphs = append(paragraphs, rows)
		}
		return paragraphs
	})
}

func presence(e model.EnvironmentReview) []Paragraph {
	count := draw.Count(len(e.Effects), "instance")
	switch e.Presence {
	case model.Added:
		return []Paragraph{{textRow(0, draw.Text(draw.Good, draw.SignAdded+" new, with "+count+" to create"))}}
	case model.Removed:
		text := " gone; nothing manages its " + count + " any more, so destroy or move them first"
		return []Paragraph{{textRow(0, draw.Text(draw.Bad, draw.SignRemoved+text))}}
	}
	return nil
}

func notCompared(name string) draw.Line {
	return draw.Text(draw.Warning, draw.SignUnknown+" ").Add(draw.Plain, name)
}

// editedGaps names the blocks that may hide a change.
func (r Review) editedGaps(e model.EnvironmentReview) []Paragraph {
	var rows Paragraph
	for _, gap := range e.Gaps {
		if !gap.Edited || e.Presence != "" {
			continue
		}
		rows = append(rows, textRow(0, notCompared(gap.Address).Add(draw.Dim, "  "+gap.Reason)))
		for _, cause := range r.causes(e.Root, gap.Causes) {
			rows = append(rows, textRow(1, cause.Line))
		}
	}
	if len(rows) == 0 {
		return nil
	}
	return []Paragraph{rows}
}

// otherGaps sums up the blocks that are given what they were before, and then names the unread files.
func (r Review) otherGaps() (paragraphs []Paragraph) {
	const mostNamed = 8
	var unedited []model.Gap
	seen := map[string]bool{}
	for _, environment := range r.Environments {
		for _, gap := range environment.Gaps {
			if !gap.Edited && !seen[gap.Address] {
				seen[gap.Address], unedited = true, append(unedited, gap)
			}
		}
	}
	for _, gaps := range GroupBy(unedited, func(gap model.Gap) string { return gap.Reason }) {
		rows := Paragraph{textRow(0, draw.Text(draw.Dim, draw.Count(len(gaps), "block")+" that no edit reaches, where "+gaps[0].Reason+":"))}
		for _, gap := range gaps[:min(len(gaps), mostNamed)] {
			rows = append(rows, textRow(1, draw.Text(draw.Dim, gap.Address)))
		}
		paragraphs = append(paragraphs, rows.andMore(1, len(gaps)-mostNamed))
	}
	for _, name := range r.Unread {
		paragraphs = append(paragraphs, Paragraph{textRow(0, notCompared(name))})
	}
	return paragraphs
}

// Summary counts it all in one sentence.
func (r Review) Summary() string {
	counts, touched, errors, gaps := map[string]int{}, 0, 0, len(r.Unread)
	for _, environment := range r.Environments {
		if environment.Presence != "" || hasEditedEffect(environment) {
			touched++
		}
		for _, e := range environment.Effects {
			switch {
			case e.EveryPlan:
			case environment.Presence == model.Removed:
				counts["left unmanaged"]++
			case e.Possible:
				counts["possible"]++
			default:
				counts["to "+string(e.Action)]++
			}
		}
		errors += len(environment.Errors)
		for _, gap := range environment.Gaps {
			if gap.Edited && environment.Presence == "" {
				gaps++
			}
		}
	}
	nothing := "No changes"
	if gaps+errors > 0 {
		nothing = "No change could be predicted"
	}
	text := cmp.Or(strings.Join(counted(counts, countedActions...), ", "), nothing)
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
