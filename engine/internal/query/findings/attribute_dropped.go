package findings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/suggest"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/secrets"
	"github.com/tfpeel/tfpeel/model"
)

var attributeDropped = rule{
	code: "attribute-dropped", severity: model.Warning,
	description: "An attribute is not in the variable's type, and is dropped.",
	help:        "Conversion discards what an object type does not list. Correct the name, or add it to the type.",
	run:         (*check).findDropped,
}

// fitting compares what is written for one variable with its type. It reads only
// syntax: to pass on an object that has more than a module needs is no mistake.
type fitting struct {
	*check
	variable *eval.Cell
	// wins is set if the text is what the variable's value is made of.
	wins bool
}

// spot is a place in a variable's value. It is vague past a step that is computed.
type spot struct {
	path  address.Path
	vague bool
}

func (s spot) then(step address.Step) spot {
	if s.vague {
		return s
	}
	return spot{path: s.path.Then(step)}
}

func (s spot) somewhere() spot { return spot{s.path, true} }

func (c *check) findDropped() {
	done := map[*config.Tree]bool{}
	for _, module := range c.Result.Modules {
		if done[module.Tree] {
			continue
		}
		done[module.Tree] = true
		for i := range module.Cells {
			if cell := &module.Cells[i]; cell.Kind == model.BlockVariable && !cell.HasSyntaxError && holdsObject(cell.Constraint.Type) {
				c.fitVariable(cell)
			}
		}
	}
}

func holdsObject(ty cty.Type) bool {
	return ty.IsObjectType() || ty.IsTupleType() || ty.IsCollectionType() && holdsObject(ty.ElementType())
}

func (c *check) fitVariable(cell *eval.Cell) {
	written := []expr.Expr{cell.Expr}
	if call := cell.Module.Call; call == nil {
		for _, placed := range cell.History() {
			written = append(written, placed.Expr)
		}
	} else if argument := call.Body.Argument(cell.Name); argument != nil {
		written = append(written, argument.Expr)
	}
	for i, e := range written {
		fitting{c, cell, i == len(written)-1}.fit(e, cell.Constraint.Type, spot{})
	}
	fitting{c, cell, false}.fitDefaults(cell.Constraint.Tree, cell.Constraint.Type)
}

// fitDefaults reads the second argument of each optional().
func (f fitting) fitDefaults(tree *config.TypeTree, ty cty.Type) {
	if tree == nil {
		return
	}
	f.fit(tree.Default, ty, spot{vague: true})
	switch {
	case ty.IsCollectionType():
		if element := tree.Part(address.At(0)); element != nil {
			f.fitDefaults(element, ty.ElementType())
		}
	case ty.IsObjectType():
		for _, name := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
			f.fitDefaults(tree.Part(address.Name(name, ty)), ty.AttributeType(name))
		}
	}
}

func (f fitting) fit(e expr.Expr, ty cty.Type, at spot) {
	if !holdsObject(ty) {
		return
	}
	switch e := expr.Unwrap(e).(type) {
	case *hclsyntax.ObjectConsExpr:
		f.fitObject(e, ty, at)
	case *hclsyntax.TupleConsExpr:
		for i, item := range e.Exprs {
			switch {
			case ty.IsListType():
				f.fit(item, ty.ElementType(), at.then(address.At(i)))
			case ty.IsSetType():
				f.fit(item, ty.ElementType(), at.somewhere())
			case ty.IsTupleType() && i < ty.Length():
				f.fit(item, ty.TupleElementType(i), at.then(address.At(i)))
			}
		}
	case *expr.For:
		if ty.IsCollectionType() && !e.Group {
			f.fit(e.ValExpr, ty.ElementType(), at.somewhere())
		}
	case *expr.Conditional:
		f.fit(e.TrueResult, ty, at)
		f.fit(e.FalseResult, ty, at)
	case *expr.Call:
		if callTo(e, "merge", "concat", "coalesce", "try", "tolist", "toset", "tomap", "sensitive") != nil && !e.ExpandFinal {
			for _, arg := range e.Args {
				f.fit(arg, ty, spot{at.path, at.vague || e.Function == "concat"})
			}
		}
	}
}

