package eval

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/load/backend"
	"github.com/tfpeel/tfpeel/engine/internal/load/config"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/model"
)

// Links is how an evaluation reaches other roots.
type Links struct {
	// Find gives the root that writes a state, and evaluates it only if its outputs are wanted. It may be nil.
	Find func(ctx context.Context, state backend.State, wantsOutputs bool) (*link.Root, error)
	// WantsAll also evaluates the roots whose outputs no expression reads.
	WantsAll bool
	// Dependencies are those of a Terragrunt unit, which are in its layers already.
	Dependencies []link.Read
	// IsApplied is set for a root that another reads.
	IsApplied bool
}

// outputAttributes has, for each type of data source that reads a state, the attributes that hold its outputs.
var outputAttributes = map[string][]string{"terraform_remote_state": {"outputs"}, "tfe_outputs": {"values", "nonsensitive_values"}}

// ReadsState reports whether a declaration is a data source that reads another root's outputs.
func ReadsState(decl *config.Decl) bool {
	return decl.Kind == model.BlockData && outputAttributes[decl.Type] != nil
}

// link finds the root whose state the instance reads.
func (i *Instance) link() {
	c, r := i.Cell, i.Cell.Module.Result
	if r.Links.Find == nil || !ReadsState(c.Decl) {
		return
	}
	_, hasStateFile := i.formulas["outputs"]
	isLacking := !hasStateFile && i.fate != kept && !c.ReadAtApply()
	isWanted := isLacking && (r.Links.WantsAll || r.isRead(c))
	r.Run.Within(func(ctx context.Context) (err error) {
		i.root, err = r.Links.Find(ctx, i.stateRead(), isWanted)
		return err
	})
	if isLacking && !isWanted && !i.root.IsZero() {
		r.Unread = append(r.Unread, c.Key)
	}
	r.Reads = append(r.Reads, link.Read{Address: i.Address, Root: i.root})
}

// isRead reports whether any expression of its module names a cell.
func (r *Result) isRead(c *Cell) bool {
	module := c.Module.Module
	if r.namesRead[module] == nil {
		r.namesRead[module] = map[string]bool{}
		for _, decl := range module.Decls {
			for _, root := range wholeExpressions(decl) {
				for _, ref := range expr.OuterRefs(root) {
					r.namesRead[module][ref.Name] = true
				}
			}
		}
	}
	return r.namesRead[module][c.Key]
}

func (i *Instance) stateRead() backend.State {
	arguments := backend.Config{Settings: map[string]string{}}
	if i.Cell.Type == "tfe_outputs" {
		if provider := i.provider(); provider != nil {
			arguments.Set("hostname", attribute(provider.Written, "hostname"))
			arguments.Set("organization", attribute(provider.Written, "organization"))
		}
		arguments.Set("", i.Written)
		return backend.Workspace(arguments.Settings["hostname"], arguments.Settings["organization"], cmp.Or(arguments.Settings["workspace"], backend.Unknown))
	}
	arguments.Set("backend", attribute(i.Written, "backend"))
	arguments.Set("workspace", attribute(i.Written, "workspace"))
	settings := backend.Config{Type: arguments.Settings["backend"], Settings: map[string]string{}}
	settings.Set("", attribute(i.Written, "config"))
	for _, name := range backend.StoreSettings {
		if settings.Settings[name] == backend.Unknown {
			settings.SetUnread(name, i.Cell.Module.whyUnread(i.configItem(name)))
		}
	}
	return settings.State(arguments.Settings["workspace"], i.Cell.Module.Result.Library.Files.Abs("."))
}

// configItem gives the expression of one item of a config that is written out, or nil.
func (i *Instance) configItem(name string) expr.Expr {
	object, _ := expr.Unwrap(i.Cell.Body.Argument("config").Expr).(*hclsyntax.ObjectConsExpr) // nil for any other expression
	for n := 0; object != nil && n < len(object.Items); n++ {
		if key, ok := expr.Unwrap(object.Items[n].KeyExpr).(*hclsyntax.LiteralValueExpr); ok && key.Val.RawEquals(cty.StringVal(name)) {
			return object.Items[n].ValueExpr
		}
	}
	return nil
}

