package terragrunt

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
)

// LacksModule reports whether Folder found the unit's module not to be at hand.
func (u *Unit) LacksModule() bool {
	_, standsIn := u.Files.Cached(inputsFile)
	return standsIn
}

// inertSections bear on a plan only through what reads them, or not at all.
var inertSections = []string{"locals", "feature", "dependencies", "errors", "prevent_destroy", "terragrunt_version_constraint"}

// Settings gives what the unit sets that its module's values do not show, by names such as remote_state.config.key.
// It is for after Folder. It reads the files again, so that the unit stays as it is and gains no errors.
func (u *Unit) Settings() (map[string]expr.Expr, error) {
	again, err := Open(u.Options)
	if err != nil {
		return nil, err
	}
	all, lacksModule := map[string]expr.Expr{}, u.LacksModule()
	_, isPartial := u.Files.Cached(unknownFile)
	return all, again.do(func() {
		for _, section := range slices.Sorted(maps.Keys(again.main.config.members)) {
			if slices.Contains(inertSections, section) || section == "inputs" && !lacksModule {
				continue
			}
			term := again.value(again.main.config.members[section])
			if term != nil && (term.IsOpen() || !isMap(term)) {
				all[section] = term
			}
			for _, part := range term.Elements() {
				name := section + "." + part.Key
				switch {
				case name == "terraform.source" && !lacksModule:
				case section == "generate" && !lacksModule && !isPartial && isCompared(part):
				case section == "dependency":
					if where := part.Get("config_path"); where != nil {
						all[name+".config_path"] = where
					}
				case name == "remote_state.config" && !part.IsOpen():
					for _, setting := range part.Elements() {
						all[name+"."+setting.Key] = setting.Term
					}
				default:
					all[name] = part.Term
				}
			}
		}
	})
}

// isCompared reports whether a generate block writes a known file of configuration or variables.
func isCompared(block link.Part) bool {
	return strings.Contains(path.Base(start(block.Get("path"))), ".tf") && block.Get("contents").Plain().IsKnown()
}
