package report

import (
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// A cause is one diagnostic with all the environments that have it. It is as the first of them gave it.
type cause struct {
	model.Diagnostic
	// answer is the index of that first one.
	answer int
	where  []whereJSON
}

// fromFolder gives the diagnostic with its files spelled from the folder that was asked about.
func (c *cause) fromFolder() model.Diagnostic {
	return withPlaces(c.Diagnostic, func(place model.Place) model.Place { return fromRoot(c.where[0].Root, place) })
}

// withPlaces gives a copy of a diagnostic, with each of its places spelled another way.
func withPlaces(d model.Diagnostic, spell func(model.Place) model.Place) model.Diagnostic {
	d.Place, d.Related = spell(d.Place), slices.Clone(d.Related)
	for i, related := range d.Related {
		d.Related[i].Place = spell(related.Place)
	}
	return d
}

// mergeCauses makes one of the diagnostics that say the same about the same lines, worst first.
func mergeCauses[T any](answers []Answer[T]) []*cause {
	type key struct {
		severity              model.Severity
		code, summary, detail string
		place, origin         model.Place
	}
	var causes []*cause
	byKey := map[key]*cause{}
	for i, a := range answers {
		for _, d := range a.Diagnostics {
			k := key{severity: d.Severity, code: d.Code, summary: d.Summary, place: fromRoot(a.Root, d.Place)}
			if len(d.Related) > 0 {
				k.origin = fromRoot(a.Root, d.Related[0].Place)
			}
			if d.Summary == model.MissingCheckout { // any number of roots may lead into one
				k.place, k.origin, k.detail = model.Place{}, model.Place{}, d.Detail
			}
			// One environment's diagnostics are distinct already, however alike they look.
			if known := byKey[k]; d.Place.IsZero() || known != nil && known.Detail != d.Detail && known.where[len(known.where)-1] == a.where() {
				k.detail = d.Detail
			}
			if byKey[k] == nil {
				byKey[k] = &cause{Diagnostic: d, answer: i}
				causes = append(causes, byKey[k])
			}
			byKey[k].where = slices.Compact(append(byKey[k].where, a.where()))
		}
	}
	slices.SortStableFunc(causes, func(a, b *cause) int { return draw.WorstFirst(a.Diagnostic, b.Diagnostic) })
	return causes
}

type causeJSON struct {
	diagnosticJSON
	whereJSON
	Environments []whereJSON `json:"environments"`
}

// allHeader is what a document about many environments starts with.
type allHeader struct {
	FormatVersion string      `json:"format_version"`
	Diagnostics   []causeJSON `json:"diagnostics"`
}

func allHeaderOf(causes []*cause) allHeader {
	return allHeader{formatVersion, each(causes, func(c *cause) causeJSON { return causeJSON{toDiagnosticJSON(c.Diagnostic), c.where[0], c.where} })}
}

// MergedDiagnostics gives one diagnostic for each cause, with files from the folder that was asked about and its environments in its detail.
func MergedDiagnostics(answers []Answer[Excerpts]) []model.Diagnostic {
	return each(mergeCauses(answers), func(c *cause) model.Diagnostic {
		d := c.fromFolder()
		d.Detail = strings.TrimSpace(d.Detail + "\n\nIn " + strings.Join(whereLines(c.where), "; ") + ".")
		return d
	})
}

// CheckAll prints the errors and findings of many environments, each cause once.
func (p *Printer) CheckAll(answers []Answer[Excerpts]) error {
	causes := mergeCauses(answers)
	if p.JSON {
		return p.document(allHeaderOf(causes))
	}
	for _, c := range causes {
		p.diagnostic(c.fromFolder(), answers[c.answer].Value[c.Place])
		p.prose(dim("  envs   "), strings.Join(whereLines(c.where), "\n"))
	}
	instances := 0
	for _, a := range answers {
		instances += a.Instances
	}
	scope := plain(" in " + draw.Count(len(answers), "environment") + " with " + draw.Count(instances, "instance") + ".")
	if len(causes) == 0 {
		p.section(draw.Text(draw.Good, "No errors and no findings"), scope)
		return nil
	}
	p.section(bold(strings.Join(tally(each(causes, func(c *cause) model.Diagnostic { return c.Diagnostic })), ", ")), scope)
	return nil
}

// whereLines gives a line for each of the first few roots.
func whereLines(all []whereJSON) (lines []string) {
	const mostRoots, mostNames = 4, 8
	left := len(all)
	for _, ofRoot := range present.GroupBy(all, func(w whereJSON) string { return w.Root }) {
		if len(lines) == mostRoots {
			return append(lines, "and "+draw.Count(left, "more environment"))
		}
		names := each(ofRoot, func(w whereJSON) string { return w.Environment })
		lines = append(lines, strings.TrimPrefix(ofRoot[0].Root+": ", ".: ")+model.Some(names, mostNames))
		left -= len(ofRoot)
	}
	return lines
}
