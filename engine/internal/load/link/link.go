// Package link has the expressions of a language around Terraform's, such as
// Terragrunt's. Its names and functions are worked out while loading, so they need
// no scope, and are evaluated and traced like the constants of a tfvars file.
package link

import (
	"runtime"
	"slices"
	"strconv"
	"sync"
	"weak"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/model"
)

// Link is a reference or a call, which stands for a Term.
type Link struct {
	// Expression is as written, and gives only the range.
	hclsyntax.Expression
	// Name is that of a reference, as in local.region.
	Name string
	Args []expr.Expr
	// Resolve must give the same answer each time, from any goroutine.
	Resolve func(args []cty.Value) (*Term, *hcl.Diagnostic)
	// Loaded is what it last stood for while loading. Outside a loop, it stands for nothing else.
	Loaded *Term
}

// Operands lists the arguments.
func (l *Link) Operands() []expr.Expr { return l.Args }

// Passed gives the argument that a call hands on, or nil. One that only adapts an argument may never have been resolved.
func (l *Link) Passed() expr.Expr {
	switch {
	case len(l.Args) == 1 && l.Args[0].Range() == l.Range():
		return l.Args[0]
	case l.Name == "" && l.Loaded != nil && l.Loaded.Argument > 0:
		return l.Args[l.Loaded.Argument-1]
	}
	return nil
}

// Term gives what the link stands for in a scope.
func (l *Link) Term(scope expr.Scope) (term *Term, diags hcl.Diagnostics) {
	args := make([]cty.Value, len(l.Args))
	for i, arg := range l.Args {
		value, more := arg.Value(scope)
		args[i], diags = value, append(diags, more...)
	}
	term, diag := l.Resolve(args)
	if diag != nil {
		return New(cty.DynamicVal, l.Range()), diags.Append(diag)
	}
	return term, diags
}

// Value implements hcl.Expression.
func (l *Link) Value(scope expr.Scope) (cty.Value, hcl.Diagnostics) {
	term, diags := l.Term(scope)
	return term.Val, diags
}

// Change says how a Term's value is made from its source.
type Change uint8

// The changes.
const (
	Copied   Change = iota
	Computed        // from all that the source holds
	Encoded         // as JSON text
	Decoded         // from text
)

// Term is a value that is already worked out, and how it was made. One with no
// source and no parts is written where it stands.
type Term struct {
	hclsyntax.LiteralValueExpr
	// The source is the part at Under of From, which refers to no loop, or else of
	// the argument that has this number, counted from 1, in the call being resolved.
	From     expr.Expr
	Argument int
	Under    address.Path
	Change   Change
	// Replaced, if set, is what a merge put this in the place of.
	Replaced *Term
	// Parts are the elements that a merge or a block put together. They go before the source.
	Parts []Part
	// positions finds each of the Parts by its key.
	positions map[string]int

	// Kind, Name and Note, if set, describe the origins from here on, as in model.Origin.
	// An unknown of the kind FromUnknown can be assumed under its Name.
	Kind       model.OriginKind
	Name, Note string
	// Layer, if set, names the layer that the origins from here on are in.
	Layer string
	// Root is set on the outputs of another root, and on each of them, whose name is Output.
	Root   *Root
	Output string
}

// Part is an element of a Term. The Key of a list's element is its position.
type Part struct {
	Key      string
	KeyRange hcl.Range
	*Term
}

// New gives a Term with no source.
func New(value cty.Value, at hcl.Range) *Term {
	return &Term{LiteralValueExpr: hclsyntax.LiteralValueExpr{Val: value, SrcRange: at}}
}

// Of gives the Term of an expression and its value.
func Of(e expr.Expr, value cty.Value) *Term {
	term := New(value, e.Range())
	term.From = e
	return term
}

// Changed gives the Term of a value that is made from t.
func (t *Term) Changed(how Change, value cty.Value) *Term {
	term := Of(t, value)
	term.Change = how
	return term
}

// Operands implements expr.Foreign.
func (t *Term) Operands() []expr.Expr { return nil }

// Object puts parts together. If others is not nil, the object is open, and takes
// any other attribute from that.
func Object(parts []Part, others *Term, at hcl.Range) *Term {
	values := make(map[string]cty.Value, len(parts))
	for _, part := range parts {
		values[part.Key] = part.Val
	}
	term := New(cty.ObjectVal(values), at)
	if term.setParts(parts); others != nil {
		term.Val, term.From = open.Object(values), others
	}
	return term
}

// List puts parts together in order.
func List(elements []Part, at hcl.Range) *Term {
	values, parts := make([]cty.Value, len(elements)), slices.Clone(elements)
	for i := range parts {
		values[i], parts[i].Key = parts[i].Val, strconv.Itoa(i)
	}
	term := New(cty.TupleVal(values), at)
	term.setParts(parts)
	return term
}

func (t *Term) setParts(parts []Part) {
	t.Parts, t.positions = parts, make(map[string]int, len(parts))
	for i, part := range slices.Backward(parts) {
		t.positions[part.Key] = i
	}
}

// Position finds a key among the Parts, or gives -1.
func (t *Term) Position(key string) int {
	if at, ok := t.positions[key]; ok {
		return at
	}
	return -1
}

