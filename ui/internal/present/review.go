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
	// Files and Unsearched are as in a [model.RepositoryReview].
	Files      []model.ChangedFile
	Unsearched []model.Gap
	// Elsewhere is, where only one environment is listed, the others that the edits reach.
	Elsewhere []model.EnvironmentReview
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
	if add(draw.Plain, "Other values that change", r.Values); len(r.Values) == 0 {
		add(draw.Plain, "Outputs that change", r.shared(outputs))
	}
	add(draw.Plain, "Apply in this order", r.applyOrder())
	add(draw.Plain, "Changes in every plan, with or without these edits", r.effects(func(e *model.Effect) bool { return e.EveryPlan }))
	add(draw.Warning, "Not compared", slices.Concat(r.filesNotCompared(), r.shared(r.editedGaps), r.unsearched(), r.otherGaps()))
	add(draw.Plain, "In other environments", r.elsewhere())
	add(draw.Warning, "The base does not evaluate in full, so what depends on these errors is not compared; --base chooses another",
		r.errors(func(e model.EnvironmentReview) []model.Diagnostic { return e.ReachedErrors }))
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

// Names lists some environments by their indexes. It is empty if there is only one in all, unless that is outside Dir.
func (r Review) Names(indexes ...int) string {
	const most = 6
	switch {
	case len(r.Environments) == 1 && !strings.HasPrefix(r.Relative(r.Environments[0].Root, "."), ".."):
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

func outputs(e model.EnvironmentReview) []Paragraph {
	if len(e.Outputs) == 0 {
		return nil
	}
	return []Paragraph{{textRow(0, draw.Text(draw.Plain, model.Some(e.Outputs, mostNamed)))}}
}

func (r Review) elsewhere() []Paragraph {
	if len(r.Elsewhere) == 0 {
		return nil
	}
	others := Review{Dir: r.Dir, Environments: r.Elsewhere}
	return []Paragraph{{textRow(0, draw.Text(draw.Plain, others.counts()+". tfpeel review lists them."))}}
}

// Verdict says whether anything is destroyed or replaced.
func (r Review) Verdict() model.Verdict {
	return model.RepositoryReview{Environments: slices.Concat(r.Environments, r.Elsewhere), Files: r.Files, Unsearched: r.Unsearched}.Verdict()
}

// Summary counts it all. It says "No changes" only if nothing is left not compared.
func (r Review) Summary() string {
	text := r.counts() + "."
	if r.Verdict() == model.CannotTell {
		text += " A destroy or a replacement is not ruled out."
	}
	return text
}

func (r Review) counts() string {
	counts, touched, errors := map[string]int{}, 0, 0
	for _, environment := range r.Environments {
		if environment.Presence != "" || hasEditedEffect(environment) || len(environment.Outputs) > 0 {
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
	}
	nothing := "No changes"
	switch {
	case errors > 0 || r.NotCompared() != "":
		nothing = "No change could be predicted"
	case touched+len(r.Elsewhere) > 0:
		nothing = "No resource changes"
	}
	text := cmp.Or(strings.Join(counted(counts, countedActions...), ", "), nothing)
	if total := len(r.Environments); touched > 0 && total > 1 && len(counts) > 0 {
		text += fmt.Sprintf(" in %d of %d environments", touched, total)
	} else if total > 1 {
		text += " in " + draw.Count(total, "environment")
	}
	if len(r.Elsewhere) > 0 {
		text += "; the edits reach " + draw.Count(len(r.Elsewhere), "other environment")
	}
	if left := r.NotCompared(); left != "" {
		text += "; " + left
	}
	if errors > 0 {
		text += "; " + draw.Count(errors, "new error")
	}
	return text
}

// Amid adds to the review of one environment, which has this root and name, what a review of the whole repository found.
func (r Review) Amid(whole model.RepositoryReview, root, name string) Review {
	own := r.Environments[0]
	own.Root, r.Dir, r.Files, r.Unsearched = root, root, whole.Files, whole.Unsearched
	for _, e := range whole.Environments {
		switch {
		case e.Root == root && (e.Name == name || e.Label == name || name == "" && e.Name == model.DefaultEnvironment):
			own.Gaps = append(slices.Clip(own.Gaps), slices.DeleteFunc(editedOf(e.Gaps), func(gap model.Gap) bool {
				return slices.ContainsFunc(own.Gaps, func(known model.Gap) bool { return known.Address == gap.Address })
			})...)
		case e.Presence != "" || hasEditedEffect(e) || len(editedOf(e.Gaps))+len(e.Errors)+len(e.Outputs) > 0:
			r.Elsewhere = append(r.Elsewhere, e)
		}
	}
	r.Environments = []model.EnvironmentReview{own}
	return r
}