func (f fitting) fitObject(e *hclsyntax.ObjectConsExpr, ty cty.Type, at spot) {
	var dropped []hclsyntax.ObjectConsItem
	for _, item := range e.Items {
		name, literal := literalKey(item)
		switch {
		case ty.IsMapType() && literal:
			f.fit(item.ValueExpr, ty.ElementType(), at.then(address.Name(name, ty)))
		case ty.IsMapType():
			f.fit(item.ValueExpr, ty.ElementType(), at.somewhere())
		case !ty.IsObjectType() || !literal:
		case ty.HasAttribute(name):
			f.fit(item.ValueExpr, ty.AttributeType(name), at.then(address.Name(name, ty)))
		case name != "//": // the customary comment in JSON
			dropped = append(dropped, item)
		}
	}
	if len(dropped) > 0 {
		f.drop(e, dropped, ty, at)
	}
}

func literalKey(item hclsyntax.ObjectConsItem) (string, bool) {
	key, ok := expr.Unwrap(item.KeyExpr).(*hclsyntax.LiteralValueExpr)
	if !ok || !isText(key.Val) {
		return "", false
	}
	return expr.Text(plain(key.Val)), true
}

// widerBy is the number of dropped attributes from which an object is taken for a
// wider one that was pasted whole. That is one cause, and not one for each.
const widerBy = 3

func (f fitting) drop(object *hclsyntax.ObjectConsExpr, dropped []hclsyntax.ObjectConsItem, ty cty.Type, at spot) {
	// What was meant is among the attributes that are not written.
	free := maps.Clone(ty.AttributeTypes())
	for _, item := range object.Items {
		delete(free, nameOfItem(item))
	}
	var strays []hclsyntax.ObjectConsItem
	for _, item := range dropped {
		meant := suggest.Typo(nameOfItem(item), slices.Collect(maps.Keys(free)))
		describe := func() model.Diagnostic { return f.describe([]hclsyntax.ObjectConsItem{item}, ty, at, meant) }
		switch {
		case meant == "" && len(dropped) >= widerBy:
			strays = append(strays, item)
		case meant == "" || at.vague || !f.wins:
			f.report(rangeOfItem(item), "", describe)
		default:
			f.suspect(suspect{at: rangeOfItem(item), anchor: anchor{cell: f.variable}, path: at.path.Then(address.Name(meant, ty)), proof: byItself, describe: describe})
		}
	}
	for range strays {
		f.report(rangeOfItem(strays[0]), "", func() model.Diagnostic { return f.describe(strays, ty, at, "") })
	}
}

func nameOfItem(item hclsyntax.ObjectConsItem) string {
	name, _ := literalKey(item) // a computed key has none
	return name
}

func rangeOfItem(item hclsyntax.ObjectConsItem) hcl.Range {
	return hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range())
}

// shownAttributes is how many of a type's attributes are named.
const shownAttributes = 8

func (f fitting) describe(items []hclsyntax.ObjectConsItem, ty cty.Type, at spot, meant string) model.Diagnostic {
	var names []string
	var related []model.Related
	holder := f.variable.Address() + at.path.String()
	for _, item := range items[:min(len(items), shownKeys)] {
		name := model.Quote(nameOfItem(item))
		if f.IsSecret(item.KeyExpr.Range()) {
			name, holder = secrets.Mask, f.variable.Address()
		}
		names, related = append(names, name), append(related, f.related(item.KeyExpr.Range(), "%s is written in %s", name, holder))
	}
	attrs, is := slices.Sorted(maps.Keys(ty.AttributeTypes())), plural(len(items), "is", "are")
	d := model.Diagnostic{
		Summary: fmt.Sprintf("%s %s not in the type of %s, and %[2]s dropped", listed(names, len(items)), is, f.variable.Key),
		Detail: fmt.Sprintf("Terraform discards an attribute that an object type does not list, and says nothing. The type has %s.",
			cmp.Or(listed(attrs[:min(len(attrs), shownAttributes)], len(attrs)), "no attributes")),
		Mend:     plural(len(items), "Add the attribute to the type, or remove it.", "Add the attributes to the type, or remove them."),
		Related:  append(related, f.related(f.variable.Constraint.Expr.Range(), "the type of %s", f.variable.Key)),
		Affected: []string{f.variable.Address()},
	}
	if f.wins {
		d.Affected[0] = holder
	}
	if meant != "" {
		d.Mend = fmt.Sprintf("Did you mean %s?", meant)
	}
	return d
}
