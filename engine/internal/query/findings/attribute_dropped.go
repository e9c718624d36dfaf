package findings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/suggest"
	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/model"
)

var attributeDropped = &Rule{
	Code: "attribute-dropped", Severity: model.Warning,
	Description: "An attribute is not in the variable's type, and is dropped.",
	Help:        "Conversion discards what an object type does not list. Correct the name, or add it to the type.",
	Run:         findDropped,
}

// typeCheck compares what is written for one variable with its type. It reads only
// syntax: to pass on an object that has more than a module needs is no mistake.
type typeCheck struct {
	*Pass
	variable *eval.Cell
	// wins is set if the text is what the variable's value is made of.
	wins bool
}

// partialPath is the path into a variable's value, as far as syntax tells it. It
// is cut short at a step that is computed, such as a for expression's key.
type partialPath struct {
	path address.Path
	cut  bool
}

func (s partialPath) then(step address.Step) partialPath {
	if s.cut {
		return s
	}
	return partialPath{path: s.path.Then(step)}
}

func (s partialPath) cutHere() partialPath { return partialPath{s.path, true} }

func findDropped(p *Pass) {
	done := map[config.Site]bool{} // all instances of a module have the same text
	p.EachCell(func(cell *eval.Cell) {
		site := config.Site{Tree: cell.Module.Tree, Decl: cell.Decl}
		if cell.Kind == model.BlockVariable && !cell.HasSyntaxError && holdsObject(cell.Constraint.Type) && !done[site] {
			done[site] = true
			compareVariable(p, cell)
		}
	})
}

func holdsObject(ty cty.Type) bool {
	return ty.IsObjectType() || ty.IsTupleType() || ty.IsCollectionType() && holdsObject(ty.ElementType())
}

func compareVariable(p *Pass, cell *eval.Cell) {
	written := []expr.Expr{cell.Expr}
	if call := cell.Module.Call; call == nil {
		for _, placed := range cell.History() {
			written = append(written, placed.Expr)
		}
	} else if argument := call.Body.Argument(cell.Name); argument != nil {
		written = append(written, argument.Expr)
	}
	for i, e := range written {
		typeCheck{p, cell, i == len(written)-1}.compare(e, cell.Constraint.Type, partialPath{})
	}
	typeCheck{p, cell, false}.compareDefaults(cell.Constraint.Tree, cell.Constraint.Type)
}

// compareDefaults reads the second argument of each optional().
func (t typeCheck) compareDefaults(tree *config.TypeTree, ty cty.Type) {
	if tree == nil {
		return
	}
	t.compare(tree.Default, ty, partialPath{cut: true})
	switch {
	case ty.IsCollectionType():
		t.compareDefaults(tree.Part(address.At(0)), ty.ElementType())
	case ty.IsObjectType():
		for name, inner := range ty.AttributeTypes() {
			if holdsObject(inner) {
				t.compareDefaults(tree.Part(address.Name(name, ty)), inner)
			}
		}
	}
}

func (t typeCheck) compare(e expr.Expr, ty cty.Type, at partialPath) {
	if !holdsObject(ty) {
		return
	}
	t.Run.Spend(1)
	switch e := expr.Unwrap(e).(type) {
	case *hclsyntax.ObjectConsExpr:
		t.compareObject(e, ty, at)
	case *hclsyntax.TupleConsExpr:
		for i, item := range e.Exprs {
			switch {
			case ty.IsListType():
				t.compare(item, ty.ElementType(), at.then(address.At(i)))
			case ty.IsSetType():
				t.compare(item, ty.ElementType(), at.cutHere())
			case ty.IsTupleType() && i < ty.Length():
				t.compare(item, ty.TupleElementType(i), at.then(address.At(i)))
			}
		}
	case *link.Term: // a Terragrunt input
		if e.Parts != nil {
			t.compare(e.Constructor(), ty, at)
		} else if source := e.Source(); source != nil {
			t.compare(source, ty, at)
		}
	case *link.Link:
		if passed := e.Passed(); passed != nil {
			t.compare(passed, ty, at)
		} else if e.Name == "" && e.Loaded != nil && e.Loaded.Parts != nil { // deep_merge
			for _, arg := range e.Args {
				t.compare(arg, ty, at)
			}
		}
	case *expr.For:
		if ty.IsCollectionType() && ty.IsMapType() == (e.KeyExpr != nil) && !e.Group {
			t.compare(e.ValExpr, ty.ElementType(), at.cutHere())
		}
	case *expr.Conditional:
		t.compare(e.TrueResult, ty, at)
		t.compare(e.FalseResult, ty, at)
	case *expr.Call:
		for i, arg := range e.Args {
			if !e.ExpandFinal {
				t.compareArgument(functionOf(e), i, arg, ty, at)
			}
		}
	}
}

