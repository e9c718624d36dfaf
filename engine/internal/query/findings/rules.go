// Package findings names the mistakes that Terraform lets through.
//
// A check has two phases. The first walks forward through the expressions that
// rules ask for, and each rule tests their values for candidates. Only if there
// are any does the second trace results backward, to confirm those that reach an
// instance or an output. A sound configuration is therefore hardly traced.
package findings

import "github.com/tfpeel/tfpeel/model"

// Rule is one kind of finding. All but Run is as in model.Rule.
type Rule struct {
	Code              string
	Severity          model.Severity
	Description, Help string
	// Run, if set, is called once for each evaluation.
	Run func(*Pass)
}

// catalogue is in the order of docs/findings.md.
var catalogue = []*Rule{
	layerReplacesValue,
	undeclaredVariable,
	forgottenVariable,
	notInSchema,
	attributeDropped,
	nullOverwrites,
	nullSkipsFallback,
	shallowMerge,
	keyCollision,
	parallelLists,
	lexicalOrder,
	indexShift,
	tryHidesError,
	diskNoDependency,
	diskUnattached,
	diskConflict,
	inputOverridden,
	inputAsText,
}

// Catalogue describes each rule.
func Catalogue() []model.Rule {
	all := make([]model.Rule, len(catalogue))
	for i, r := range catalogue {
		all[i] = model.Rule{Code: r.Code, Severity: r.Severity, Description: r.Description, Help: r.Help}
	}
	return all
}

// Codes lists the code of each rule.
func Codes() (codes []string) {
	for _, rule := range catalogue {
		codes = append(codes, rule.Code)
	}
	return codes
}
