package engine

import (
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/model"
)

// CommandLine gives the plan command, for a POSIX shell, that applies the same
// layers. It cannot leave out a file that Terraform reads by itself, and says so.
func (p *Project) CommandLine() string {
	words, remark := []string{"terraform", "plan"}, ""
	if p.inputs.Config.Tofu {
		words[0] = "tofu"
	}
	if p.Workspace() != "default" {
		words = slices.Insert(words, 0, "TF_WORKSPACE="+shellWord(p.Workspace()))
	}
	automatic := 0
	for _, slot := range p.inputs.Stack[1:] {
		switch {
		case slot.Off && slot.Automatic != 0:
			remark += " " + model.Printable(slot.Name)
		case slot.Off:
		case slot.Automatic > automatic && words[len(words)-1] == "plan":
			automatic = slot.Automatic
		case slot.Kind == model.LayerFile:
			words = append(words, shellWord("-var-file="+slot.Name))
		default:
			for _, setting := range slot.Settings {
				value := p.setTo(setting.Name, setting.Value)
				text := value.String()
				if decl := p.inputs.Config.Root.Decl("var." + setting.Name); decl == nil || decl.Constraint.TakesText() {
					text = value.Content()
				}
				words = append(words, "-var", shellWord(setting.Name+"="+text))
			}
		}
	}
	if remark != "" {
		remark = " # first move away:" + remark
	}
	return strings.Join(words, " ") + remark
}

func shellWord(word string) string {
	if strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_=./") == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
