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
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/schema"
	"github.com/tfpeel/tfpeel/engine/internal/query/explain"
	"github.com/tfpeel/tfpeel/engine/internal/secrets"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// site is a template in one scope.
type site struct {
	node    trace.Node
	address string
	// sealed is set if the output becomes a secret further out.
	sealed bool
}

// finder gathers the sites of declarations.
type finder struct {
	*explain.Explainer
	sites []site
	// numbered counts the sites that are worked into each value.
	numbered map[string]int
	holds    map[expr.Expr]bool
}

// spot is where an expression's value goes.
type spot struct {
	address string
	// worked is set once the value is no longer a part of the one at address.
	worked, sealed bool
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

func newFinder(x *explain.Explainer) *finder {
	return &finder{Explainer: x, numbered: map[string]int{}, holds: map[expr.Expr]bool{}}
}

// List gives every templatefile, templatestring and heredoc, in each instance.
func List(x *explain.Explainer) (uses []model.TemplateUse) {
	f := newFinder(x)
	x.EachCell(func(cell *eval.Cell) { f.cell(cell, cell.Instances) })
	for _, s := range f.sites {
		uses = append(uses, model.TemplateUse{Address: s.address, Name: nameOf(x, s.node), Place: syntax.PlaceOf(s.node.Expr.Range())})
	}
	return uses
}

func isCall(e expr.Expr) (*expr.Call, bool) {
	call, ok := expr.Unwrap(e).(*expr.Call)
	return call, ok && (call.Function == "templatefile" || call.Function == "templatestring")
}

func isHeredoc(x *explain.Explainer, e expr.Expr) bool {
	template, ok := e.(*expr.Template)
	if !ok || template.SrcRange.Start.Line == template.SrcRange.End.Line {
		return false
	}
	src, _ := x.Run.Files.Cached(template.SrcRange.Filename) // text that is in no file is not listed
	return bytes.HasPrefix(template.SrcRange.SliceBytes(src), []byte("<<"))
}

func nameOf(x *explain.Explainer, n trace.Node) string {
	call, ok := isCall(n.Expr)
	switch {
	case !ok && isHeredoc(x, expr.Unwrap(n.Expr)):
		return "heredoc"
	case !ok:
		return "string"
	case call.Function == "templatefile" && len(call.Args) > 0 && !x.Conceals(n.Scope):
		if path := x.Show(x.Value(n.With(call.Args[0]))); path.Kind() == model.KindString {
			return x.Run.Files.Name(path.Content())
		}
	}
	return call.Function
}

func (f *finder) cell(cell *eval.Cell, instances []*eval.Instance) {
	if cell.Body == nil {
		// A child module's variables are among the arguments of its call.
		if n, ok := f.Definition(cell); ok && cell.Origin != eval.FromCaller {
			f.walk(n, spot{address: cell.Address(), sealed: f.seals(cell.Decl)})
		}
	} else if f.holdsTemplate(cell.Body) {
		for _, instance := range instances {
			f.body(cell.Body, f.Scope(instance), spot{address: instance.Address}, instance)
		}
	}
}

func (f *finder) seals(decl *config.Decl) bool { return !f.Reveal && secrets.IsSecret(decl) }

func (f *finder) holdsTemplate(root expr.Expr) bool {
	found, seen := f.holds[root]
	if !seen {
		_, found = isCall(root)
		found = found || isHeredoc(f.Explainer, root)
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
		to.sealed = to.sealed || f.Seals(instance, argument)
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
		for i, item := range f.Items(group, scope) {
			to := holder.at(address.Name(group.Name, cty.EmptyObject))
			switch {
			case f.Conceals(item.Scope):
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
	f.Run.Spend(1)
	e := expr.Unwrap(n.Expr)
	if _, call := isCall(e); call || isHeredoc(f.Explainer, e) {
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
		if _, known := f.Truth(n.With(e.Condition)); known {
			for i, operand := range f.Taken(n) {
				to.worked = to.worked || i > 0
				f.walk(n.With(operand), to)
			}
			return
		}
	case *expr.Call:
		to.sealed = to.sealed || e.Function == "sensitive" && !f.Reveal
	}
	// A list's positions are not kept, since a type may make a set of it.
	for _, operand := range f.Taken(n) {
		f.walk(n.With(operand), to.workedIn())
	}
}

func (f *finder) under(to spot, key trace.Node) spot {
	if name := f.Show(f.Value(key)); name.Kind() == model.KindString && !to.sealed {
		return to.at(address.Step{Kind: address.Key, Name: name.Content()})
	}
	return to.workedIn()
}

func (f *finder) loop(n trace.Node, e *expr.For, to spot) {
	if f.Masks(f.Value(n.With(e.CollExpr))) || e.CondExpr != nil && f.Masks(f.Value(n)) {
		return
	}
	l := f.Loop(n.With(e), e)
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
	f.sites = append(f.sites, site{n, to.address, to.sealed})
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
func find(x *explain.Explainer, target explain.Target, text string) (found site, nearest []string) {
	f := newFinder(x)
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
	switch kind := x.Show(target.Value).Kind(); {
	case numbered:
	case target.Value.Type() == cty.String && !target.Value.IsNull() || kind == model.KindUnknown || kind == model.KindMasked:
		return stringSite(x, target), nil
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
func stringSite(x *explain.Explainer, target explain.Target) site {
	s := site{node: maker(x.Asker(target), target.Path), address: target.Base() + target.Path.String()}
	if s.node.Expr == nil || x.Masks(target.Value) && !x.Value(s.node).IsMarked() {
		whole := &hclsyntax.LiteralValueExpr{Val: target.Value, SrcRange: target.Cell.Range}
		s.node = x.In(target.Cell.Module, &hclsyntax.TemplateWrapExpr{Wrapped: whole, SrcRange: target.Cell.Range})
		s.sealed = x.Masks(target.Value)
	}
	return s
}

// maker finds the template that a string was copied from, or else the nearest
// expression that gives it.
func maker(ask explain.Asker, path address.Path) (n trace.Node) {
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
