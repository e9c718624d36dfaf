package eval

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/base/suggest"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/model"
)

// checkCall compares a call's arguments with the types of its module's variables. The
// evaluation has done that already if the call has an instance.
func (v *validation) checkCall(tree *config.Tree, add func(*hcl.Diagnostic)) {
	for _, argument := range tree.Call.Body.Arguments {
		value, known := v.inputs[argument]
		variable := tree.Decl("var." + argument.Name)
		if !known || variable == nil || value.Type().HasDynamicTypes() {
			continue
		}
		if _, err := variable.Constraint.Apply(value); err != nil {
			add(syntax.Errorf(argument.Expr.Range(), "Invalid value for input variable",
				"The value does not suit the type of %s, declared at %s: %s.\n%s", variable.Key, syntax.PlaceOf(variable.Range),
				config.DescribeMismatch(err, variable.Sensitive || variable.Ephemeral), checkedByType))
		}
	}
}

// checkOutputsRead reports a reference to an output that a call's module lacks or deprecates.
func checkOutputsRead(tree *config.Tree, add func(*hcl.Diagnostic)) {
	for _, ref := range tree.Call.SureReads {
		name, steps := config.OutputName(tree.Call, ref.Rest)
		if output := tree.Decl("output." + name); output != nil && output.Deprecated != "" {
			add(syntax.Notef(ref.SrcRange, "Deprecated value used", "%s", model.Printable(output.Deprecated)))
		} else if output == nil && name != "" && !tree.HasSyntaxError {
			add(syntax.Errorf(ref.Rest[steps-1].SourceRange(), "Unsupported attribute", "%s has no output named %q.%s",
				tree.Call.Key, name, suggest.Question(name, tree.Names(model.BlockOutput))))
		}
	}
}

// noteDeprecated passes on the author's message for each deprecated variable that is given a value.
func (m *Module) noteDeprecated(add func(*hcl.Diagnostic)) {
	for i := range m.Cells {
		if c := &m.Cells[i]; c.Deprecated != "" && c.Kind == model.BlockVariable && (c.Origin == FromLayer || c.Origin == FromCaller) && !c.Given.IsNull() {
			add(syntax.Notef(c.SetAt(), "Deprecated variable got a value", "%s", model.Printable(c.Deprecated)))
		}
	}
}
