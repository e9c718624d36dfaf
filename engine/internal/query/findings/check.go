package findings

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/source"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// check runs rules over one evaluation, and gathers what they report.
type check struct {
	inspectors []inspector
	inspecting inspecting
	matches    map[expr.Expr]matches
	afterWalk  []func()
	merge      lastMerge
	// sourceLines holds the lines of each file that has an ignore comment.
	sourceLines map[string][]string

	causes []*cause
	byKey  map[causeKey]*cause
	// candidates are filed by their value, and then by pathKey. sites is where they are written.
	candidates map[anchor]map[string][]*candidate
	sites      []config.Site
}

// inspecting names the rule of each inspector. What they match goes by syntax alone.
type inspecting string

// anchor is an expression or a variable, as a trace meets it.
type anchor struct {
	node trace.Node
	cell *eval.Cell
}

// cause is all that one rule has against one place. It becomes one finding.
type cause struct {
	causeKey
	// first is the candidate that is described. It is nil until one is confirmed.
	first     *candidate
	confirmed int
	// affected is in the order found. results holds the instances and outputs in it.
	affected        []string
	listed, results map[string]bool
	byReference     []*candidate
}

type causeKey struct {
	rule *Rule
	at   hcl.Range
	kind string
}

// Find gives the findings of one evaluation, except for the ignored codes and
// index-shift, for which see Shifts. It must be called inside Run.Do.
func Find(pass Pass, ignored []string) []model.Diagnostic {
	wanted := slices.DeleteFunc(slices.Clone(catalogue), func(r *Rule) bool { return r.Run == nil || slices.Contains(ignored, r.Code) })
	return run(pass, wanted...)
}

// run gives each rule its own copy of a pass. A limit costs only the rule or the
// finding that meets it.
func run(pass Pass, rules ...*Rule) (all []model.Diagnostic) {
	c := &check{
		matches: map[expr.Expr]matches{}, sourceLines: map[string][]string{},
		byKey: map[causeKey]*cause{}, candidates: map[anchor]map[string][]*candidate{},
	}
	for _, rule := range rules {
		p := pass
		p.rule, p.check = rule, c
		_ = pass.Run.Limited(hcl.Range{}, func() { rule.Run(&p) })
	}
	if len(c.inspectors) > 0 {
		c.walk(pass.Query)
	}
	for _, finish := range c.afterWalk {
		_ = pass.Run.Limited(hcl.Range{}, finish)
	}
	confirmAll(pass.Query, c)
	for _, found := range c.causes {
		if found.first != nil {
			_ = pass.Run.Limited(found.at, func() { all = append(all, found.diagnostic()) })
		}
	}
	return withoutDownloaded(pass.Result.Config, all)
}

// causeAt gives nil if a comment says to ignore the cause.
func (p *Pass) causeAt(at hcl.Range, kind string) *cause {
	c, key := p.check, causeKey{p.rule, at, kind}
	found, seen := c.byKey[key]
	if !seen && !p.isIgnored(at) {
		found = &cause{causeKey: key, listed: map[string]bool{}, results: map[string]bool{}}
		c.causes = append(c.causes, found)
	}
	c.byKey[key] = found
	return found
}

func (c *check) add(found *candidate) {
	value, key := anchor{found.in.Node, found.variable}, pathKey(found.path)
	if c.candidates[value] == nil {
		c.candidates[value] = map[string][]*candidate{}
	}
	c.candidates[value][key] = append(c.candidates[value][key], found)
	if n := len(c.sites); n == 0 || c.sites[n-1] != found.site() {
		c.sites = append(c.sites, found.site())
	}
}

func (c *cause) count(confirmed *candidate) {
	c.first = cmp.Or(c.first, confirmed)
	if !confirmed.counted {
		confirmed.counted = true
		c.confirmed++
	}
}

func (c *cause) list(addresses ...string) {
	for _, name := range addresses {
		if !c.listed[name] {
			c.listed[name], c.affected = true, append(c.affected, name)
		}
	}
}

func (c *cause) diagnostic() model.Diagnostic {
	d := c.first.describe()
	d.Code, d.Severity, d.Place = c.rule.Code, c.rule.Severity, syntax.PlaceOf(c.at)
	d.Count, d.Affected = max(c.confirmed, len(c.results)), append(c.affected, d.Affected...)
	if len(d.Affected) > 0 {
		d.Address = d.Affected[0]
	}
	return d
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

// withoutDownloaded drops the findings whose places are all in downloaded modules, since the user cannot mend those.
func withoutDownloaded(cfg *config.Config, all []model.Diagnostic) []model.Diagnostic {
	var folders []string
	for _, tree := range cfg.Trees[1:] {
		if !source.IsLocal(tree.Source) && !path.IsAbs(tree.Source) {
			folders = append(folders, tree.Dir+"/")
		}
	}
	isOwn := func(place model.Place) bool {
		return !slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(place.File, folder) })
	}
	return slices.DeleteFunc(all, func(d model.Diagnostic) bool {
		return !isOwn(d.Place) && !slices.ContainsFunc(d.Related, func(r model.Related) bool { return isOwn(r.Place) })
	})
}