// Plain gives the value without its outer marks. That of a nil Term is null.
func (t *Term) Plain() cty.Value {
	if t == nil {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return ctyval.Unmarked(t.Val)
}

// IsOpen reports whether the Term may have attributes that Elements does not list.
func (t *Term) IsOpen() bool { return !t.Plain().IsKnown() || open.Is(t.Plain()) }

// Elements lists the parts of a Term, which may be nil.
func (t *Term) Elements() (parts []Part) {
	switch {
	case address.IsLeaf(t.Plain()):
		return nil
	case t.Parts != nil:
		return t.Parts
	}
	for step, value := range address.Elements(t.Plain()) {
		if !open.IsRest(value) {
			parts = append(parts, t.part(step, value))
		}
	}
	return parts
}

// Get gives an attribute of a Term, which may be nil, or nil if there surely is none.
func (t *Term) Get(name string) *Term {
	if t == nil {
		return nil
	}
	if at := t.Position(name); at >= 0 {
		return t.Parts[at].Term
	}
	step := address.Name(name, cty.EmptyObject)
	if plain := t.Plain(); !address.IsLeaf(plain) {
		if value, _, ok := address.Pick(plain, step); ok {
			return t.part(step, value).Term
		}
	}
	if t.IsOpen() {
		return t.part(step, cty.DynamicVal).Term
	}
	return nil
}

// Index finds a key among parts, or gives -1.
func Index(parts []Part, key string) int {
	return slices.IndexFunc(parts, func(p Part) bool { return p.Key == key })
}

func (t *Term) part(step address.Step, value cty.Value) Part {
	part := Part{step.Text(), t.SrcRange, Of(t, value.WithSameMarks(t.Val))}
	part.Under = address.Path{step}
	if key, written := element(t, step); written != nil {
		part.KeyRange, part.SrcRange = key, written.Range()
	}
	return part
}

// written follows names and copies to the expression that makes a value, as far as the syntax shows it.
func written(e expr.Expr) expr.Expr {
	var steps address.Path
	var source expr.Expr
	switch e := expr.Unwrap(e).(type) {
	case *Term:
		if e.From == nil || e.Change != Copied || e.Parts != nil {
			return e
		}
		source, steps = e.From, e.Under
	case *expr.Select:
		source, steps = e.Source, address.FromTraversal(e.Traversal)
	case *Link:
		if source = e.Passed(); source == nil && e.Loaded == nil {
			return e
		} else if source == nil {
			source = e.Loaded
		}
	default:
		return e
	}
	for _, step := range steps {
		if _, source = element(source, step); source == nil {
			return e
		}
	}
	return written(source)
}

// Source gives the expression that a Term is a copy of, or nil where the syntax does not show one.
func (t *Term) Source() expr.Expr {
	if t.Change != Copied {
		return nil
	}
	source := t.From
	for _, step := range t.Under {
		_, source = element(source, step)
	}
	return source
}

// Walk visits once each expression that a value is made of, through names and merges.
func Walk(root expr.Expr, seen map[expr.Expr]bool, visit func(expr.Expr)) {
	expr.Walk(root, func(e expr.Expr) bool {
		if seen[e] {
			return false
		}
		seen[e] = true
		visit(e)
		if linked, ok := e.(*Link); ok && linked.Loaded != nil {
			Walk(linked.Loaded, seen, visit)
		} else if term, ok := e.(*Term); ok {
			if term.From != nil {
				Walk(term.From, seen, visit)
			}
			for _, part := range term.Parts {
				Walk(part.Term, seen, visit)
			}
		}
		return true
	})
}

// element finds where an element is written, and its key. It gives nil where the syntax does not show that.
func element(e expr.Expr, step address.Step) (key hcl.Range, value expr.Expr) {
	switch e := written(e).(type) {
	case *Term:
		if at := e.Position(step.Text()); at >= 0 {
			return e.Parts[at].KeyRange, e.Parts[at].Term
		}
	case *hclsyntax.TupleConsExpr:
		if step.Kind == address.Index && step.Index >= 0 && step.Index < len(e.Exprs) {
			return e.Exprs[step.Index].Range(), e.Exprs[step.Index]
		}
	case *hclsyntax.ObjectConsExpr:
		if at, ok := itemsOf(e)[step.Text()]; ok {
			return e.Items[at].KeyExpr.Range(), e.Items[at].ValueExpr
		}
	case *expr.Call:
		if e.Traits.Flow != funcs.Merges {
			break
		}
		for _, arg := range slices.Backward(e.Args) {
			if key, value = element(arg, step); value != nil {
				return key, value
			}
		}
	}
	return hcl.Range{}, nil
}

// items holds the result of itemsOf for each object, for as long as that lives. HCL's node has no room for it.
var items sync.Map

// itemsOf gives the position of the last item with each key that is written out.
func itemsOf(e *hclsyntax.ObjectConsExpr) map[string]int {
	self := weak.Make(e)
	if known, ok := items.Load(self); ok {
		return known.(map[string]int)
	}
	positions := map[string]int{}
	for i, item := range e.Items {
		if key, ok := item.KeyExpr.(*hclsyntax.LiteralValueExpr); ok && key.Val.Type() == cty.String && ctyval.IsScalar(key.Val) && !key.Val.IsMarked() {
			positions[key.Val.AsString()] = i
		}
	}
	items.Store(self, positions)
	runtime.AddCleanup(e, items.Delete, any(self))
	return positions
}

// Constructor writes a list or a map out as one, so that an element can be replaced.
func (t *Term) Constructor() expr.Expr {
	ty := t.Plain().Type()
	switch {
	case t.IsOpen() || t.Plain().IsNull() || ty.IsPrimitiveType():
		return &t.LiteralValueExpr
	case ctyval.IsMap(ty):
		object := &hclsyntax.ObjectConsExpr{SrcRange: t.SrcRange}
		for _, part := range t.Elements() {
			key := &hclsyntax.LiteralValueExpr{Val: cty.StringVal(part.Key), SrcRange: part.KeyRange}
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: key, ValueExpr: part.Term})
		}
		return object
	}
	tuple := &hclsyntax.TupleConsExpr{SrcRange: t.SrcRange}
	for _, part := range t.Elements() {
		tuple.Exprs = append(tuple.Exprs, part.Term)
	}
	return tuple
}
