// Package render takes a template's output apart: which text, interpolation and
// iteration gave each piece, with a named hole wherever a value is unknown.
package render

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// site is a template in one scope.
type site struct {
	node    trace.Node
	address string
	// masked is set if the output becomes a secret further out.
	masked bool
}

// finder gathers the sites of declarations.
type finder struct {
	q     *query.Query
	sites []site
	// numbered counts the sites that are embedded in each value.
	numbered map[string]int
	holds    map[expr.Expr]bool
}

// destination is where an expression's value goes.
type destination struct {
	address string
	// instance is set at the top of its body.
	instance *eval.Instance
	// embedded is set if the value is not itself at address, but goes into the one
	// there, as x does in base64encode(x).
	embedded bool
	masked   bool
}

func newFinder(q *query.Query) *finder {
	return &finder{q: q, numbered: map[string]int{}, holds: map[expr.Expr]bool{}}
}

// List gives every templatefile, templatestring and heredoc, in each instance.
func List(q *query.Query) (uses []model.TemplateUse) {
	f := newFinder(q)
	q.EachCell(func(cell *eval.Cell) { f.cell(cell, cell.Instances) })
	for _, s := range f.sites {
		uses = append(uses, model.TemplateUse{Address: s.address, Name: nameOf(q, s.node), Place: syntax.PlaceOf(s.node.Expr.Range())})
	}
	return uses
}

func isCall(e expr.Expr) (*expr.Call, bool) {
	call, ok := expr.Unwrap(e).(*expr.Call)
	return call, ok && call.Traits.Flow == funcs.Renders
}

func isHeredoc(q *query.Query, e expr.Expr) bool {
	template, ok := e.(*expr.Template)
	if !ok || template.SrcRange.Start.Line == template.SrcRange.End.Line {
		return false
	}
	return bytes.HasPrefix(template.SrcRange.SliceBytes(q.Show.Unmasked(template.SrcRange.Filename)), []byte("<<"))
}

func nameOf(q *query.Query, n trace.Node) string {
	call, ok := isCall(n.Expr)
	switch {
	case !ok && isHeredoc(q, expr.Unwrap(n.Expr)):
		return "heredoc"
	case !ok:
		return "string"
	case call.Traits.Has(funcs.ReadsFile) && len(call.Args) > 0 && !q.Show.MasksScope(n.Scope):
		if path := q.Show.Value(q.Trace.Value(n.With(call.Args[0]))); path.Kind() == model.KindString {
			return q.Run.Files.Name(path.Content())
		}
	}
	return call.Function
}

func (f *finder) cell(cell *eval.Cell, instances []*eval.Instance) {
	if cell.Body == nil {
		// A child module's variables are among the arguments of its call.
		if n, ok := f.q.Definition(cell); ok && cell.Origin != eval.FromCaller {
			f.walk(n, destination{address: cell.Address(), masked: f.q.Show.MasksDecl(cell.Decl)})
		}
	} else if f.holdsTemplate(cell.Body) {
		for _, instance := range instances {
			f.walk(f.q.Trace.Body(instance), destination{address: instance.Address, instance: instance})
		}
	}
}

func (f *finder) isTemplate(e expr.Expr) bool {
	_, call := isCall(e)
	return call || isHeredoc(f.q, e)
}

func (f *finder) holdsTemplate(root expr.Expr) bool {
	found, seen := f.holds[root]
	if !seen {
		found = f.isTemplate(root) || slices.ContainsFunc(expr.Children(root), f.holdsTemplate)
		f.holds[root] = found
	}
	return found
}

func (f *finder) walk(n trace.Node, to destination) {
	const follow = trace.Evaluated&^(trace.Names|trace.Repeats) | trace.Undecided
	trace.Forward[destination]{Follow: follow, Wanted: f.holdsTemplate, Visit: f.visit}.Walk(f.q.Trace, n, to)
}

