package export

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/schema"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/source"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
	"github.com/tfpeel/tfpeel/model"
)

// configuration describes a module as it is written, with the modules that it calls.
func (e exporter) configuration(tree *config.Tree) object {
	described, resources := object{}, []object{}
	add := func(section, name string, block object) {
		if described[section] == nil {
			described[section] = object{}
		}
		described[section].(object)[name] = block
	}
	// Terraform lists the managed resources before the data sources.
	order := func(a, b *config.Decl) int { return cmp.Or(cmp.Compare(b.Kind, a.Kind), cmp.Compare(a.Key, b.Key)) }
	for _, decl := range slices.SortedFunc(slices.Values(tree.Decls), order) {
		if decl.Kind == model.BlockLocal || decl.HasSyntaxError {
			continue
		}
		switch block := e.declaration(decl); decl.Kind {
		case model.BlockVariable:
			if decl.Expr != nil {
				block["default"] = e.Show.ValueAt(decl.Default, decl.Expr.Range())
			}
			add("variables", decl.Name, block)
		case model.BlockOutput:
			block["expression"] = e.expression(decl.Name, decl.Expr)
			add("outputs", decl.Name, block)
		case model.BlockModule:
			block["source"], block["module"] = source.Mask(decl.Source), object{}
			if child := tree.Children[decl]; child != nil {
				block["source"], block["module"] = source.Mask(child.Source), e.configuration(child)
			}
			put(block, "version_constraint", expr.LiteralText(decl.VersionExpr), "")
			add("module_calls", decl.Name, block)
		case model.BlockProvider:
			put(e.providers[e.providerKey(tree, decl.ProviderRef)], "expressions", block["expressions"], nil)
		default:
			block["address"], block["mode"], block["type"], block["name"] = decl.Key, decl.Kind, decl.Type, decl.Name
			block["provider_config_key"] = e.providerKey(tree, decl.ProviderRef)
			resources = append(resources, block)
		}
	}
	if len(resources) > 0 {
		described["resources"] = resources
	}
	return described
}

// declaration describes what several kinds of block may have.
func (e exporter) declaration(decl *config.Decl) object {
	block := object{}
	put(block, "sensitive", decl.Sensitive, false)
	if expressions := e.expressions(decl.Body); len(expressions) > 0 {
		block["expressions"] = expressions
	}
	if repeat := e.expression("", decl.Repeat); len(repeat) > 0 {
		block[string(decl.Repetition)+"_expression"] = repeat
	}
	for _, ref := range decl.DependsOn {
		listed, _ := block["depends_on"].([]string)
		block["depends_on"] = append(listed, ref.Name+address.FromTraversal(ref.Rest).String())
	}
	for _, name := range decl.Provisioners {
		listed, _ := block["provisioners"].([]object)
		block["provisioners"] = append(listed, object{"type": name})
	}
	return block
}

// providerKey names the configuration that a module's reference leads to, as in aws.east or module.a:aws, and lists it.
func (e exporter) providerKey(tree *config.Tree, ref config.ProviderRef) string {
	fullName, path := tree.ProviderAddress(ref.Name, e.Result.Config.Tofu), ""
	if owner, decl := tree.ProviderBlock(ref); decl != nil {
		tree, ref, path = owner, decl.ProviderRef, owner.Path
	}
	key := strings.TrimPrefix(path+":"+ref.String(), ":")
	if e.providers[key] == nil {
		e.providers[key] = object{"name": ref.Name, "full_name": fullName}
		put(e.providers[key], "alias", ref.Alias, "")
		put(e.providers[key], "module_address", path, "")
		put(e.providers[key], "version_constraint", tree.ProviderVersion(ref.Name), "")
	}
	return key
}

// expressions describes a body, which may be nil. Like Terraform, it leaves out dynamic blocks.
func (e exporter) expressions(body *expr.Body) object {
	described := object{}
	if body == nil {
		return described
	}
	for _, argument := range body.Arguments {
		described[argument.Name] = e.expression(argument.Name, argument.Expr)
	}
	for _, group := range body.Groups {
		list, labelled := []object{}, object{}
		for _, block := range group.Blocks {
			if block.Loop == nil {
				list = append(list, e.expressions(block.Body))
				labelled[expr.LiteralText(block.Label)] = list[len(list)-1]
			}
		}
		switch {
		case len(list) == 0:
		case group.IsSingle():
			described[group.Name] = list[0]
		case group.Nesting == schema.Map:
			described[group.Name] = labelled
		default:
			described[group.Name] = list
		}
	}
	return described
}

// expression gives what an expression, which may be nil, refers to, or its value if it has no reference and no call.
func (e exporter) expression(name string, x expr.Expr) object {
	var references []string
	isConstant := x != nil
	expr.Walk(x, func(node expr.Expr) bool {
		switch node := node.(type) {
		case *expr.Call:
			isConstant = false
		case *expr.Ref:
			if node.Loop == nil || node.Loop.Kind == expr.LoopForEach || node.Loop.Kind == expr.LoopCount {
				references, isConstant = append(references, spellings(node)...), false
			}
		}
		return true
	})
	if len(references) > 0 {
		return object{"references": references}
	}
	value := cty.DynamicVal
	if isConstant {
		value, _ = x.Value(e.Run.Scope(e.Result.Root)) // an error leaves an unknown
	}
	if !value.IsWhollyKnown() {
		return object{}
	}
	value, _ = secret.Mark(name, value)
	return object{"constant_value": e.Show.ValueAt(value, x.Range())}
}

// spellings gives a reference and then each shorter start of it: a.b[0].id, a.b[0], a.b.
// One to an output of module.m["k"] ends at that instance.
func spellings(ref *expr.Ref) (all []string) {
	steps, shortest := address.FromTraversal(ref.Rest), 0
	if strings.HasPrefix(ref.Name, "module.") && len(steps) > 1 && steps[0].Kind != address.Attr {
		shortest = 1
	}
	for n := len(steps); n >= shortest; n-- {
		all = append(all, ref.Name+steps[:n].String())
	}
	return all
}
