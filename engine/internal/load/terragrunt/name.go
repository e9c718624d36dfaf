package terragrunt

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/suggest"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/model"
)

// name is something that an expression can refer to. It is worked out when first read.
type name struct {
	label string
	at    hcl.Range
	// A name has compute, or else members, which can be read one at a time.
	compute func() *link.Term
	members map[string]*name
	// incomplete is set if a syntax error may have hidden some members.
	incomplete bool

	term *link.Term
}

func unknown(at hcl.Range) *link.Term { return link.New(cty.DynamicVal, at) }

func null(at hcl.Range) *link.Term { return link.New(cty.NullVal(cty.DynamicPseudoType), at) }

// value gives the term of a name. Both may be nil.
func (u *Unit) value(n *name) *link.Term {
	switch {
	case n == nil:
		return nil
	case n.term != nil:
		return n.term
	case u.sealed:
		return unknown(n.at)
	case slices.Contains(u.evaluating, n):
		u.reportCycle(u.evaluating[slices.Index(u.evaluating, n):])
		return unknown(n.at)
	}
	depth, term := len(u.evaluating), unknown(n.at)
	u.evaluating = append(u.evaluating, n)
	over := u.run.Limited(n.at, func() {
		u.run.Descend(20, n.at)
		term = cmp.Or(u.workOut(n), null(n.at))
		u.run.CheckSize(term.Val, 1, n.at)
	})
	if over != nil {
		u.report(over)
		term = unknown(n.at)
	}
	n.term, u.evaluating = term, u.evaluating[:depth]
	return term
}

func (u *Unit) reportCycle(cycle []*name) {
	cycle = slices.DeleteFunc(slices.Clone(cycle), func(n *name) bool { return n.label == "" })
	var chain []string
	amongLocals := true
	for _, n := range append(cycle, cycle[0]) {
		chain = append(chain, n.label+" in "+n.at.Filename)
		amongLocals = amongLocals && strings.HasPrefix(n.label, "local.") && n.at.Filename == cycle[0].at.Filename
	}
	summary := badLocal
	if !amongLocals {
		summary, cycle = "Cycle of reads", cycle[:1]
	}
	for _, n := range cycle {
		u.errorf(n.at, summary, "This is a cycle, in which each needs the next: %s.", strings.Join(chain, ", "))
	}
}

func (u *Unit) workOut(n *name) *link.Term {
	if n.compute != nil {
		return n.compute()
	}
	var parts []link.Part
	for _, key := range slices.Sorted(maps.Keys(n.members)) {
		parts = append(parts, link.Part{Key: key, KeyRange: n.members[key].at, Term: u.value(n.members[key])})
	}
	if n.incomplete {
		return link.Object(parts, unknown(n.at), n.at)
	}
	return link.Object(parts, nil, n.at)
}

// evaluate compiles and evaluates an expression of a file. It is called once for each.
func (f *file) evaluate(e expr.Expr, local *hcl.Range) *link.Term {
	l := &linker{file: f, local: local, catching: catchingCalls(e), dependencyPaths: map[*link.Link]address.Path{}}
	compiler := expr.Compiler{Mode: expr.InModule, SecretRanges: f.SecretRanges, Foreign: l.link}
	compiled := compiler.Compile(e)
	value, diags := compiled.Value(f.run.Scope(nil))
	for _, diag := range diags {
		if diag.Expression != nil && l.readsMock(compiled, diag.Expression.Range()) {
			diag.Severity = hcl.DiagWarning
			diag.Detail += " This comes from a mock output, so a plan with the real one may pass."
		}
	}
	f.report(append(compiler.Diags, diags...)...)
	return link.Of(compiled, value)
}

// catchingCalls gives the ranges of the calls of try and can.
func catchingCalls(e expr.Expr) (calls []hcl.Range) {
	_ = hclsyntax.VisitAll(e, func(node hclsyntax.Node) hcl.Diagnostics { // it gives only what the function does
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && funcs.Lookup(call.Name).Has(funcs.CatchesErrors) {
			calls = append(calls, call.Range())
		}
		return nil
	})
	return calls
}

// linker replaces the names and functions in one expression.
type linker struct {
	*file
	// local is the range of the expression, if it is a local's.
	local    *hcl.Range
	catching []hcl.Range
	// dependencyPaths holds the steps after "dependency" in each reference to one.
	dependencyPaths map[*link.Link]address.Path
}

// readsMock reports whether the part of an expression that is in a range reads a mock, itself or through a loop.
func (l *linker) readsMock(root expr.Expr, at hcl.Range) (reads bool) {
	expr.Walk(root, func(e expr.Expr) bool {
		if reads || !e.Range().Overlaps(at) {
			return false
		}
		switch e := e.(type) {
		case *expr.Ref:
			reads = e.Loop != nil && l.readsMock(e.Loop.Collection, e.Loop.Collection.Range())
		case *link.Link:
			path, output := l.dependencyPaths[e], ""
			if len(path) > 2 {
				output = path[2].Text()
			}
			reads = path != nil && mocksState(link.Part{Term: l.value(l.names["dependency"]).Get(path[0].Text())}, output)
		}
		return true
	})
	return reads
}

