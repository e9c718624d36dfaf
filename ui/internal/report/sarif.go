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

// toSARIFRule describes a finding from the engine's catalogue. An error's code has no description.
func toSARIFRule(code string) sarifRule {
	for _, rule := range engine.Rules() {
		if rule.Code == code {
			return sarifRule{code, sarifMessage{rule.Description}, sarifMessage{rule.Help}}
		}
	}
	return sarifRule{ID: code}
}

func toSARIFResult(d model.Diagnostic, dir string) sarifResult {
	paragraphs := slices.DeleteFunc([]string{d.Summary, d.Detail, d.Mend}, func(text string) bool { return text == "" })
	result := sarifResult{
		RuleID:  cmp.Or(d.Code, "configuration"),
		Level:   d.Severity,
		Message: sarifMessage{strings.Join(paragraphs, "\n\n")},
	}
	if !d.Place.IsZero() {
		result.Locations = []sarifLocation{toSARIFLocation(d.Place, dir)}
	}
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
