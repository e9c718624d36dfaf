package discover

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Declares reports whether a folder's module has a variable.
func (t *Tree) Declares(dir, variable string) bool {
	return t.modules[dir] != nil && t.modules[dir].variables[variable]
}

// VarFilesEndingIn lists the var-files whose paths end in a relative one.
func (t *Tree) VarFilesEndingIn(name string) (paths []string) {
	for _, file := range t.varFiles {
		if strings.HasSuffix(file.path, "/"+name) {
			paths = append(paths, file.path)
		}
	}
	return paths
}

// mayDeclareWorkspaces rules out the files that have no tfe resource and no call of a module that makes a workspace.
func mayDeclareWorkspaces(text []byte) bool {
	return mentions(text, `"tfe_workspace"`, `"tfe_variable"`) || mentions(text, "workspace_name") && mentions(text, "working_directory")
}

// MayDeclareWorkspaces is false for a root that, with its local modules, surely declares no workspace of HCP Terraform.
func (t *Tree) MayDeclareWorkspaces(dir string) bool {
	queue := []string{dir}
	for next := 0; next < len(queue); next++ {
		m := t.modules[queue[next]]
		if m == nil {
			continue
		} else if m.mayDeclareWorkspaces {
			return true
		}
		for _, called := range m.calls {
			if !slices.Contains(queue, called) {
				queue = append(queue, called)
			}
		}
	}
	return false
}

// PicksWorkspace reports whether a root's cloud block or remote backend picks a workspace, by its name, a prefix or its tags.
func (t *Tree) PicksWorkspace(dir, name string, tags []string) bool {
	if t.modules[dir] == nil || t.modules[dir].backend == nil {
		return false
	}
	return slices.ContainsFunc(t.modules[dir].backend.Body.Blocks, func(block *hclsyntax.Block) bool {
		wanted := textsOf(block.Body.Attributes["tags"])
		hasTags := len(wanted) > 0 && !slices.ContainsFunc(wanted, func(tag string) bool { return !slices.Contains(tags, tag) })
		hasPrefix := slices.ContainsFunc(textsOf(block.Body.Attributes["prefix"]), func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		return hasTags || hasPrefix || slices.Contains(textsOf(block.Body.Attributes["name"]), name)
	})
}

// textsOf gives the strings that are written in an argument, which may be nil.
func textsOf(attribute *hclsyntax.Attribute) (texts []string) {
	if attribute != nil {
		value, _ := attribute.Expr.Value(nil) // one that needs variables is unknown
		for _, part := range cty.DeepValues(value) {
			if part.Type() == cty.String && part.IsKnown() && !part.IsNull() {
				texts = append(texts, part.AsString())
			}
		}
	}
	return texts
}
