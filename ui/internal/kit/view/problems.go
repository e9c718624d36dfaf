package view

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfpeel/tfpeel/model"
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
	order := []model.Severity{model.Error, model.Warning, model.Note}
	slices.SortStableFunc(p.All, func(a, b model.Diagnostic) int {
		return cmp.Compare(slices.Index(order, a.Severity), slices.Index(order, b.Severity))
	})
	for n := range p.All {
		problem := &p.All[n]
		switch problem.Severity {
		case model.Error:
			p.Errors++
		case model.Warning:
			p.Warnings++
		default:
			p.Notes++
		}
		p.index(problem.Address, problem)
		for _, address := range problem.Affected {
			p.index(address, problem)
		}
	}
	return p
}

func (p *Problems) index(address string, problem *model.Diagnostic) {
	if address == "" || slices.Contains(p.at[address], problem) {
		return
	}
	p.at[address] = append(p.at[address], problem)
	for whole := range Enclosing(address) {
		if p.below[whole] == "" {
			p.below[whole] = problem.Severity
		}
	}
}

// Worst gives the worst severity at or below an address. It is empty for none.
func (p Problems) Worst(address string) model.Severity { return p.below[address] }

// Around lists the problems of an address and of whatever it is inside.
func (p Problems) Around(address string) []*model.Diagnostic {
	if len(p.at) == 0 {
		return nil
	}
	var found []*model.Diagnostic
	for whole := range Enclosing(address) {
		for _, problem := range p.at[whole] {
			if !slices.Contains(found, problem) {
				found = append(found, problem)
			}
		}
	}
	return found
}

// On gives the worst severity that concerns a leaf more closely than it does
// the whole that the leaf is in.
func (p Problems) On(whole, path string) model.Severity {
	for part := range Enclosing(path) {
		if problems := p.at[whole+part]; len(problems) > 0 {
			return problems[0].Severity
		}
	}
	return ""
}

// ProblemID is an address for a problem itself, which the Findings view can go to.
func ProblemID(problem *model.Diagnostic) string {
	return fmt.Sprintf("%s:%d %s", problem.Place, problem.Place.Start.Column, cmp.Or(problem.Code, problem.Summary))
}
