package project

import (
	"slices"
	"strings"

	"github.com/anmitsu/go-shlex"
)

// PresetFlags names the flags that TF_CLI_ARGS and TF_CLI_ARGS_plan add to a plan, without dashes or values.
// A switch that is set to false is left out.
func (o Options) PresetFlags() (names []string) {
	for _, entry := range o.Env {
		variable, text, _ := strings.Cut(entry, "=")
		if variable != "TF_CLI_ARGS" && variable != "TF_CLI_ARGS_plan" {
			continue
		}
		words, _ := shlex.Split(text, true) // Load reports what does not split
		for _, word := range words {
			if name, value, _ := strings.Cut(strings.TrimLeft(word, "-"), "="); strings.HasPrefix(word, "-") && value != "false" {
				names = append(names, name)
			}
		}
	}
	return names
}

// NamesInputs reports whether the options say which deployment is meant: by its values, its workspace, its state or its plan.
func (o Options) NamesInputs() bool {
	namesWorkspace := func(entry string) bool { return strings.HasPrefix(entry, "TF_WORKSPACE=") && entry != "TF_WORKSPACE=" }
	presets := o.PresetFlags()
	return len(o.Inputs) > 0 || o.Workspace+o.State+o.Plan != "" || slices.ContainsFunc(o.Env, namesWorkspace) ||
		slices.Contains(presets, "var") || slices.Contains(presets, "var-file")
}
