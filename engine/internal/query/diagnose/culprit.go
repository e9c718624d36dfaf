package diagnose

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// failing narrows a false condition down to the first few tests, each in its iteration, that made it so.
func failing(q *query.Query, n trace.Node, found []trace.Node) []trace.Node {
	q.Run.Spend(1)
	if len(found) >= shownOrigins {
		return found
	}
	var parts []trace.Node
	n.Expr = expr.Unwrap(n.Expr)
	switch e := n.Expr.(type) {
	case *expr.Binary:
		if e.Op == hclsyntax.OpLogicalAnd || e.Op == hclsyntax.OpLogicalOr {
			parts = []trace.Node{n.With(e.RHS), n.With(e.LHS)}
		} else if offenders := offendersOf(q, n, e); len(offenders) > 0 {
			return append(found, offenders...)
		}
	case *expr.Conditional, *expr.Call, *hclsyntax.TupleConsExpr:
		call, isCall := e.(*expr.Call)
		for _, operand := range q.Trace.Operands(n) {
			passes := !isCall || call.Function == "alltrue" || call.Traits.Has(funcs.MovesElements|funcs.ChoosesOne)
			if operand.Use == trace.Taken && passes {
				parts = append(parts, operand.Node)
			}
		}
	case *expr.For:
		loop := q.Trace.Loop(n, e)
		for _, i := range loop.Made {
			parts = append(parts, trace.Node{Expr: e.ValExpr, Scope: loop.Scope(i)})
		}
	}
	parts = slices.DeleteFunc(parts, func(part trace.Node) bool { return !holdsFalse(q.Trace.Value(part)) })
	if len(parts) == 0 {
		return append(found, n)
	}
	for _, part := range parts {
		found = failing(q, part, found)
	}
	return found
}

func holdsFalse(v cty.Value) (found bool) {
	address.Leaves(v, nil, func(_ address.Path, leaf cty.Value) {
		found = found || ctyval.Unmarked(leaf).RawEquals(cty.False)
	})
	return found
}

// offendersOf gives the conditions that held in length([for … if …]) == 0.
func offendersOf(q *query.Query, n trace.Node, e *expr.Binary) (found []trace.Node) {
	length, isCall := expr.Unwrap(e.LHS).(*expr.Call)
	if !isCall || len(length.Args) != 1 || e.Op != hclsyntax.OpEqual || !q.Trace.Value(n.With(e.RHS)).RawEquals(cty.Zero) {
		return nil
	}
	if filter, ok := expr.Unwrap(length.Args[0]).(*expr.For); ok && filter.CondExpr != nil {
		loop := q.Trace.Loop(n.With(filter), filter)
		for _, i := range loop.Made[:min(len(loop.Made), shownOrigins)] {
			found = append(found, trace.Node{Expr: filter.CondExpr, Scope: loop.Scope(i)})
		}
	}
	return found
}

// addOddElement names the element that keeps a list(any) or a map(any) from having one type.
func addOddElement(q *query.Query, d *model.Diagnostic, mismatch eval.Mismatch, given trace.Node) bool {
	variable, path := mismatch.Variable, pathOf(mismatch.Path)
	holder, ok := address.Follow(q.Trace.Value(given), path)
	ty := typeAt(variable.Constraint.Type, path)
	if !ok || address.IsLeaf(holder) || !ty.IsCollectionType() || ty.ElementType() != cty.DynamicPseudoType ||
		q.Show.MasksDecl(variable.Decl) || q.Show.MasksAny(holder) {
		return false
	}
	holder, _ = holder.Unmark()
	counts, usual := map[string]int{}, ""
	for _, element := range address.Elements(holder) {
		shape := shapeOf(element.Type())
		if counts[shape]++; shape != "" && (usual == "" || counts[shape] > counts[usual]) {
			usual = shape
		}
	}
	for step, element := range address.Elements(holder) {
		if shape := shapeOf(element.Type()); shape != "" && shape != usual {
			at := given.Expr.Range()
			if origins := q.Trace.Node(given, path.Then(step, address.Step{Kind: address.Shape}), trace.Query{}).Origins; len(origins) > 0 {
				at = origins[0].Range
			}
			if q.Show.MasksText(at) {
				return false
			}
			addPlace(d, at, model.Printable(variable.Key+path.Then(step).String()+" is "+shape+", unlike "+usual))
			return true
		}
	}
	return false
}

func typeAt(ty cty.Type, path address.Path) cty.Type {
	for _, step := range path {
		switch {
		case ty.IsCollectionType():
			ty = ty.ElementType()
		case ty.IsObjectType() && ty.HasAttribute(step.Name):
			ty = ty.AttributeType(step.Name)
		default:
			return cty.DynamicPseudoType
		}
	}
	return ty
}

