package view

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
)

// Problems is a snapshot's errors and findings, indexed for drawing.
type Problems struct {
	// Complete is false until the findings have joined the errors.
	Complete bool
	// All is ordered by severity, the worst first.
	All                     []model.Diagnostic
	Errors, Warnings, Notes int

	at    map[string][]*model.Diagnostic
	below map[string]model.Severity
}

// IndexProblems takes time in proportion to the addresses affected.
func IndexProblems(lists ...[]model.Diagnostic) Problems {
	p := Problems{All: slices.Concat(lists...), at: map[string][]*model.Diagnostic{}, below: map[string]model.Severity{}}
	slices.SortStableFunc(p.All, draw.WorstFirst)
	counts := map[model.Severity]int{}
	for n := range p.All {
		diag := &p.All[n]
		counts[diag.Severity]++
		p.index(diag.Address, diag)
		for _, address := range diag.Affected {
			p.index(address, diag)
		}
	}
	p.Errors, p.Warnings, p.Notes = counts[model.Error], counts[model.Warning], counts[model.Note]
	return p
}

func (p *Problems) index(address string, diag *model.Diagnostic) {
	if address == "" || slices.Contains(p.at[address], diag) {
		return
	}
	p.at[address] = append(p.at[address], diag)
	for whole := range Enclosing(address) {
		if p.below[whole] == "" {
			p.below[whole] = diag.Severity
		}
	}
}

// Worst gives the worst severity at or below an address. It is empty for none.
func (p Problems) Worst(address string) model.Severity { return p.below[address] }

// Around lists the diagnostics of some addresses and of whatever they are inside.
func (p Problems) Around(addresses ...string) []*model.Diagnostic {
	if len(p.at) == 0 {
		return nil
	}
	var found []*model.Diagnostic
	for _, address := range addresses {
		for whole := range Enclosing(address) {
			for _, diag := range p.at[whole] {
				if !slices.Contains(found, diag) {
					found = append(found, diag)
				}
			}
		}
	}
	return found
}

// On gives the worst severity at a path inside whole, such as .tags.env, or at
// a beginning of that path. Diagnostics of whole itself do not count.
func (p Problems) On(whole, path string) model.Severity {
	for part := range Enclosing(path) {
		if diagnostics := p.at[whole+part]; len(diagnostics) > 0 {
			return diagnostics[0].Severity
		}
	}
	return ""
}

// DiagnosticID is an address for a diagnostic itself, which the Findings view can go to.
func DiagnosticID(diag *model.Diagnostic) string {
	return fmt.Sprintf("%s:%d %s", diag.Place, diag.Place.Start.Column, cmp.Or(diag.Code, diag.Summary))
}