// compareArgument works out from the type of a call's result what type an argument must fit.
func (t typeCheck) compareArgument(function *funcs.Function, i int, arg expr.Expr, ty cty.Type, at partialPath) {
	switch flow := function.Flow; {
	case function.Has(funcs.ChoosesOne), flow == funcs.Merges, flow == funcs.Converts && i == 0, flow == funcs.PicksByKey && i == 2:
		t.compare(arg, ty, at)
	case flow == funcs.PicksByKey && i == 0:
		t.compare(arg, cty.Map(ty), at.cutHere())
	case function.Has(funcs.PicksElement) && i == 0:
		t.compare(arg, cty.List(ty), at.cutHere())
	case flow == funcs.Concatenates, flow == funcs.CombinesSets:
		t.compare(arg, ty, at.cutHere())
	case !ty.IsCollectionType():
	case flow == funcs.Flattens:
		t.compareFlattened(arg, ty.ElementType(), at.cutHere())
	case flow == funcs.ListsValues:
		t.compare(arg, cty.Map(ty.ElementType()), at.cutHere())
	case flow == funcs.Zips && i == 1,
		i == 0 && slices.Contains([]funcs.Flow{funcs.Selects, funcs.Slices, funcs.Reverses, funcs.MatchesKeys, funcs.SubtractsSets}, flow):
		t.compare(arg, cty.List(ty.ElementType()), at.cutHere())
	}
}

// compareFlattened looks for elements in lists that are nested to any depth.
func (t typeCheck) compareFlattened(e expr.Expr, element cty.Type, at partialPath) {
	switch e := expr.Unwrap(e); e.(type) {
	case *hclsyntax.TupleConsExpr, *expr.Conditional:
		for _, inner := range expr.Children(e) {
			t.compareFlattened(inner, element, at)
		}
	default:
		if isListFor(e) {
			t.compareFlattened(e.(*expr.For).ValExpr, element, at)
			return
		}
		t.compare(e, element, at)
		t.compare(e, cty.List(element), at)
	}
}

// attribute is an item of an object whose name is written out.
type attribute struct {
	name       string
	key, whole hcl.Range
}

func (t typeCheck) compareObject(e *hclsyntax.ObjectConsExpr, ty cty.Type, at partialPath) {
	var dropped []attribute
	for _, item := range e.Items {
		name, literal := literalText(item.KeyExpr)
		switch {
		case ty.IsMapType() && literal:
			t.compare(item.ValueExpr, ty.ElementType(), at.then(address.Name(name, ty)))
		case ty.IsMapType():
			t.compare(item.ValueExpr, ty.ElementType(), at.cutHere())
		case !ty.IsObjectType() || !literal:
		case ty.HasAttribute(name):
			t.compare(item.ValueExpr, ty.AttributeType(name), at.then(address.Name(name, ty)))
		case name != "//": // the customary comment in JSON
			dropped = append(dropped, attribute{name, item.KeyExpr.Range(), hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range())})
		}
	}
	if len(dropped) > 0 {
		t.reportDropped(e, dropped, ty, at)
	}
}

// widerBy is the number of dropped attributes from which an object is taken for a
// wider one that was pasted whole. That is one cause, and not one for each.
const widerBy = 3

func (t typeCheck) reportDropped(object *hclsyntax.ObjectConsExpr, dropped []attribute, ty cty.Type, at partialPath) {
	// What was meant is among the attributes that are not written.
	unwritten := maps.Clone(ty.AttributeTypes())
	for _, item := range object.Items {
		name, _ := literalText(item.KeyExpr)
		delete(unwritten, name)
	}
	var pasted []attribute
	for _, item := range dropped {
		meant := suggest.Typo(item.name, slices.Collect(maps.Keys(unwritten)))
		describe := func() model.Diagnostic { return t.describe([]attribute{item}, ty, at, meant) }
		switch {
		case meant == "" && len(dropped) >= widerBy:
			pasted = append(pasted, item)
		case meant == "" || at.cut || !t.wins:
			t.Report(item.whole, "", describe)
		default:
			path := at.path.Then(address.Name(meant, ty))
			t.Propose(candidate{at: item.whole, variable: t.variable, path: path, confirmBy: byItself, describe: describe})
		}
	}
	for range pasted {
		t.Report(pasted[0].whole, "", func() model.Diagnostic { return t.describe(pasted, ty, at, "") })
	}
}

// shownAttributes is how many of a type's attributes are named.
const shownAttributes = 8

func (t typeCheck) describe(items []attribute, ty cty.Type, at partialPath, meant string) model.Diagnostic {
	var names []string
	var related []model.Related
	holder := t.variable.Address() + at.path.String()
	for _, item := range items[:min(len(items), shownKeys)] {
		name := model.Quote(item.name)
		if t.Show.MasksText(item.key) {
			name, holder = redact.Mask, t.variable.Address()
		}
		names, related = append(names, name), append(related, t.related(item.key, "%s is written in %s", name, holder))
	}
	attrs, is := slices.Sorted(maps.Keys(ty.AttributeTypes())), plural(len(items), "is", "are")
	d := model.Diagnostic{
		Summary: fmt.Sprintf("%s %s not in the type of %s, and %[2]s dropped", listed(names, len(items)), is, t.variable.Key),
		Detail: fmt.Sprintf("Terraform discards an attribute that an object type does not list, and says nothing. The type has %s.",
			cmp.Or(listed(attrs[:min(len(attrs), shownAttributes)], len(attrs)), "no attributes")),
		Mend:     plural(len(items), "Add the attribute to the type, or remove it.", "Add the attributes to the type, or remove them."),
		Related:  append(related, t.related(t.variable.Constraint.Expr.Range(), "the type of %s", t.variable.Key)),
		Affected: []string{t.variable.Address()},
	}
	if t.wins {
		d.Affected[0] = holder
	}
	if meant != "" {
		d.Mend = fmt.Sprintf("Did you mean %s?", meant)
	}
	return d
}
