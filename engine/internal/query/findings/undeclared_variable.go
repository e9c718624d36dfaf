package findings

import (
	"fmt"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/base/suggest"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/layers"
	"github.com/tfpeel/tfpeel/engine/internal/load/terragrunt"
	"github.com/tfpeel/tfpeel/model"
)

var undeclaredVariable = &Rule{
	Code: "undeclared-variable", Severity: model.Warning,
	Description: "A tfvars file sets a name that no variable has.",
	Help:        "The value is not used. Correct the name, or declare the variable in the root module.",
	Run:         findUndeclared,
}

func findUndeclared(p *Pass) {
	root := p.Result.Config.Root
	if root.HasSyntaxError { // the declaration may be in the part that does not parse
		return
	}
	for _, layer := range p.Result.Stack[:p.Result.Last+1] {
		if layer.Off {
			continue
		}
		for _, setting := range layer.Settings {
			// The files that a unit includes set other modules' names all the time.
			own := layer.Kind == model.LayerFile || terragrunt.IsUnitFile(layer.Name) && setting.Range.Filename == layer.Name
			if own && root.Decl("var."+setting.Name) == nil && !p.DeclaredElsewhere(layer.Layer, setting) {
				p.Report(setting.Range, "", func() model.Diagnostic { return describeUndeclared(p, setting) })
			}
		}
	}
}

func describeUndeclared(p *Pass, setting *layers.Setting) model.Diagnostic {
	root, name := p.Result.Config.Root, model.Printable(setting.Name)
	d := model.Diagnostic{
		Summary: fmt.Sprintf("No variable is named %s", name),
		Detail: fmt.Sprintf("%s sets %s, and the root module declares no such variable, so the value is not used.",
			model.Printable(setting.Range.Filename), name),
		Mend:    fmt.Sprintf("Declare variable %s, or remove the assignment.", model.Quote(setting.Name)),
		Related: []model.Related{p.related(setting.Range, "%s is set here", name)},
	}
	meant := root.Decl("var." + suggest.Typo(setting.Name, root.Names(model.BlockVariable)))
	for _, call := range root.Decls {
		child := root.Children[call]
		if child == nil || child.Decl("var."+setting.Name) == nil {
			continue
		}
		d.Detail += fmt.Sprintf(" %s has one, but a tfvars file cannot set a child module's variables.", call.Key)
		d.Mend = fmt.Sprintf("Declare variable %s in the root module, and pass it to %s.", model.Quote(setting.Name), call.Key)
		d.Related = append(d.Related, p.related(child.Decl("var."+setting.Name).Range, "%s declares it", call.Key))
		if argument := call.Body.Argument(setting.Name); argument != nil {
			if ref, ok := expr.Unwrap(argument.Expr).(*expr.Ref); ok && strings.HasPrefix(ref.Name, "var.") && len(ref.Rest) == 0 {
				meant = root.Decl(ref.Name)
			}
		}
		break
	}
	if meant != nil {
		d.Mend, d.Affected = fmt.Sprintf("Did you mean %s?", meant.Name), []string{meant.Key}
		d.Related = append(d.Related, p.related(meant.Range, "%s is declared here", meant.Key))
	}
	return d
}
