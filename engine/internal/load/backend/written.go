package backend

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/model"
)

// Read gives the backend of the module in a folder, which is local if it has none. scope is nil, or gives the
// variables and locals that OpenTofu lets a backend read.
func Read(folder files.Reader, scope func() *hcl.EvalContext) Config {
	c, isOverridden := Config{"local", map[string]string{}}, false
	entries, _ := folder.ReadDir(".") // loading the module says what cannot be read
	for _, entry := range entries {
		name := strings.TrimSuffix(entry.Name(), ".json")
		stem, extension := strings.TrimSuffix(name, path.Ext(name)), path.Ext(name)
		overrides := stem == "override" || strings.HasSuffix(stem, "_override")
		if extension != ".tf" && extension != ".tofu" || strings.HasPrefix(name, ".") || isOverridden && !overrides {
			continue
		}
		if block := backendBlock(folder, entry.Name()); block != nil {
			c, isOverridden = Config{cmp.Or(append(slices.Clip(block.Labels), block.Type)...), map[string]string{}}, overrides
			c.setBody("", block.Body, scope)
		}
	}
	return c
}

func backendBlock(folder files.Reader, name string) *hclsyntax.Block {
	src, _ := folder.ReadFile(name) // loading the module says what cannot be read
	if !bytes.Contains(src, []byte("backend")) && !bytes.Contains(src, []byte("cloud")) {
		return nil
	}
	blocks, _ := syntax.ParseOutline(src, name, func(blockType string, _ []byte) syntax.Need { return syntax.Need{Whole: blockType == "terraform"} })
	for _, block := range blocks {
		if block.Type != "terraform" || block.Body == nil {
			continue
		}
		for _, nested := range block.Body.Blocks {
			if (nested.Type == "backend" || nested.Type == "cloud") && nested.Body != nil {
				return nested
			}
		}
	}
	return nil
}

func (c Config) setBody(prefix string, body *hclsyntax.Body, scope func() *hcl.EvalContext) {
	for name, attribute := range body.Attributes {
		value, diags := attribute.Expr.Value(nil)
		if diags.HasErrors() && scope != nil {
			value, diags = attribute.Expr.Value(scope())
		}
		if diags.HasErrors() {
			value = cty.DynamicVal
		}
		c.Set(prefix+name, value)
	}
	for _, block := range body.Blocks {
		if block.Body != nil {
			c.setBody(prefix+block.Type+".", block.Body, scope)
		}
	}
}

// Complete adds what an environment passes to init: its pipeline's -backend-config, or else the one backend file that is named after it.
func (c Config) Complete(root files.Reader, e model.Environment) {
	if e.Deployment == nil || len(e.Deployment.Backend) == 0 {
		isPartial := !c.State("", "/").IsKnown() || c.Type == "gcs" && c.get("prefix") == ""
		if !isPartial {
			return
		}
		if found := filesFor(root, e); len(found) == 1 {
			c.setFile(root, found[0])
		} else if e.Deployment != nil && !e.Deployment.IsWhole {
			c.setHanded(e.Deployment.Env)
		}
		return
	}
	for _, passed := range e.Deployment.Backend {
		switch {
		case passed.Name != "":
			c.setPassed(passed.Name, passed)
		case passed.Unknown != "":
			c.setUnknown()
		default:
			c.setFile(root, "/"+passed.Text())
		}
	}
}

// setUnknown is for a file that cannot be read, which may replace any setting.
func (c Config) setUnknown() {
	clear(c.Settings)
	c.Settings[""] = Unknown
}

func (c Config) setFile(root files.Reader, name string) {
	src, err := root.ReadFile(name)
	if err != nil {
		c.setUnknown()
		return
	}
	attributes, diags := syntax.ParseValues(src, name)
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	for _, attribute := range attributes {
		body.Attributes[attribute.Name] = attribute
	}
	if diags.HasErrors() { // a var-file has no blocks, and this may have workspaces { name = "…" }
		body.Blocks = syntax.ParseConfig(src, name).Blocks
	}
	c.setBody("", body, nil)
}

// fillerWords say nothing of which environment a backend file is for.
var fillerWords = []string{
	"backend", "backends", "tfbackend", "config", "configs", "conf", "cfg", "hcl", "tfvars", "vars", "json", "env", "envs", "environment",
	"environments", "terraform", "state", "s3", "gcs", "azurerm",
}

// filesFor finds, up to two folders down, files such as prod.s3.tfbackend, backends/prod.hcl or env/prod/backend.tfvars.
func filesFor(root files.Reader, e model.Environment) (found []string) {
	words := func(text string) []string {
		all := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		return slices.DeleteFunc(all, func(word string) bool { return word == model.DefaultEnvironment || slices.Contains(fillerWords, word) })
	}
	var search func(dir string, depth int)
	search = func(dir string, depth int) {
		entries, _ := root.ReadDir(dir) // what cannot be listed has none
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			isSettings := slices.Contains([]string{".tfbackend", ".hcl", ".tfvars", ".conf", ".config", ".cfg"}, path.Ext(name))
			switch {
			case strings.HasPrefix(entry.Name(), "."):
			case entry.IsDir() && depth < 2:
				search(name, depth+1)
			case isSettings && strings.Contains(name, "backend") && slices.Equal(words(name), words(e.Name)):
				found = append(found, name)
			}
		}
	}
	search(".", 0)
	return found
}