// visit works out a part's destination from its parent's. It stays out of a part
// that a secret chose or repeated, since listing its templates would tell how.
func (f *finder) visit(part trace.Part, to destination) (destination, bool) {
	show, parent := f.q.Show, part.Parent
	masks := func(e expr.Expr) bool { return show.Masks(f.q.Trace.Value(parent.With(e))) }
	switch e := parent.Expr.(type) {
	case nil:
	case *expr.Body:
		to.address += part.Path.String()
		if part.Argument != nil {
			to.masked = to.masked || show.MasksArgument(to.instance, part.Argument)
		} else if show.MasksScope(part.Node.Scope) {
			return to, false
		}
		to.instance = nil
	case *hclsyntax.ObjectConsExpr:
		to = f.under(to, part.Key)
	case *expr.For:
		iteration := part.Key.Scope != nil
		if iteration && (masks(e.CollExpr) || e.CondExpr != nil && masks(e)) {
			return to, false
		}
		to.embedded = to.embedded || e.Group
		to = f.under(to, part.Key)
	case *expr.Conditional:
		if masks(e.Condition) {
			return to, false
		}
		to.embedded = to.embedded || part.Use != trace.Taken
	case *expr.Call:
		to.embedded, to.masked = true, to.masked || show.MasksCall(e)
	default: // even a list's positions are not kept, since a type may make a set of it
		to.embedded = true
	}
	if f.isTemplate(part.Node.Expr) {
		f.add(part.Node, to)
	}
	return to, true
}

// under gives the destination of the element with a key, if there is one that may be shown.
func (f *finder) under(to destination, key trace.Node) destination {
	if key.Expr != nil && !to.embedded && !to.masked {
		if name := f.q.Show.Value(f.q.Trace.Value(key)); name.Kind() == model.KindString {
			to.address += address.Step{Kind: address.Key, Name: name.Content()}.String()
			return to
		}
	}
	to.embedded = true
	return to
}

func (f *finder) add(n trace.Node, to destination) {
	if to.embedded {
		f.numbered[to.address]++
		to.address += "#" + strconv.Itoa(f.numbered[to.address])
	}
	f.sites = append(f.sites, site{n, to.address, to.masked})
}

// CutNumber separates an address from the #N that picks a template embedded in it.
func CutNumber(text string) (plain string, numbered bool) {
	at := strings.LastIndex(text, "#")
	if _, err := strconv.Atoi(text[at+1:]); at < 0 || err != nil {
		return text, false
	}
	return text[:at], true
}

// find gives the site that an address names. For a whole block, instance or
// collection, that is the only template in it.
func find(q *query.Query, target query.Target, text string) (found site, nearest []string) {
	f := newFinder(q)
	if target.Instance != nil {
		f.cell(target.Cell, []*eval.Instance{target.Instance})
	} else {
		f.cell(target.Cell, target.Cell.Instances)
	}
	plain, numbered := CutNumber(text)
	wanted := canonical(plain)
	var inside []site
	for _, s := range f.sites {
		own, _ := CutNumber(s.address)
		path := canonical(own)
		if path == wanted && s.address[len(own):] == text[len(plain):] {
			return s, nil
		}
		if strings.HasPrefix(path, wanted) {
			inside, nearest = append(inside, s), append(nearest, s.address)
		}
	}
	switch kind := q.Show.Value(target.Value).Kind(); {
	case numbered:
	case target.Value.Type() == cty.String && !target.Value.IsNull() || kind == model.KindUnknown || kind == model.KindMasked:
		return stringSite(q, target), nil
	case len(inside) == 1:
		return inside[0], nil
	}
	return site{}, nearest
}

// canonical spells an address the same way for .name and ["name"].
func canonical(text string) string {
	path, _ := address.Parse(text) // a wrong one matches nothing
	var steps strings.Builder
	for _, step := range path {
		steps.WriteString(step.Text() + "\x00")
	}
	return steps.String()
}

// stringSite finds the expression that made any string.
func stringSite(q *query.Query, target query.Target) site {
	s := site{node: maker(q.TraceFunc(target), target.Path), address: target.Base() + target.Path.String()}
	if s.node.Expr == nil || q.Show.Masks(target.Value) && !q.Trace.Value(s.node).IsMarked() {
		whole := &hclsyntax.LiteralValueExpr{Val: target.Value, SrcRange: target.Cell.Range}
		s.node = q.Trace.In(target.Cell.Module, &hclsyntax.TemplateWrapExpr{Wrapped: whole, SrcRange: target.Cell.Range})
		s.masked = q.Show.Masks(target.Value)
	}
	return s
}

// maker finds the template that a string was copied from, or else the nearest
// expression that gives it.
func maker(ask query.TraceFunc, path address.Path) (n trace.Node) {
	found := false
	ask(path, trace.Query{Observe: func(v trace.Visit) bool {
		if found || !v.Copied || v.Role != trace.InValue {
			return false
		}
		if v.Node.Expr != nil && v.Path.Whole() {
			e := expr.Unwrap(v.Node.Expr)
			_, call := isCall(e)
			_, template := e.(*expr.Template)
			if found = call || template; found || n.Expr == nil {
				n = v.Node.With(e)
			}
		}
		return !found
	}})
	return n
}