// shapeOf words a type as far as conversion cannot change it. It is empty for one that fits all.
func shapeOf(ty cty.Type) string {
	switch {
	case ty == cty.DynamicPseudoType:
		return ""
	case ty.IsPrimitiveType():
		return "a single value"
	case ty.IsMapType():
		return "a map"
	case !ty.IsObjectType():
		return "a list"
	}
	var names []string
	for name, attribute := range ty.AttributeTypes() {
		switch {
		case ctyval.IsMap(attribute):
			name += " = {…}"
		case attribute.IsTupleType() || attribute.IsCollectionType():
			name += " = […]"
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return "{ " + strings.Join(names, ", ") + " }"
}

// addSpreaders names the calls at which one unknown element leaves the keys or the length unknown.
func addSpreaders(q *query.Query, d *model.Diagnostic, cell *eval.Cell) {
	seen, named := map[*expr.Call]bool{}, map[*config.Decl]bool{}
	q.Trace.Cell(cell, nil, trace.Query{HolesOnly: true, Observe: func(v trace.Visit) bool {
		if c := v.Cell; c != nil && c.Kind == model.BlockVariable && c.Origin == eval.FromCaller && c.Constraint.Type.IsSetType() && !named[c.Decl] {
			if given := ctyval.Unmarked(c.Given); given.IsKnown() && !given.IsWhollyKnown() {
				named[c.Decl] = true
				addPlace(d, c.Constraint.Expr.Range(), c.Key+" is a set, and an element with an unknown in it may turn out equal to another")
			}
		}
		call, ok := v.Node.Expr.(*expr.Call)
		if !ok || seen[call] || len(call.Args) == 0 || len(seen) == shownOrigins {
			return true
		}
		isPartlyKnown := func(arg expr.Expr) bool {
			given := q.Trace.Unmarked(v.Node.With(arg))
			return !address.IsLeaf(given) && !given.IsWhollyKnown()
		}
		isUnknown := func(arg expr.Expr) bool { return !q.Trace.Unmarked(v.Node.With(arg)).IsKnown() }
		switch result := q.Trace.Unmarked(v.Node); {
		case call.Traits.Has(funcs.Regroups) && len(call.Args) > 1 && !result.IsKnown() && slices.ContainsFunc(call.Operands(), isUnknown):
			seen[call] = true
			addPlace(d, call.Range(), call.Function+" is given an unknown, and so all of its result is unknown")
		case !slices.ContainsFunc(call.Operands(), isPartlyKnown):
		case result.Type().IsSetType():
			seen[call] = true
			addPlace(d, call.Range(), call.Function+" makes a set, whose keys are its elements, and one is unknown")
		case !result.IsKnown():
			seen[call] = true
			addPlace(d, call.Range(), call.Function+" is given a collection with an unknown in it, and so all of its result is unknown")
		}
		return true
	}})
}

// addSecretSources names what made the value sensitive, for an error that says it must not be.
func addSecretSources(q *query.Query, d *model.Diagnostic, problem *eval.Problem) {
	switch cell := problem.Cell; {
	case cell == nil:
	case expr.KindOf(problem.Diagnostic) == expr.BadForEach && model.IsDeclaredSecret(cell.Value):
		secretSearch{q, d, map[*eval.Cell]bool{}}.node(q.Trace.In(cell.Module, cell.Repeat))
	case cell.Kind == model.BlockOutput && problem.Subject != nil && *problem.Subject == cell.Range && !redact.IsSecret(cell.Decl):
		secretSearch{q, d, map[*eval.Cell]bool{}}.cell(cell)
	}
}

// secretSearch goes by references, since a mark also comes from a condition or a branch not taken, which no trace meets.
type secretSearch struct {
	*query.Query
	d    *model.Diagnostic
	seen map[*eval.Cell]bool
}

func (s secretSearch) node(n trace.Node) {
	expr.Walk(n.Expr, func(e expr.Expr) bool {
		switch e := e.(type) {
		case *expr.Call:
			if e.Traits.Has(funcs.MarksSensitive) {
				addPlace(s.d, e.Range(), "this call makes it sensitive")
			}
			return e.Function != "nonsensitive"
		case *expr.Ref:
			s.reference(n, e)
		}
		return true
	})
}

func (s secretSearch) reference(n trace.Node, ref *expr.Ref) {
	module := n.Module()
	if ref.Loop != nil && ref.Loop.Kind == expr.LoopForEach && ref.Name == ref.Loop.ValVar {
		s.node(n.With(ref.Loop.Collection))
	}
	if ref.Kind != expr.RefDeclared || module == nil || module.Target(ref) == nil || !model.HoldsDeclaredSecret(s.Trace.Value(n.With(ref))) {
		return
	}
	cell := module.Cell(ref.Name)
	name, _ := config.OutputName(cell.Decl, ref.Rest)
	if name == "" || module.Children[cell.Decl] == nil {
		s.cell(cell)
		return
	}
	for _, instance := range cell.Instances {
		if output := instance.Child.Cell("output." + name); output != nil && model.HoldsDeclaredSecret(output.Value) {
			s.cell(output)
		}
	}
}

func (s secretSearch) cell(cell *eval.Cell) {
	if s.seen[cell] || len(s.d.Related) > 2*shownOrigins {
		return
	}
	s.seen[cell] = true
	switch {
	case redact.IsSecret(cell.Decl):
		addPlace(s.d, cell.Range, cell.Address()+" is declared sensitive or ephemeral, and the value depends on it")
	case len(cell.Instances) > 0:
		addPlace(s.d, cell.Range, cell.Address()+" has a sensitive part, and the value depends on it")
	default:
		if definition, ok := s.Definition(cell); ok {
			s.node(definition)
		}
	}
}
