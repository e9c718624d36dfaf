package present

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// placedEffect is an effect, with the index of its environment and the headings that it goes under.
type placedEffect struct {
	*model.Effect
	environment int
	causes      Paragraph
	causesText  string
}

// hasEditedEffect reports whether anyone needs to plan an environment for these edits.
func hasEditedEffect(e model.EnvironmentReview) bool {
	return slices.ContainsFunc(e.Effects, func(e model.Effect) bool { return !e.EveryPlan })
}

// effects gives a paragraph for each set of edits, the gravest first.
func (r Review) effects(wanted func(*model.Effect) bool) (paragraphs []Paragraph) {
	var all []placedEffect
	for i, environment := range r.Environments {
		if environment.Presence != "" || !hasEditedEffect(environment) {
			continue
		}
		placed := placedEffect{environment: i}
		for n := range environment.Effects {
			e := &environment.Effects[n]
			if !wanted(e) || e.RekeyedTo != "" { // the row of the new key stands for both
				continue
			}
			if placed.Effect == nil || !slices.Equal(placed.Causes, e.Causes) { // neighbours mostly have the same
				placed.causes = r.causes(environment.Root, e.Causes)
				placed.causesText = placed.causes.text()
			}
			placed.Effect = e
			all = append(all, placed)
		}
	}
	slices.SortStableFunc(all, func(a, b placedEffect) int { return cmp.Compare(a.Risk(), b.Risk()) })
	for _, group := range GroupBy(all, func(e placedEffect) string { return e.causesText }) {
		paragraphs = append(paragraphs, slices.Concat(group[0].causes, r.byEnvironment(group)))
	}
	return paragraphs
}

func (r Review) causes(root string, causes []model.Cause) (rows Paragraph) {
	const most = 6
	for _, cause := range causes[:min(len(causes), most)] {
		rows = append(rows, causeRow(cause, r.Relative(root, cause.File), "deleted"))
	}
	return rows.andMore(0, len(causes)-most)
}

// byEnvironment lists equal effects once, under the environments that have them, and equal details once, under their instances.
func (r Review) byEnvironment(effects []placedEffect) (rows Paragraph) {
	const mostAlike = 12
	var all []sharedParagraph // each is an effect's row and then its details
	for _, e := range effects {
		row := EffectRow(e.Effect)
		all = append(all, sharedParagraph{append(Paragraph{row}, row.EffectDetails()...), []int{e.environment}})
	}
	environments := func(p sharedParagraph) string { return fmt.Sprint(p.environments) }
	details := func(p sharedParagraph) string {
		return fmt.Sprint(p.Paragraph[0].Effect.Risk(), p.Paragraph[1:].text()) // with the risk, to keep the gravest first
	}
	destroys := func(p sharedParagraph) bool { return p.Paragraph[0].Effect.Destroys() }
	for _, group := range GroupBy(mergeEqual(all), environments) {
		rows = append(rows, r.inEnvironments(group[0].environments)...)
		group, folded := r.foldPossible(group)
		for _, alike := range GroupBy(group, details) {
			shown := alike
			if len(alike) > mostAlike+1 && !r.Scrolls && !slices.ContainsFunc(alike, destroys) {
				shown = alike[:mostAlike]
			}
			for _, p := range shown {
				rows = append(rows, p.Paragraph[0])
			}
			rows = append(rows.andMore(1, len(alike)-len(shown)), alike[0].Paragraph[1:]...)
		}
		rows = append(rows, folded...)
	}
	return rows
}

// foldPossible takes out the effects that are only possible, if there are several, and counts them in one row.
// What may lose data stays. A screen also gets their own rows, to unfold.
func (r Review) foldPossible(all []sharedParagraph) (kept []sharedParagraph, folded Paragraph) {
	var possible Paragraph
	for _, p := range all {
		if e := p.Paragraph[0].Effect; e.Possible && !e.Protected && (!e.HoldsData || !e.MayDestroy) {
			possible = append(possible, p.Paragraph[0])
			possible[len(possible)-1].IsFolded = true
		} else {
			kept = append(kept, p)
		}
	}
	if len(possible) < 2 {
		return all, nil
	}
	noun := "possible change"
	if possible[0].Effect.Destroys() { // the others are in its section
		noun = "possible replacement"
	}
	text := draw.SignUnknown + " " + draw.Count(len(possible), noun) + ", such as " + possible[0].Effect.Address
	if folded = (Paragraph{textRow(1, draw.Text(draw.Dim, text))}); r.Scrolls {
		folded[0].Folds = true
		folded = append(folded, possible...)
	}
	return kept, folded
}
