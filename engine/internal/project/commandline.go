package project

import (
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/model"
)

// CommandLine gives the plan command, for a POSIX shell, that applies the same
// layers. It cannot leave out a file that Terraform reads by itself, and says so.
func (p *Loaded) CommandLine() string {
	words, remark := []string{"terraform", "plan"}, ""
	if p.Inputs.Config.Tofu {
		words[0] = "tofu"
	}
	if p.Unit != nil {
		words[0] = "terragrunt"
	}
	if p.Inputs.Workspace != "default" && p.Inputs.Workspace != model.UnknownWorkspace {
		words = slices.Insert(words, 0, "TF_WORKSPACE="+model.ShellWord(p.Inputs.Workspace))
	}
	automatic := 0
	for _, entry := range p.Inputs.Stack[1:] {
		switch {
		case entry.Off && entry.Automatic != 0:
			remark += " " + model.Printable(entry.Name)
		case entry.Off:
		case entry.Automatic > automatic && words[len(words)-1] == "plan":
			automatic = entry.Automatic
		case entry.Kind == model.LayerFile:
			words = append(words, model.ShellWord("-var-file="+entry.Name))
		default:
			for _, setting := range entry.Settings {
				if !setting.Value.IsKnown() && (entry.Kind == model.LayerCI || entry.Kind == model.LayerUncertain) {
					continue
				}
				value := p.Policy().Value(p.MarkedSetting(entry.Layer, setting))
				text := value.String()
				if decl := p.Root.Decl("var." + setting.Name); decl == nil || decl.Constraint.TakesText() {
					text = value.Content()
				}
				words = append(words, "-var", model.ShellWord(setting.Name+"="+text))
			}
		}
	}
	if remark != "" {
		remark = " # first move away:" + remark
	}
	return strings.Join(words, " ") + remark
}
