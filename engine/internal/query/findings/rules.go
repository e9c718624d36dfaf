// Package findings names the mistakes that Terraform lets through.
//
// A check has two passes. The survey goes forward through the expressions that a
// rule concerns, and each rule tests their values for suspects. Only if there are
// any does the second pass trace results backward, to see which suspects reach
// an instance or an output. A sound configuration is therefore hardly traced.
package findings

import (
	"slices"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// rule is one kind of finding. It has either or both of inspect and run.
type rule struct {
	code     string
	severity model.Severity
	// description and help are as in model.Rule.
	description, help string
	// concerns picks expressions by their syntax alone. inspect then sees each of
	// them in every scope that it is evaluated in.
	concerns func(*check, expr.Expr) bool
	inspect  func(*check, trace.Node)
	// run is called once, after the survey.
	run func(*check)
}

// rules is the catalogue, in the order of docs/findings.md.
var rules = []*rule{
	&layerReplacesValue,
	&undeclaredVariable,
	&attributeDropped,
	&nullOverwrites,
	&nullSkipsFallback,
	&shallowMerge,
	&keyCollision,
	&parallelLists,
	&lexicalOrder,
	&indexShift,
	&tryHidesError,
	&diskNoDependency,
	&diskUnattached,
	&diskConflict,
}

// Catalogue describes each rule.
func Catalogue() []model.Rule {
	all := make([]model.Rule, len(rules))
	for i, r := range rules {
		all[i] = model.Rule{Code: r.code, Severity: r.severity, Description: r.description, Help: r.help}
	}
	return all
}

func rulesWithout(ignored []string) []*rule {
	return slices.DeleteFunc(slices.Clone(rules), func(r *rule) bool { return slices.Contains(ignored, r.code) })
}

// callTo gives the call if it is to one of the functions, and otherwise nil.
func callTo(e expr.Expr, functions ...string) *expr.Call {
	if call, ok := e.(*expr.Call); ok && slices.Contains(functions, call.Function) {
		return call
	}
	return nil
}
