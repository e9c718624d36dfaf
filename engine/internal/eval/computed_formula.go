package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/model"
)

// Formula is an attribute that follows from the configuration. It is traced through its expression, like one that is written.
type Formula struct {
	Value cty.Value
	// Expr is nil for a value that origin accounts for. It may differ from Value in layout, as JSON does.
	Expr expr.Expr

	self   *expr.Loop
	origin SuppliedOrigin
	// ofKnownParts is set if Expr does not account for the unknowns in Value.
	ofKnownParts bool
}

// Scope gives a scope for Expr, in which self is what the instance's block writes.
func (f Formula) Scope(i *Instance, run *expr.Run) expr.Scope {
	if f.self == nil {
		return run.Scope(i.Cell.Module)
	}
	return f.self.Bind(run.Scope(i.Cell.Module), cty.StringVal(i.Address), i.Written)
}

// Derived is an expression for a value that a provider makes of some arguments.
type Derived struct {
	*hclsyntax.LiteralValueExpr
	// From lists the arguments in a part of the value. It gives none for a part that the provider adds.
	From func(address.Path) []Input
}

// Input is a part of what is written for an instance.
type Input struct {
	Instance *Instance
	Path     address.Path
	// InJSON goes on into the JSON text that is at Path.
	InJSON address.Path
	// Copied is set if the derived part is the input itself.
	Copied bool
}

// derive works out what the instance's provider would. It runs with the block's evaluation, since it may read other cells and files.
func (i *Instance) derive() {
	if i.Cell.Kind == model.BlockProvider {
		i.maskCredentials()
	}
	formulas := computedFor(i).formulas
	if formulas == nil {
		return
	}
	i.formulas = formulas(i)
	for name, formula := range i.formulas {
		// A provider's answer has no marks. With Terraform's, a secret in it would raise false errors, and with none it would show.
		if plain, marks := formula.Value.UnmarkDeep(); model.HasDeclaredMark(marks) {
			formula.Value = plain.Mark(model.Hidden)
		}
		if _, marks := formula.Value.UnmarkDeep(); i.Cell.ReadAtApply() {
			formula.Value = cty.UnknownVal(formula.Value.Type()).WithMarks(marks)
		}
		i.formulas[name] = formula
	}
}

// FormulaAt gives the formula that made a part of the instance's value, unless another supplier did.
func (i *Instance) FormulaAt(path address.Path, part cty.Value) (Formula, bool) {
	if path.Whole() {
		return Formula{}, false
	}
	formula := i.formulas[path[0].Text()]
	if formula.Expr == nil {
		return formula, false
	}
	own, found := address.Follow(formula.Value, path[1:])
	return formula, found && own.IsKnown() == part.IsKnown() && (part.IsKnown() || !formula.ofKnownParts)
}

// formulaOf evaluates an expression over self. After an error the attribute stays as unknown as that of any data source.
func (i *Instance) formulaOf(text string) (Formula, bool) {
	parsed, _ := hclsyntax.ParseExpression([]byte(text), "", hcl.Pos{}) // the text is tfpeel's own
	var compiler expr.Compiler
	formula := Formula{self: compiler.Enter(expr.NewSelf())}
	formula.Expr = expr.Unwrap(compiler.Compile(parsed))
	value, diags := formula.Expr.Value(formula.Scope(i, i.Cell.Module.Result.Run))
	formula.Value = value
	return formula, !diags.HasErrors()
}

func (i *Instance) derived(value cty.Value, from func(address.Path) []Input) *Derived {
	return &Derived{&hclsyntax.LiteralValueExpr{Val: value, SrcRange: i.Cell.Range}, from}
}

func attrPath(name string) address.Path { return address.Path{{Kind: address.Attr, Name: name}} }

// writtenText gives an argument that is a known string. One that is not written, or null, is empty.
func (i *Instance) writtenText(name string) (text string, known bool) {
	return textOf(attribute(i.Written, name))
}

func textOf(v cty.Value) (text string, known bool) {
	if !ctyval.IsPresent(v) {
		return "", true
	}
	switch v, _ = v.Unmark(); {
	case v.IsNull():
		return "", true
	case !v.IsKnown() || !v.Type().IsPrimitiveType():
		return "", false
	}
	return expr.Text(v), true
}