// whyUnread gives a pipeline's reason for leaving a root variable unknown, if an expression is just that variable.
func (m *Module) whyUnread(e expr.Expr) string {
	ref, isRef := expr.Unwrap(e).(*expr.Ref)
	if !isRef || len(ref.Rest) > 0 || m.Instance != nil || m.Cell(ref.Name) == nil || m.Cell(ref.Name).Kind != model.BlockVariable {
		return ""
	}
	history := m.Cell(ref.Name).History()
	if len(history) == 0 {
		return ""
	}
	term, _ := history[len(history)-1].Expr.(*link.Term) // nil for what a file sets
	for term != nil && term.Note == "" {
		term, _ = term.From.(*link.Term)
	}
	if term == nil {
		return ""
	}
	return term.Note
}

// LinkedAt gives the root whose outputs a path leads into, and the path from there. It gives nil for any other part.
func (i *Instance) LinkedAt(path address.Path) (*link.Root, address.Path) {
	if i.root == nil || path.Whole() || !slices.Contains(outputAttributes[i.Cell.Type], path[0].Text()) {
		return nil, nil
	}
	return i.root, path[1:]
}

// linkSupplier gives the outputs of the root that writes the state which a data source reads. It only fills what is unknown.
type linkSupplier struct{}

func (linkSupplier) Supply(i *Instance, attrs cty.Value) cty.Value {
	if i.root == nil || i.root.Evaluation == nil {
		return attrs
	}
	byName := attrs.AsValueMap()
	for _, name := range outputAttributes[i.Cell.Type] {
		outputs := map[string]cty.Value{}
		if defaults := attribute(i.Written, "defaults"); ctyval.IsPresent(defaults) && !address.IsLeaf(defaults) {
			for step, value := range address.Elements(ctyval.Unmarked(defaults)) {
				outputs[step.Text()] = value.WithSameMarks(defaults)
			}
		}
		for output, held := range i.root.Outputs {
			if !held.IsSensitive || name != "nonsensitive_values" {
				outputs[output] = held.Value
			}
		}
		linked := cty.ObjectVal(outputs)
		if defaults := attribute(i.Written, "defaults"); i.root.MayHaveMore || ctyval.IsPresent(defaults) && !defaults.IsKnown() {
			linked = open.Object(outputs)
		}
		if byName[name] = fillUnknown(byName[name], linked); name == "values" {
			byName[name] = byName[name].Mark(funcs.Sensitive)
		}
	}
	return cty.ObjectVal(byName)
}

// fillUnknown gives a value with what it lacks taken from another. An assumption leaves an open object around itself.
func fillUnknown(value, from cty.Value) cty.Value {
	if !ctyval.IsPresent(value) || !value.IsKnown() {
		return from
	}
	plain, marks := value.Unmark()
	if !open.Is(plain) || address.IsLeaf(from) || !ctyval.IsMap(from.Type()) || from.IsMarked() {
		return value
	}
	parts := maps.Clone(from.AsValueMap())
	for name, part := range open.WithoutRest(plain).AsValueMap() {
		if under, both := parts[name]; both {
			part = fillUnknown(part, under)
		}
		parts[name] = part
	}
	return cty.ObjectVal(parts).WithMarks(marks)
}

func (linkSupplier) Origin(i *Instance, path address.Path) SuppliedOrigin {
	if defaults := i.Cell.Body.Argument("defaults"); defaults != nil && len(path.Parts()) > 1 {
		if _, isOutput := i.root.Outputs[path[1].Text()]; !isOutput {
			return SuppliedOrigin{Kind: model.FromDefault, Range: defaults.Expr.Range(), Note: i.root.Name + " has no such output"}
		}
	}
	return SuppliedOrigin{Kind: model.FromRoot, Range: i.Cell.Range}
}

// appliedOutput gives a terraform_data the output that its readers in other roots see.
func appliedOutput(i *Instance) map[string]Formula {
	input := attribute(i.Written, "input")
	if !i.Cell.Module.Result.Links.IsApplied || !ctyval.IsPresent(input) || len(i.Ignored()) > 0 {
		return nil
	}
	from := func(path address.Path) []Input {
		return []Input{{Instance: i, Path: path.Under(attrPath("input")...), Copied: true}}
	}
	return map[string]Formula{"output": {Value: input, Expr: i.derived(input, from)}}
}
