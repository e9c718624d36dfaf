package project

import (
	"path"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/load/environments"
	"github.com/tfpeel/tfpeel/engine/internal/query/findings"
	"github.com/tfpeel/tfpeel/model"
)

// ReadDeclarations reads a tfpeel.hcl, and names it in its messages as from dir.
func (c *Cache) ReadDeclarations(file, dir string) *environments.File {
	name := files.Relative(dir, file)
	src, err := c.Store.Reader(dir, "").ReadFile(name)
	if err != nil {
		return &environments.File{Path: file, Diags: hcl.Diagnostics{syntax.Errorf(syntax.StartOf(name), "Cannot read the file", "%v.", err)}}
	}
	return environments.Parse(src, file, name, findings.Codes())
}

// DeclarationsAbove gives the nearest tfpeel.hcl at or above a folder in its repository, or nothing.
func (c *Cache) DeclarationsAbove(dir string) string {
	for ; ; dir = path.Dir(dir) {
		if c.Holds(dir, environments.FileName) {
			return path.Join(dir, environments.FileName)
		}
		if dir == "." || c.Holds(dir, ".git") {
			return ""
		}
	}
}

// settingsFor gives the tfpeel.hcl whose module folders and ignored codes hold for a root, or an empty one.
// Its mistakes are reported when environments are listed or chosen.
func (c *Cache) settingsFor(root string) *environments.File {
	name := c.DeclarationsAbove(root)
	if name == "" {
		return &environments.File{}
	}
	src, _ := c.Store.Reader(".", "").ReadFile("/" + name) // one that cannot be read sets nothing
	return c.sharedDeclarations(name, src)
}

// sharedDeclarations parses a tfpeel.hcl once for all roots.
func (c *Cache) sharedDeclarations(name string, src []byte) *environments.File {
	parse := func() (*environments.File, error) { return environments.Parse(src, name, name, findings.Codes()), nil }
	file, _ := c.declarations.Get(name, []files.Source{{Content: src}}, parse)
	return file
}

// declaredLayer reads the vars of an environment from its file as that is now.
func (c *Cache) declaredLayer(e model.Environment) *declaredVars {
	if len(e.Vars) == 0 {
		return nil
	}
	read := func(src []byte, name string) ([]*hclsyntax.Attribute, hcl.Diagnostics) {
		return c.sharedDeclarations(e.File, src).Vars(e, name)
	}
	return &declaredVars{file: "/" + e.File, after: len(e.VarFiles), attributes: read}
}
