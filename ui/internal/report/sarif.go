package report

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
)

// The parts of SARIF 2.1.0 that code review tools read.
type (
	sarifLog struct {
		Schema        string     `json:"$schema"`
		FormatVersion string     `json:"version"`
		Runs          []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		ColumnKind string        `json:"columnKind"`
		Results    []sarifResult `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID          string       `json:"id"`
		Description sarifMessage `json:"shortDescription,omitzero"`
		Full        sarifMessage `json:"fullDescription"`
		Help        sarifMessage `json:"help,omitzero"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		Level     model.Severity  `json:"level"`
		Message   sarifMessage    `json:"message"`
		Locations []sarifLocation `json:"locations,omitempty"`
		Related   []sarifLocation `json:"relatedLocations,omitempty"`
	}
	sarifMessage struct {
		Text string `json:"text"`
	}
	sarifLocation struct {
		ID       int `json:"id,omitempty"`
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region,omitzero"`
		} `json:"physicalLocation"`
		Message sarifMessage `json:"message,omitzero"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine,omitempty"`
		StartColumn int `json:"startColumn,omitempty"`
		EndLine     int `json:"endLine,omitempty"`
		EndColumn   int `json:"endColumn,omitempty"`
	}
)

// SARIF prints diagnostics for a code review tool. The module's folder, dir,
// is put before each file's name.
func (p *Printer) SARIF(diagnostics []model.Diagnostic, version, dir string) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints"}
	run.Results = each(diagnostics, func(d model.Diagnostic) sarifResult { return toSARIFResult(d, dir) })
	codes := each(run.Results, func(result sarifResult) string { return result.RuleID })
	slices.Sort(codes)
	run.Tool.Driver = sarifDriver{"tfpeel", version, each(slices.Compact(codes), toSARIFRule)}
	return p.document(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// Placed gives each diagnostic a file on disk, as SARIF needs. One that is in no file is related to the root module's first block.
func Placed(diagnostics []model.Diagnostic, snapshot *engine.Snapshot) []model.Diagnostic {
	root := snapshot.Root
	at := slices.IndexFunc(root.Blocks, func(b *model.Block) bool { return !b.Place.IsZero() })
	return each(diagnostics, func(d model.Diagnostic) model.Diagnostic {
		d = withPlaces(d, snapshot.OnDisk)
		if at >= 0 && d.Place.IsZero() {
			d.Related = append(slices.Clip(d.Related), model.Related{Place: root.Blocks[at].Place, Text: "the root module"})
		}
		return d
	})
}

// configurationRule stands for all that is not a finding.
var configurationRule = model.Rule{
	Code:        "configuration",
	Description: "The configuration has an error that would stop a plan, or something that tfpeel could not read.",
	Help:        "The message gives the cause. tfpeel check shows it with its source and the values involved.",
}

func toSARIFRule(code string) sarifRule {
	rules, rule := engine.Rules(), configurationRule
	if i := slices.IndexFunc(rules, func(r model.Rule) bool { return r.Code == code }); i >= 0 {
		rule = rules[i]
	}
	return sarifRule{code, sarifMessage{rule.Description}, sarifMessage{rule.Description}, sarifMessage{rule.Help}}
}

func toSARIFResult(d model.Diagnostic, dir string) sarifResult {
	paragraphs := slices.DeleteFunc([]string{d.Summary, d.Detail, d.Mend}, func(text string) bool { return text == "" })
	result := sarifResult{
		RuleID:  cmp.Or(d.Code, configurationRule.Code),
		Level:   d.Severity,
		Message: sarifMessage{strings.Join(paragraphs, "\n\n")},
	}
	// GitHub refuses a result with no location. What is in no file is put at a related place.
	place := d.Place
	for _, related := range d.Related {
		if place.IsZero() {
			place = related.Place
		}
	}
	place.Start.Line = max(place.Start.Line, 1)
	result.Locations = []sarifLocation{toSARIFLocation(place, dir)}
	for i, related := range d.Related {
		if !related.Place.IsZero() {
			location := toSARIFLocation(related.Place, dir)
			location.ID, location.Message.Text = i+1, related.Text
			result.Related = append(result.Related, location)
		}
	}
	return result
}

func toSARIFLocation(place model.Place, dir string) (location sarifLocation) {
	location.Physical.Artifact.URI = (&url.URL{Path: path.Join(dir, place.File)}).String()
	location.Physical.Region = sarifRegion{place.Start.Line, place.Start.Column, place.End.Line, place.End.Column}
	return location
}
