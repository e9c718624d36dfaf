package report

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// A cause is one diagnostic with all the environments that have it. It is as the first of them gave it.
type cause struct {
	model.Diagnostic
	// answer is the index of that first one.
	answer int
	where  []whereJSON
}

// fromFolder gives the diagnostic with its files spelled from the folder that was asked about.
func fromFolder(root string, d model.Diagnostic) model.Diagnostic {
	d.Place = fromRoot(root, d.Place)
	d.Related = each(d.Related, func(related model.Related) model.Related {
		related.Place = fromRoot(root, related.Place)
		return related
	})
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

// Excerpts holds the masked lines that some diagnostics point at, so that their snapshot can go.
type Excerpts map[string]*excerpts

type excerpts struct {
	lines  map[int]string
	masked bool
}

// ExcerptsOf copies the lines that the text of diagnostics shows.
func ExcerptsOf(ctx context.Context, snapshot *engine.Snapshot, diagnostics []model.Diagnostic) (Excerpts, error) {
	kept, sources := Excerpts{}, map[string]*model.Source{}
	for _, d := range diagnostics {
		file := d.Place.File
		if sources[file] == nil {
			source, err := snapshot.Source(ctx, file)
			if _, isBug := errors.AsType[*engine.InternalError](err); isBug {
				return nil, err
			}
			if source == nil {
				continue
			}
			sources[file], kept[file] = source, &excerpts{map[int]string{}, source.Masked}
		}
		const mostLines = 8
		for line := max(d.Place.Start.Line, 1); line <= min(d.Place.End.Line, d.Place.Start.Line+mostLines, len(sources[file].Lines)); line++ {
			kept[file].lines[line] = strings.Clone(sources[file].Lines[line-1])
		}
	}
	return kept, nil
}

// Source gives a file in which only the kept lines have text.
func (e *excerpts) Source(_ context.Context, name string) (*model.Source, error) {
	if e == nil {
		return nil, nil
	}
	source := &model.Source{Name: name, Masked: e.masked}
	for line, text := range e.lines {
		source.Lines = append(source.Lines, make([]string, max(0, line-len(source.Lines)))...)
		source.Lines[line-1] = text
	}
	return source, nil
}

// MergedDiagnostics gives one diagnostic for each cause, with files from the folder that was asked about and its environments in its detail.
func MergedDiagnostics(answers []Answer[Excerpts]) []model.Diagnostic {
	return each(mergeCauses(answers), func(c *cause) model.Diagnostic {
		d := fromFolder(c.where[0].Root, c.Diagnostic)
		d.Detail = strings.TrimSpace(d.Detail + "\n\nIn " + strings.Join(whereLines(c.where), "; ") + ".")
		return d
	})
}

// CheckAll prints the errors and findings of many environments, each cause once.
func (p *Printer) CheckAll(ctx context.Context, answers []Answer[Excerpts]) error {
	causes := mergeCauses(answers)
	if p.JSON {
		return p.document(allHeaderOf(causes))
	}
	for _, c := range causes {
		p.diagnostic(ctx, answers[c.answer].Value[c.Place.File], fromFolder(c.where[0].Root, c.Diagnostic))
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
	for len(all) > 0 {
		if len(lines) == mostRoots {
			return append(lines, "and "+draw.Count(len(all), "more environment"))
		}
		root := all[0].Root
		var names []string
		for ; len(all) > 0 && all[0].Root == root; all = all[1:] {
			names = append(names, all[0].Environment)
		}
		lines = append(lines, strings.TrimPrefix(root+": ", ".: ")+model.Some(names, mostNames))
	}
	return lines
}
