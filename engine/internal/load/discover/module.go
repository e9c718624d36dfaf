package discover

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
)

// module is a folder with configuration files, and what HCL's parser found in them.
// To learn another fact, ask for its block in need and take it in addBlock.
type module struct {
	dir   string
	files []string

	variables map[string]bool
	// secrets are the sensitive and ephemeral variables, and calls the folders of its local module calls.
	secrets, calls []string
	// backend is the backend or cloud block, if any.
	backend *hclsyntax.Block
	// configured is set by a backend, cloud or provider block.
	configured bool
	// builds is set by a block of one of the buildingTypes.
	builds                               bool
	readsWorkspace, mayDeclareWorkspaces bool
}

var buildingTypes = []string{"resource", "data", "ephemeral", "module", "locals", "output"}

func (m *module) declares() bool { return m.builds || len(m.variables) > 0 }

func (m *module) parse(fsys fs.FS) {
	m.variables = map[string]bool{}
	for _, name := range m.files {
		text := read(fsys, name)
		m.mayDeclareWorkspaces = m.mayDeclareWorkspaces || mayDeclareWorkspaces(text)
		blocks, ok := syntax.ParseOutline(text, name, m.need)
		for _, block := range blocks {
			m.addBlock(block)
		}
		if text == nil || !ok {
			// The folder stays listed unless its text rules that out, so that opening it shows the error.
			m.builds = true
			m.configured = m.configured || mentions(text, `"backend"`, `"cloud"`, `"provider"`)
		}
	}
}

func mentions(text []byte, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
}

// need rules out the blocks, and the parts of blocks, that cannot tell anything new.
func (m *module) need(blockType string, text []byte) syntax.Need {
	switch {
	case !m.readsWorkspace && mentions(text, ".workspace") && mentions(text, "terraform.workspace", "tofu.workspace"):
		return syntax.Need{Whole: true}
	case blockType == "variable":
		return syntax.Need{Header: true, Names: []string{"sensitive", "ephemeral"}}
	case blockType == "terraform":
		return syntax.Need{Header: true, Names: []string{"backend", "cloud"}}
	case blockType == "module" && mentions(text, "./"):
		return syntax.Need{Header: true, Names: []string{"source"}}
	case blockType == "provider":
		return syntax.Need{Header: !m.configured}
	}
	return syntax.Need{Header: !m.builds && slices.Contains(buildingTypes, blockType)}
}

func (m *module) addBlock(block *hclsyntax.Block) {
	m.builds = m.builds || slices.Contains(buildingTypes, block.Type)
	m.readsWorkspace = m.readsWorkspace || readsWorkspace(block.Body)
	switch {
	case block.Type == "provider":
		m.configured = true
	case block.Type == "terraform":
		for _, nested := range block.Body.Blocks {
			if nested.Type == "backend" || nested.Type == "cloud" {
				m.backend, m.configured = nested, true
			}
		}
	case block.Type == "variable" && len(block.Labels) > 0:
		m.variables[block.Labels[0]] = true
		if mayBeTrue(block, "sensitive") || mayBeTrue(block, "ephemeral") {
			m.secrets = append(m.secrets, block.Labels[0])
		}
	case block.Type == "module" && block.Body.Attributes["source"] != nil:
		source, _ := block.Body.Attributes["source"].Expr.Value(nil) // one that needs variables is unknown
		isText := source.Type() == cty.String && source.IsKnown() && !source.IsNull()
		if isText && (strings.HasPrefix(source.AsString(), "./") || strings.HasPrefix(source.AsString(), "../")) {
			m.calls = append(m.calls, path.Join(m.dir, source.AsString()))
		}
	}
}

// mayBeTrue reports whether an argument is set to anything but false, since no secret may be missed.
func mayBeTrue(block *hclsyntax.Block, name string) bool {
	attribute := block.Body.Attributes[name]
	if attribute == nil {
		return false
	}
	value, _ := attribute.Expr.Value(nil)
	return !value.RawEquals(cty.False)
}

func readsWorkspace(node hclsyntax.Node) (found bool) {
	_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics { // the visitor gives none
		switch e := node.(type) {
		case syntax.JSONString:
			template, _ := e.Template() // a broken one is reported when the module is loaded
			found = found || readsWorkspace(template)
		case *hclsyntax.ScopeTraversalExpr:
			if root := e.Traversal.RootName(); len(e.Traversal) > 1 && (root == "terraform" || root == "tofu") {
				attribute, _ := e.Traversal[1].(hcl.TraverseAttr)
				found = found || attribute.Name == "workspace"
			}
		}
		return nil
	})
	return found
}
