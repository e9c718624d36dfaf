package explain

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/address"
	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/expr"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
)

// Workspaces lists the local workspaces, the keys of the maps that the root
// module indexes by the workspace, and the strings that it compares it with.
func (x *Explainer) Workspaces() []string {
	names := []string{"default", x.Result.Workspace}
	entries, _ := x.Run.Files.ReadDir("terraform.tfstate.d") // most configurations have none
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	x.EachCell(func(cell *eval.Cell) {
		for _, root := range cell.Expressions() {
			if cell.Module.Instance == nil {
				expr.Walk(root, func(e expr.Expr) bool {
					names = append(names, x.workspacesIn(x.In(cell.Module, e))...)
					return true
				})
			}
		}
	})
	slices.Sort(names)
	return slices.Compact(names)
}

func (x *Explainer) workspacesIn(n trace.Node) (names []string) {
	var choices, key expr.Expr
	switch e := n.Expr.(type) {
	case *expr.Index:
		choices, key = e.Collection, e.Key
	case *expr.Binary:
		if e.Op == hclsyntax.OpEqual || e.Op == hclsyntax.OpNotEqual {
			choices, key = e.RHS, e.LHS
		}
	case *expr.Call:
		if len(e.Args) >= 2 && (e.Function == "lookup" || e.Function == "contains") {
			choices, key = e.Args[0], e.Args[1]
		}
	}
	if key == nil || !x.isWorkspace(n.With(key)) || len(expr.LoopRefs(choices)) > 0 {
		return nil
	}
	add := func(v cty.Value) {
		if v.Type() == cty.String && !v.IsMarked() && v.IsKnown() && !v.IsNull() {
			names = append(names, v.AsString())
		}
	}
	value := x.Value(n.With(choices))
	if add(value); !value.IsMarked() && !address.IsLeaf(value) {
		address.Children(value, func(step address.Step, element cty.Value) bool {
			if step.Named() {
				element = cty.StringVal(step.Name)
			}
			add(element)
			return true
		})
	}
	return names
}

// isWorkspace reports whether an expression is the workspace's name, unchanged.
func (x *Explainer) isWorkspace(n trace.Node) (is bool) {
	if _, ok := expr.Unwrap(n.Expr).(*expr.Ref); !ok || len(expr.LoopRefs(n.Expr)) > 0 || x.Value(n).Type() != cty.String {
		return false
	}
	x.Node(n, nil, trace.Query{Observe: func(v trace.Visit) bool {
		ref, ok := v.Node.Expr.(*expr.Ref)
		is = is || ok && v.Copied && strings.HasSuffix(ref.Name, ".workspace") && ref.Kind == expr.RefBuiltin
		return v.Copied
	}})
	return is
}