// caught reports whether an error at a place would only make try or can choose.
func (l *linker) caught(at hcl.Range) bool { return slices.ContainsFunc(l.catching, at.Overlaps) }

func (l *linker) link(e expr.Expr) expr.Expr {
	switch e := e.(type) {
	case *expr.Ref:
		return l.reference(e)
	case *expr.Call:
		return l.call(e)
	}
	return e
}

func (l *linker) newLink(written expr.Expr, args []expr.Expr, resolve func([]cty.Value) (*link.Term, *hcl.Diagnostic)) *link.Link {
	linked := &link.Link{Expression: written, Args: args}
	linked.Resolve = func(values []cty.Value) (*link.Term, *hcl.Diagnostic) {
		term, diag := resolve(values)
		if !l.sealed {
			linked.Loaded = term
			if term != nil && term.Kind == model.FromUnknown && !slices.Contains(l.unsupplied, term.Name) {
				l.unsupplied = append(l.unsupplied, term.Name)
			}
		}
		return term, diag
	}
	return linked
}

// badLocal is Terragrunt's summary for a local that reads what it cannot.
const badLocal = "Can't evaluate expression"

func (l *linker) reference(ref *expr.Ref) expr.Expr {
	path, steps, found := address.FromTraversal(ref.Rest), 0, l.names[ref.Name]
	var diag *hcl.Diagnostic
	switch root := ref.Traversal[0].SourceRange(); {
	case ref.Name != "values" && slices.ContainsFunc(l.early, root.Overlaps):
		diag = syntax.Errorf(root, "Unknown variable", "There is no %s here. Terragrunt works out include and feature blocks first.", ref.Name)
	case found == nil || ref.Name == "dependency" && l.local != nil:
		diag = syntax.Errorf(root, "Unknown variable", "There is no %s here.%s", ref.Name, l.advice(ref.Name))
	case ref.Name == "feature" && l.local != nil && len(path) > 0 && !l.caught(root) && !l.hasFeatureEarly(path[0].Text()):
		diag = syntax.Errorf(ref.Rest[0].SourceRange(), "Unsupported attribute",
			"This file has no feature block named %q, and a local cannot read that of another file.", path[0].Text())
	}
	for ; diag == nil && found.members != nil && steps < len(path); steps++ {
		key := path[steps].Text()
		if found.members[key] == nil && found.incomplete {
			break
		}
		if found.members[key] == nil {
			diag = syntax.Errorf(ref.Rest[steps].SourceRange(), "Unsupported attribute", "%s has no attribute named %q.%s",
				ref.Name+path[:steps].String(), key, l.adviceOnMember(ref.Name, key, found))
		}
		found = found.members[key]
	}
	if diag != nil && l.local != nil && !slices.Contains([]string{"include", "values", "feature"}, ref.Name) {
		diag.Summary, diag.Subject = badLocal, l.local
	}
	linked := l.newLink(ref.ScopeTraversalExpr, nil, func([]cty.Value) (*link.Term, *hcl.Diagnostic) {
		switch {
		case diag != nil && l.broken || diag == nil && found.incomplete && steps < len(path):
			return unknown(ref.SrcRange), nil
		case diag != nil:
			return nil, diag
		case ref.Name == "dependency" && len(path) > 2 && !l.caught(ref.SrcRange):
			return withRealOutputs(l.value(found)), nil
		}
		return l.value(found), nil
	})
	linked.Name = ref.Name + path[:steps].String()
	l.noteRead(path.Under(address.Step{Name: ref.Name}))
	if diag == nil && ref.Name == "dependency" && len(path) > 0 {
		l.dependencyPaths[linked] = path
	}
	if steps == len(path) {
		return linked
	}
	return &expr.Select{RelativeTraversalExpr: &hclsyntax.RelativeTraversalExpr{Source: linked, Traversal: ref.Rest[steps:], SrcRange: ref.SrcRange}}
}

func (l *linker) advice(root string) string {
	switch root {
	case "dependency":
		if l.local != nil {
			return " Terragrunt works out locals before it reads any dependency."
		}
	case "values":
		return " It comes from the terragrunt.values.hcl that a stack generates beside the file."
	case "var":
		return " Terraform's variables cannot be read in a Terragrunt file."
	}
	return suggest.Question(root, slices.Collect(maps.Keys(l.names)))
}

func (l *linker) adviceOnMember(root, key string, holder *name) string {
	for _, included := range l.includes {
		if root == "local" && included.names["local"].members[key] != nil {
			return " " + model.Printable(included.shown) + " has one, but locals are not inherited: set expose = true in its include block."
		}
		if root == "include" && included.label == key {
			return " Set expose = true in that include block."
		}
	}
	return suggest.Question(key, slices.Collect(maps.Keys(holder.members)))
}

// text gives a term, which may be nil, as a string, if it is known.
func text(t *link.Term) (string, bool) {
	plain := t.Plain()
	if !ctyval.IsScalar(plain) {
		return "", false
	}
	return expr.Text(plain), true
}

func is(t *link.Term, want string) bool {
	got, known := text(t)
	return known && got == want
}

// has reports whether a list, which may be nil, holds a string.
func has(list *link.Term, want string) bool {
	return slices.ContainsFunc(list.Elements(), func(p link.Part) bool { return is(p.Term, want) })
}
