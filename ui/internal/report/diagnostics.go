package report

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/present"
)

// Check prints errors and findings.
func (p *Printer) Check(ctx context.Context, snapshot *engine.Snapshot, diagnostics []model.Diagnostic) error {
	if p.JSON {
		return p.document(headerWith(diagnostics))
	}
	if len(diagnostics) == 0 {
		p.line(draw.Text(draw.Good, "No errors and no findings"), plain(" in "+draw.Count(snapshot.Instances, "instance")+"."))
		return nil
	}
	p.diagnostics(ctx, snapshot, diagnostics)
	p.section(bold(strings.Join(tally(diagnostics), ", ")))
	return nil
}

// Count gives the number of diagnostics that have a severity.
func Count(diagnostics []model.Diagnostic, severity model.Severity) (found int) {
	for _, diagnostic := range diagnostics {
		if diagnostic.Severity == severity {
			found++
		}
	}
	return found
}

// tally counts each severity that occurs.
func tally(diagnostics []model.Diagnostic) (parts []string) {
	for _, severity := range draw.Severities {
		if found := Count(diagnostics, severity); found > 0 {
			parts = append(parts, draw.Count(found, string(severity)))
		}
	}
	return parts
}

// Excerpts holds the masked lines that some diagnostics point at, so that their snapshot can go.
type Excerpts map[model.Place]excerpt

// An excerpt is the first lines of a place.
type excerpt struct {
	lines  []string
	masked bool
}

// ExcerptsOf copies the lines that the text of diagnostics shows.
func ExcerptsOf(ctx context.Context, snapshot *engine.Snapshot, diagnostics []model.Diagnostic) (Excerpts, error) {
	const mostLines = 4
	kept, sources := Excerpts{}, map[string]*model.Source{}
	for _, d := range diagnostics {
		file, first := d.Place.File, d.Place.Start.Line
		if sources[file] == nil {
			source, err := snapshot.Source(ctx, file)
			if _, isBug := errors.AsType[*engine.InternalError](err); isBug {
				return nil, err
			}
			sources[file] = cmp.Or(source, &model.Source{})
		}
		source := sources[file]
		if last := min(max(d.Place.End.Line, first), first+mostLines-1, len(source.Lines)); 1 <= first && first <= last {
			kept[d.Place] = excerpt{each(source.Lines[first-1:last], strings.Clone), source.Masked}
		}
	}
	return kept, nil
}

func (p *Printer) diagnostics(ctx context.Context, snapshot *engine.Snapshot, diagnostics []model.Diagnostic) {
	excerpts, err := ExcerptsOf(ctx, snapshot, diagnostics)
	p.bug = cmp.Or(p.bug, err)
	for _, d := range slices.SortedStableFunc(slices.Values(diagnostics), draw.WorstFirst) {
		p.diagnostic(d, excerpts[d.Place])
	}
}

func (p *Printer) diagnostic(d model.Diagnostic, source excerpt) {
	style, _ := draw.Severity(d.Severity)
	heading := draw.Text(style, string(d.Severity)+": ").Add(draw.Bold, d.Summary)
	if d.Code != "" {
		heading = heading.Add(draw.Dim, "  ["+d.Code+"]")
	}
	p.section(heading)
	if !d.Place.IsZero() {
		p.line(draw.Space(2), accent(d.Place.String()+":"+strconv.Itoa(d.Place.Start.Column)))
		p.excerpt(source, d.Place, style)
	}
	for _, fact := range present.Long.Diagnostic(&d, 0) {
		if fact.Where != nil {
			fact.Line = fact.Where.Join(draw.Space(2), fact.Line)
		}
		p.wrapped(draw.Space(2).Join(fact.Label), fact.Line)
	}
}

// excerpt prints the first lines of a place, and underlines a place that is
// within one line.
func (p *Printer) excerpt(source excerpt, place model.Place, style draw.Style) {
	const mostBytes = 240
	first := place.Start.Line
	last := first + len(source.lines) - 1
	digits := len(strconv.Itoa(last))
	gutter := func(label string) draw.Line { return draw.Margin(draw.Dim, label, digits+4) }
	for n, text := range source.lines {
		if len(text) > mostBytes {
			text = strings.ToValidUTF8(text[:mostBytes], "") + draw.SignCut
		}
		p.line(gutter(strconv.Itoa(first+n)), plain(text))
		// A mask moves the columns after it.
		if place.End.Line != first || source.masked && strings.Contains(text, "(sensitive)") {
			continue
		}
		if start, end := widthBefore(text, place.Start.Column), widthBefore(text, place.End.Column); end > start {
			p.line(gutter(""), draw.Space(start), draw.Text(style, strings.Repeat("^", end-start)))
		}
	}
	if len(source.lines) > 0 && place.End.Line > last {
		p.line(gutter(""), dim(draw.SignCut))
	}
}

// widthBefore measures the printed text before a column.
func widthBefore(line string, column int) int {
	return plain(line[:draw.ColumnOffset(line, column)]).Width()
}

type diagnosticJSON struct {
	Severity  model.Severity `json:"severity"`
	Code      string         `json:"code,omitempty"`
	Summary   string         `json:"summary"`
	Detail    string         `json:"detail,omitempty"`
	Mend      string         `json:"mend,omitempty"`
	Address   string         `json:"address,omitempty"`
	Affected  []string       `json:"affected,omitempty"`
	Count     int            `json:"count,omitempty"`
	Iteration string         `json:"iteration,omitempty"`
	CuredBy   int            `json:"cured_by,omitempty"`
	Range     *rangeJSON     `json:"range,omitempty"`
	Related   []relatedJSON  `json:"related,omitempty"`
}

type relatedJSON struct {
	Text  string     `json:"text"`
	Layer *int       `json:"layer,omitempty"`
	Range *rangeJSON `json:"range,omitempty"`
}

type rangeJSON struct {
	Filename string       `json:"filename"`
	Start    positionJSON `json:"start"`
	End      positionJSON `json:"end"`
}

type positionJSON struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

func toDiagnosticJSON(d model.Diagnostic) diagnosticJSON {
	related := each(d.Related, func(r model.Related) relatedJSON {
		return relatedJSON{r.Text, layerJSON(r.Layer), toRangeJSON(r.Place)}
	})
	return diagnosticJSON{
		d.Severity, d.Code, d.Summary, d.Detail, d.Mend, d.Address, d.Affected,
		d.Count, d.Iteration, d.CuredBy, toRangeJSON(d.Place), related,
	}
}

func toRangeJSON(place model.Place) *rangeJSON {
	if place.IsZero() {
		return nil
	}
	return &rangeJSON{place.File, positionJSON(place.Start), positionJSON(place.End)}
}
