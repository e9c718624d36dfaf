package findings

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/query/disks"
	"github.com/tfpeel/tfpeel/engine/internal/query/explain"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// check is the search of one evaluation.
type check struct {
	*explain.Explainer
	layout *disks.Layout
	rules  []*rule
	// rule is the one at work, and here is where the survey stands.
	rule *rule
	here position

	survey
	causes   []*cause
	byPlace  map[causeKey]*cause
	suspects map[anchor]map[string][]*suspect
	// seeds are the expressions and variables that hold a suspect.
	seeds    []vertex
	comments map[string][]string

	// hasBareOptional is set if any type has an optional() with no default.
	hasBareOptional bool
	indexings       indexings
	lastMerge       trace.Node
	lastOverlaps    []overlap
}

// cause is one finding in the making: all that one rule has against one place.
type cause struct {
	causeKey
	// describe is that of the first suspect that counts. It is nil while none does.
	describe func() model.Diagnostic
	met      int
	// affected is in the order found. results holds the instances and outputs in it.
	affected        []string
	listed, results map[string]bool
	// readers are the suspects that count wherever they are referred to.
	readers []*suspect
}

type causeKey struct {
	rule *rule
	at   hcl.Range
	// kind tells apart different faults in one place.
	kind string
}

// anchor is what a trace passes if a suspect reaches the traced value.
type anchor struct {
	node trace.Node
	cell *eval.Cell
}

// suspect is a faulty value that may or may not reach a result.
type suspect struct {
	// at is the place to report, and kind is as in causeKey.
	at   hcl.Range
	kind string
	anchor
	// path leads to the faulty part of the anchor's value. Where spoils is set, it
	// picks the paths below that one which are wrong.
	path   address.Path
	spoils func(below address.Path) bool
	// losesEntry is set if the fault also costs a for_each one of its instances.
	losesEntry bool
	proof      proof
	// describe is called for one suspect of a cause. It leaves out what the rule
	// and the traces supply: code, severity, place, count and addresses.
	describe func() model.Diagnostic

	cause   *cause
	vertex  vertex
	counted bool
}

// proof is what it takes for a suspect to count.
type proof uint8

const (
	// byValue needs the faulty part to be in a result.
	byValue proof = iota
	// byOrder also needs its position to be kept on the way there.
	byOrder
	// byReference needs only a result that refers to the anchor. It is for faults
	// that leave something out, which no trace can find.
	byReference
	// byItself needs nothing.
	byItself
)

// Find gives the findings of one evaluation, but for index-shift and the codes
// that are ignored. It must be called inside Run.Do.
func Find(x *explain.Explainer, layout *disks.Layout, ignored []string) []model.Diagnostic {
	c := newCheck(x)
	c.layout, c.rules, c.hasBareOptional = layout, rulesWithout(ignored), hasBareOptional(x.Result.Config)
	c.surveyAll()
	for _, c.rule = range c.rules {
		if c.rule.run != nil {
			_ = c.Run.Guard(hcl.Range{}, func() { c.rule.run(c) }) // a limit costs only this rule's findings
		}
	}
	c.traceResults()
	c.settleReaders()
	return c.diagnostics()
}

func newCheck(x *explain.Explainer) *check {
	return &check{
		Explainer: x, survey: newSurvey(),
		byPlace: map[causeKey]*cause{}, suspects: map[anchor]map[string][]*suspect{}, comments: map[string][]string{},
	}
}

// causeAt gives the current rule's cause at a place, or nil if a comment
// silences it.
func (c *check) causeAt(at hcl.Range, kind string) *cause {
	key := causeKey{c.rule, at, kind}
	found, asked := c.byPlace[key]
	if !asked && !c.silenced(c.rule.code, at) {
		found = &cause{causeKey: key}
		c.causes = append(c.causes, found)
	}
	c.byPlace[key] = found
	return found
}

// report counts a fault whose reach is already known. Each affected address is
// that of an instance, or of a part of one.
func (c *check) report(at hcl.Range, kind string, describe func() model.Diagnostic, affected ...string) {
	if found := c.causeAt(at, kind); found != nil {
		found.count(&suspect{describe: describe})
		for _, name := range affected {
			found.list(name)
		}
	}
}

// suspect notes a fault in a node of the expression being surveyed, or in a variable.
func (c *check) suspect(s suspect) {
	if s.cause = c.causeAt(s.at, s.kind); s.cause == nil {
		return
	}
	if s.vertex = c.here.vertex; s.cell != nil {
		s.vertex = vertex{tree: s.cell.Module.Tree, decl: s.cell.Decl}
	}
	if n := len(c.seeds); n == 0 || c.seeds[n-1] != s.vertex {
		c.seeds = append(c.seeds, s.vertex)
	}
	if c.suspects[s.anchor] == nil {
		c.suspects[s.anchor] = map[string][]*suspect{}
	}
	key := pathKey(s.path)
	c.suspects[s.anchor][key] = append(c.suspects[s.anchor][key], &s)
	switch s.proof {
	case byValue, byOrder: // left to the traces
	case byItself:
		s.cause.count(&s)
	case byReference:
		s.cause.readers = append(s.cause.readers, &s)
	}
}

func (c *cause) count(s *suspect) {
	if !s.counted {
		s.counted = true
		if c.met++; c.describe == nil {
			c.describe = s.describe
		}
	}
}

func (c *cause) list(name string) {
	if c.listed == nil {
		c.listed = map[string]bool{}
	}
	if !c.listed[name] {
		c.listed[name], c.affected = true, append(c.affected, name)
	}
}

// reach notes a part of an instance or output.
func (c *cause) reach(result, part string) {
	if c.results == nil {
		c.results = map[string]bool{}
	}
	c.results[result] = true
	c.list(result + part)
}

func (c *check) diagnostics() (all []model.Diagnostic) {
	for _, found := range c.causes {
		if found.describe == nil {
			continue
		}
		_ = c.Run.Guard(found.at, func() { // a limit costs only this finding
			d := found.describe()
			d.Code, d.Severity, d.Place = found.rule.code, found.rule.severity, syntax.PlaceOf(found.at)
			d.Count = max(found.met, len(found.results))
			if d.Affected = append(found.affected, d.Affected...); len(d.Affected) > 0 {
				d.Address = d.Affected[0]
			}
			all = append(all, d)
		})
	}
	return all
}

// Sort puts warnings before notes, and each in the order of their places.
func Sort(all []model.Diagnostic) {
	slices.SortStableFunc(all, func(a, b model.Diagnostic) int {
		return cmp.Or(
			cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.Place.File, b.Place.File),
			cmp.Compare(a.Place.Start.Line, b.Place.Start.Line), cmp.Compare(a.Code, b.Code),
		)
	})
}

// loopKeys gives the keys of the loops that a node reads, for Diagnostic.Iteration.
func (c *check) loopKeys(n trace.Node) (text string) {
	var names []string
	for _, ref := range expr.LoopRefs(n.Expr) {
		names = append(names, ref.Loop.KeyVar, "count.index")
	}
	for _, variable := range expr.Variables(n.Scope) {
		if slices.Contains(names, variable.Name) && !c.inSecret(n) {
			if text != "" {
				text += ", "
			}
			text += variable.Name + " = " + c.Brief(variable.Value)
		}
	}
	return text
}
