package ci

import (
	"path"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
)

var (
	// leadsOn are the signs, in lower case, of Terraform or of a script that may run it.
	leadsOn = []string{"terraform", "terragrunt", "tofu", "tfvars", "tf_var", "-var", ".sh", "./", "make", "bin/", "scripts/", "filepath", "scriptpath"}
	// mayPlan matches a computed program that plans, and a file that is sourced and is no list of settings.
	mayPlan  = lazy.Pattern(`\$\S+ +(plan|apply)\b|\bsource +\S`)
	settings = lazy.Pattern(`(\.properties|\.env|activate)\s*$`)
)

// mayRunTerraform rules out, by their text, a pipeline and its templates that deploy something else. Those are often the longest to follow.
func mayRunTerraform(r *reading, name string, seen map[string]bool) bool {
	if seen[name] {
		return false
	}
	if seen[name] = true; r.yaml(name) == nil {
		return true
	}
	for line := range strings.Lines(r.open(name).content) {
		lower := strings.ToLower(line)
		has := func(word string) bool { return strings.Contains(lower, word) }
		key, value, _ := strings.Cut(strings.TrimLeft(line, " -"), ":")
		switch value = strings.Trim(value, " \t\r\n'\""); {
		case strings.HasPrefix(key, "#"):
		case key == "template":
			if strings.ContainsAny(value, "@$") || mayRunTerraform(r, templatePath(path.Dir(name), value), seen) {
				return true
			}
		case slices.ContainsFunc(leadsOn, has), has("template:"), key == "task" && runsTerraform(value),
			(has(" plan") || has(" apply") || has("source ")) && mayPlan().MatchString(lower) && !settings().MatchString(lower):
			return true
		}
	}
	return false
}
