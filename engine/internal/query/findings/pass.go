package findings

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/disks"
	"github.com/tfpeel/tfpeel/model"
)

// Pass is what a rule gets to search one evaluation with.
type Pass struct {
	*query.Query
	Disks *disks.Layout
	// NextLayer and NextDisks are set only to compare the evaluation with that of the next layer.
	NextLayer *eval.Result
	NextDisks *disks.Layout
	// Awaited and NextAwaited are set with them.
	Awaited, NextAwaited Awaited
	// DeclaredElsewhere reports whether another root declares a name for the same file.
	DeclaredElsewhere func(*layers.Layer, *layers.Setting) bool

	rule  *Rule
	check *check
}

// Inspect asks to see each expression that match picks by its syntax, once in
// every scope that it is evaluated in. All rules share one walk, which starts
// when each Run has returned.
func (p *Pass) Inspect(match func(expr.Expr) bool, visit func(*Pass, occurrence)) {
	p.check.inspectors = append(p.check.inspectors, inspector{p, match, visit})
	p.check.inspecting += inspecting(p.rule.Code + " ")
}

// AfterWalk defers work that needs all that Inspect will see.
func (p *Pass) AfterWalk(finish func()) { p.check.afterWalk = append(p.check.afterWalk, finish) }

// describer words a finding. Only the first of a cause is called. It leaves out
// the code, severity, place and count.
type describer func() model.Diagnostic

// Report counts a mistake that needs no confirming. Reports with the same place
// and kind are one finding. It affects instances, or parts of them.
func (p *Pass) Report(at hcl.Range, kind string, describe describer, affected ...string) {
	if found := p.causeAt(at, kind); found != nil {
		found.count(&candidate{describe: describe})
		found.list(affected...)
	}
}

// candidate is a wrong value, which is a finding only if it reaches a result.
type candidate struct {
	// The value is that of an expression, or else of a variable.
	in       occurrence
	variable *eval.Cell
	// at and kind are as for Report. By default, at is the expression.
	at   hcl.Range
	kind string
	// path leads to the wrong part of the value. If only some paths below that one
	// are wrong, isWrong picks them.
	path    address.Path
	isWrong func(below address.Path) bool
	// losesEntry is set if the mistake also costs a for_each one of its instances.
	losesEntry bool
	confirmBy  confirmBy
	describe   describer

	cause   *cause
	counted bool
}

// confirmBy is what makes a candidate a finding.
type confirmBy uint8

const (
	byValue     confirmBy = iota // the wrong part is in a result
	byOrder                      // it also keeps its position on the way there
	byReference                  // a result refers to the value; for what is left out, which no trace can find
	byItself                     // nothing: traces only list what it affects
)

// Propose reports a candidate once it is confirmed.
func (p *Pass) Propose(c candidate) {
	if c.variable == nil {
		c.at = cmp.Or(c.at, c.in.Expr.Range())
	}
	c.cause = p.causeAt(c.at, c.kind)
	if c.cause == nil {
		return
	}
	p.check.add(&c)
	switch c.confirmBy {
	case byItself:
		c.cause.count(&c)
	case byReference:
		c.cause.byReference = append(c.cause.byReference, &c)
	}
}

func (c *candidate) site() config.Site {
	if c.variable != nil {
		return config.Site{Tree: c.variable.Module.Tree, Decl: c.variable.Decl}
	}
	return c.in.root
}
