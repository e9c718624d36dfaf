// Package render takes a template's output apart: which text, interpolation and
// iteration gave each piece, with a named hole wherever a value is unknown.
package render

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/schema"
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
	// numbered counts the sites that are worked into each value.
	numbered map[string]int
	holds    map[expr.Expr]bool
}

// spot is where an expression's value goes.
type spot struct {
	address string
	// worked is set once the value is no longer a part of the one at address.
	worked, masked bool
}

func (s spot) at(step address.Step) spot {
	if !s.worked {
		s.address += step.String()
	}
	return s
}

func (s spot) workedIn() spot {
	s.worked = true
	return s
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
	return call, ok && (call.Function == "templatefile" || call.Function == "templatestring")
}

func isHeredoc(q *query.Query, e expr.Expr) bool {
	template, ok := e.(*expr.Template)
	if !ok || template.SrcRange.Start.Line == template.SrcRange.End.Line {
		return false
	}
	src, _ := q.Run.Files.Cached(template.SrcRange.Filename) // text that is in no file is not listed
	return bytes.HasPrefix(template.SrcRange.SliceBytes(src), []byte("<<"))
}

func nameOf(q *query.Query, n trace.Node) string {
	call, ok := isCall(n.Expr)
	switch {
	case !ok && isHeredoc(q, expr.Unwrap(n.Expr)):
		return "heredoc"
	case !ok:
		return "string"
	case call.Function == "templatefile" && len(call.Args) > 0 && !q.Show.MasksScope(n.Scope):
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
			f.walk(n, spot{address: cell.Address(), masked: f.q.Show.MasksDecl(cell.Decl)})
		}
	} else if f.holdsTemplate(cell.Body) {
		for _, instance := range instances {
			f.body(cell.Body, f.q.Trace.Scope(instance), spot{address: instance.Address}, instance)
		}
	}
}

func (f *finder) holdsTemplate(root expr.Expr) bool {
	found, seen := f.holds[root]
	if !seen {
		_, found = isCall(root)
		found = found || isHeredoc(f.q, root)
		for _, child := range expr.Children(root) {
			found = found || f.holdsTemplate(child)
		}
		f.holds[root] = found
	}
	return found
}

func (f *finder) body(body *expr.Body, scope expr.Scope, holder spot, instance *eval.Instance) {
	for _, argument := range body.Arguments {
		to := holder.at(address.Name(argument.Name, cty.EmptyObject))
		to.masked = to.masked || f.q.Show.MasksArgument(instance, argument)
		f.walk(trace.Node{Expr: argument.Expr, Scope: scope}, to)
	}
	for _, group := range body.Groups {
		wanted := false
		for _, block := range group.Blocks {
			wanted = wanted || f.holdsTemplate(block.Body)
		}
		if !wanted {
			continue
		}
		for i, item := range f.q.Trace.Items(group, scope) {
			to := holder.at(address.Name(group.Name, cty.EmptyObject))
			switch {
			case f.q.Show.MasksScope(item.Scope):
				continue
			case group.Nesting == schema.Map:
				to = to.at(address.Name(item.Label, cty.EmptyObject))
			case !group.IsSingle():
				to = to.at(address.At(i))
			}
			f.body(item.Block.Body, item.Scope, to, nil)
		}
	}
}

func (f *finder) walk(n trace.Node, to spot) {
	if !f.holdsTemplate(n.Expr) {
		return
	}
	f.q.Run.Spend(1)
	e := expr.Unwrap(n.Expr)
	if _, call := isCall(e); call || isHeredoc(f.q, e) {
		f.add(n.With(e), to)
	}
	switch e := e.(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			f.walk(n.With(item.ValueExpr), f.under(to, n.With(item.KeyExpr)))
		}
		return
	case *expr.For:
		f.loop(n, e, to)
	case *expr.Conditional:
		if _, known := f.q.Trace.Truth(n.With(e.Condition)); known {
			for i, operand := range f.q.Taken(n) {
				to.worked = to.worked || i > 0
				f.walk(n.With(operand), to)
			}
			return
		}
	case *expr.Call:
		to.masked = to.masked || f.q.Show.MasksCall(e)
	}
	// A list's positions are not kept, since a type may make a set of it.
	for _, operand := range f.q.Taken(n) {
		f.walk(n.With(operand), to.workedIn())
	}
}

func (f *finder) under(to spot, key trace.Node) spot {
	if name := f.q.Show.Value(f.q.Trace.Value(key)); name.Kind() == model.KindString && !to.masked {
		return to.at(address.Step{Kind: address.Key, Name: name.Content()})
	}
	return to.workedIn()
}

func (f *finder) loop(n trace.Node, e *expr.For, to spot) {
	if f.q.Show.Masks(f.q.Trace.Value(n.With(e.CollExpr))) || e.CondExpr != nil && f.q.Show.Masks(f.q.Trace.Value(n)) {
		return
	}
	l := f.q.Trace.Loop(n.With(e), e)
	for _, i := range l.Made {
		item := to.workedIn()
		if e.KeyExpr != nil && !e.Group {
			item = f.under(to, trace.Node{Expr: e.KeyExpr, Scope: l.Scope(i)})
		}
		f.walk(trace.Node{Expr: e.ValExpr, Scope: l.Scope(i)}, item)
	}
}

func (f *finder) add(n trace.Node, to spot) {
	if to.worked {
		f.numbered[to.address]++
		to.address += "#" + strconv.Itoa(f.numbered[to.address])
	}
	f.sites = append(f.sites, site{n, to.address, to.masked})
}

// CutNumber parts an address from the #N that picks a template worked into it.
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
	wanted := spelled(plain)
	var inside []site
	for _, s := range f.sites {
		own, _ := CutNumber(s.address)
		path := spelled(own)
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

// spelled is the same for .name and ["name"].
func spelled(text string) string {
	path, _ := address.Parse(text) // a wrong one matches nothing
	var steps strings.Builder
	for _, step := range path {
		steps.WriteString(step.Text() + "\x00")
	}
	return steps.String()
}

// stringSite finds the expression that made any string.
func stringSite(q *query.Query, target query.Target) site {
	s := site{node: maker(q.Asker(target), target.Path), address: target.Base() + target.Path.String()}
	if s.node.Expr == nil || q.Show.Masks(target.Value) && !q.Trace.Value(s.node).IsMarked() {
		whole := &hclsyntax.LiteralValueExpr{Val: target.Value, SrcRange: target.Cell.Range}
		s.node = q.Trace.In(target.Cell.Module, &hclsyntax.TemplateWrapExpr{Wrapped: whole, SrcRange: target.Cell.Range})
		s.masked = q.Show.Masks(target.Value)
	}
	return s
}

// maker finds the template that a string was copied from, or else the nearest
// expression that gives it.
func maker(ask query.Asker, path address.Path) (n trace.Node) {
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
