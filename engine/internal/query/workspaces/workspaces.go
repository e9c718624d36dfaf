// Package workspaces finds the workspace names that a configuration expects.
package workspaces

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
)

// List lists the local workspaces, the keys of the maps that the root module indexes by the workspace, and the strings
// that it compares it with. Tests of its suffix are often copied whole between roots, so they count only if there is nothing else.
func List(q *query.Query) []string {
	var names, bySuffix []string
	entries, _ := q.Run.Files.ReadDir("terraform.tfstate.d") // most configurations have none
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	q.EachCell(func(cell *eval.Cell) {
		for _, root := range cell.Expressions() {
			if cell.Module.Instance == nil {
				expr.Walk(root, func(e expr.Expr) bool {
					n := q.Trace.In(cell.Module, e)
					names, bySuffix = append(names, namesIn(q, n)...), append(bySuffix, nameBySuffix(q, n)...)
					return true
				})
			}
		}
	})
	if len(names) == 0 {
		names = bySuffix
	}
	names = append(names, "default", q.Result.Workspace)
	slices.Sort(names)
	return slices.Compact(names)
}

func isPlainText(v cty.Value) bool {
	return v.Type() == cty.String && !v.IsMarked() && ctyval.HasValue(v)
}

// nameBySuffix reads substr(terraform.workspace, length("shop"), -1) == "-prod" as shop-prod.
func nameBySuffix(q *query.Query, n trace.Node) []string {
	test, ok := n.Expr.(*expr.Binary)
	if !ok || test.Op != hclsyntax.OpEqual {
		return nil
	}
	cut, ok := expr.Unwrap(test.LHS).(*expr.Call)
	if !ok || cut.Function != "substr" || len(cut.Args) != 3 || len(expr.LoopRefs(test)) > 0 {
		return nil
	}
	length, ok := expr.Unwrap(cut.Args[1]).(*expr.Call)
	if !ok || length.Function != "length" || len(length.Args) != 1 {
		return nil
	}
	start, end := q.Trace.Value(n.With(length.Args[0])), q.Trace.Value(n.With(test.RHS))
	if prefix, is := workspacePrefix(q, n.With(cut.Args[0])); is && isPlainText(start) && isPlainText(end) {
		return []string{prefix + start.AsString() + end.AsString()}
	}
	return nil
}

func namesIn(q *query.Query, n trace.Node) (names []string) {
	var choices, key expr.Expr
	switch e := n.Expr.(type) {
	case *expr.Index:
		choices, key = e.Collection, e.Key
	case *expr.Binary:
		if e.Op == hclsyntax.OpEqual || e.Op == hclsyntax.OpNotEqual {
			choices, key = e.RHS, e.LHS
		}
	case *expr.Call:
		if flow := e.Traits.Flow; len(e.Args) >= 2 && (flow == funcs.PicksByKey || flow == funcs.Searches) {
			choices, key = e.Args[0], e.Args[1]
		}
	}
	if key == nil || len(expr.LoopRefs(n.Expr)) > 0 {
		return nil
	}
	prefix, ok := workspacePrefix(q, n.With(key))
	if !ok {
		return nil
	}
	add := func(v cty.Value) {
		if isPlainText(v) && v.AsString() != "default" { // behind a prefix too, that key stands for all the others
			names = append(names, prefix+v.AsString())
		}
	}
	value := q.Trace.Value(n.With(choices))
	add(value)
	if !value.IsMarked() && !address.IsLeaf(value) {
		for step, element := range address.Elements(value) {
			if step.Named() {
				element = cty.StringVal(step.Name)
			}
			add(element)
		}
	}
	return names
}

// workspacePrefix reports whether an expression is the workspace's name, and
// gives what trimprefix took off its front, if anything.
func workspacePrefix(q *query.Query, n trace.Node) (prefix string, is bool) {
	if _, ok := expr.Unwrap(n.Expr).(*expr.Ref); !ok || q.Trace.Value(n).Type() != cty.String {
		return "", false
	}
	q.Trace.Node(n, nil, trace.Query{Observe: func(v trace.Visit) bool {
		switch e := v.Node.Expr.(type) {
		case *expr.Ref:
			is = is || v.Copied && e.Kind == expr.RefBuiltin && strings.HasSuffix(e.Name, ".workspace")
		case *expr.Call:
			if v.Copied && e.Function == "trimprefix" && len(e.Args) == 2 && !q.Trace.Value(v.Node).IsMarked() && v.Value.IsKnown() {
				prefix, is = workspacePrefix(q, v.Node.With(e.Args[0]))
				prefix += q.Show.Value(q.Trace.Value(v.Node.With(e.Args[1]))).Content()
			}
		}
		return v.Copied
	}})
	return prefix, is
}
