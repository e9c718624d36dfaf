package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/base/suggest"
	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/redact"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

const shownKeys = 12

// fixFor says what to change, for the errors whose cause is plain.
func fixFor(q *query.Query, problem *eval.Problem) string {
	diag := problem.Diagnostic
	switch extra := diag.Extra.(type) {
	case expr.InsideTemplate:
		return fixTemplate(q, extra)
	case expr.Miss:
		return fixMissingKey(q, diag, extra.From)
	case afterApply:
		return "Key the instances by values that are in the configuration, and use the computed value only inside the block. " +
			"If it already exists, --state supplies it."
	case *expr.Argument:
		if n, _ := redact.Blamed(diag); extra.Schema.Type.IsPrimitiveType() && ctyval.IsList(q.Trace.Value(n).Type()) {
			return fmt.Sprintf("%s takes one value, and is given a list. "+
				"For one instance for each element, flatten the nested lists into one map, "+
				"as in merge([for k, v in … : { for i, x in v.list : \"${k}-${i}\" => … }]...), and use that map as the for_each.",
				extra.Name)
		}
	}
	n, blamed := redact.Blamed(diag)
	switch kind := expr.KindOf(diag); {
	case kind == expr.UnsetVariable && q.Result.Generated != nil: // only a unit has this map
		return "Add it to the unit's inputs, or set TF_VAR_" + problem.Cell.Name + " as your pipeline may."
	case kind == expr.UnsetVariable:
		return "Set it in a tfvars file, or with -var " + problem.Cell.Name + "=VALUE."
	case kind == expr.BadForEach && blamed && ctyval.IsList(q.Trace.Value(n).Type()):
		return "Wrap a list of strings in toset(…). Key a list of objects, as in { for x in list : x.name => x }."
	case kind == expr.DuplicateKey:
		return bothItems(q, diag) + "Make the key unique, or write ... after the value to group the items that share one."
	case kind == expr.BadInterpolation:
		return fixInterpolation(q, diag)
	case problem.Cell == nil && diag.Subject != nil && isMisplacedFor(q, *diag.Subject):
		return "A for expression makes values, not blocks. " +
			"To repeat a nested block, write dynamic \"NAME\" { for_each = …  content { … } }."
	}
	return ""
}

var forAtStart = lazy.Pattern(`^[\[{]?\s*for\s+\w+(\s*,\s*\w+)?\s+in\b`)

func isMisplacedFor(q *query.Query, at hcl.Range) bool {
	at.End.Byte = at.Start.Byte + redact.SnippetLength
	return forAtStart().MatchString(q.Show.Text(at))
}

func fixTemplate(q *query.Query, inside expr.InsideTemplate) string {
	if inside.Missing == "" {
		if miss, ok := inside.Cause.Extra.(expr.Miss); ok {
			return fixMissingKey(q, inside.Cause, miss.From)
		}
		return fixInterpolation(q, inside.Cause)
	}
	if nearest := suggest.Nearest(inside.Missing, inside.Passed, 1); len(nearest) > 0 {
		return fmt.Sprintf("The template reads %s, which is not passed. "+
			"The nearest name that is passed is %s: use one name in both places.", inside.Missing, nearest[0])
	}
	return fmt.Sprintf("Pass %s in the second argument, or write $${ in the template if ${ is meant as text.", inside.Missing)
}

func fixInterpolation(q *query.Query, diag *hcl.Diagnostic) string {
	n, ok := redact.Blamed(diag)
	if !ok || !ctyval.IsList(q.Trace.Value(n).Type()) {
		return ""
	}
	list := q.Show.Snippet(n.Expr.Range())
	for _, variable := range slices.Backward(expr.Variables(n.Scope)) {
		if variable.Value.Type() == cty.Number {
			return fmt.Sprintf("%s is a whole list. Take this iteration's element by its index: %[1]s[%s].", list, variable.Name)
		}
	}
	if len(expr.Variables(n.Scope)) > 0 {
		return fmt.Sprintf("%s is a whole list. Give the loop an index, as in for i, item in …, and write %[1]s[i].", list)
	}
	return fmt.Sprintf("%s is a whole list. Pick one element by its index, or write join(\", \", %[1]s).", list)
}

// fixMissingKey lists what is there, where a key or an attribute is not.
func fixMissingKey(q *query.Query, diag *hcl.Diagnostic, from cty.Value) string {
	if q.Show.Masks(from) || q.Show.MasksScope(diag.EvalContext) || !from.IsKnown() || from.IsNull() || !from.CanIterateElements() {
		return ""
	}
	from, _ = from.Unmark()
	if ctyval.IsList(from.Type()) || from.Type().IsSetType() {
		return fmt.Sprintf("The %s has %d element(s).", strings.Fields(from.Type().FriendlyName())[0], from.LengthInt())
	}
	var keys []string
	for step := range address.Elements(from) {
		keys = append(keys, model.Quote(step.Name))
	}
	text := "It has no keys."
	if len(keys) > shownKeys {
		text = fmt.Sprintf("Its %d keys begin with %s.", len(keys), strings.Join(keys[:shownKeys], ", "))
	} else if len(keys) > 0 {
		text = "Its keys are " + strings.Join(keys, ", ") + "."
	}
	n, _ := redact.Blamed(diag)
	index, ok := n.Expr.(*expr.Index)
	if !ok {
		return text
	}
	key := n.With(index.Key)
	text = "The key is " + q.Show.Brief(q.Trace.Value(key)) + ". " + text
	trail := q.Trace.Node(key, nil, trace.Query{SelectedBy: true})
	isWorkspace := func(s trace.Source) bool { return s.Kind == model.FromWorkspace }
	if slices.ContainsFunc(append(trail.Origins, trail.SelectedBy...), isWorkspace) {
		text += " The key comes from the workspace, which is " + model.Quote(q.Result.Workspace) + ": choose another with --workspace."
	}
	return text
}

// bothItems names the two items that make one key.
func bothItems(q *query.Query, diag *hcl.Diagnostic) string {
	repeated, ok := diag.Extra.(expr.RepeatedKey)
	if !ok {
		return ""
	}
	key := q.Trace.Value(trace.Node{Expr: repeated.Loop.KeyExpr, Scope: diag.EvalContext})
	if key.IsMarked() || !key.Type().IsPrimitiveType() {
		return ""
	}
	loop := q.Trace.Loop(trace.Node{Expr: repeated.Loop, Scope: repeated.Scope}, repeated.Loop)
	items := loop.ByKey[expr.Text(key)]
	if len(items) < 2 {
		return ""
	}
	return fmt.Sprintf("One item has %s, and the other %s. ", q.Show.Iteration(loop.Scope(items[0])), q.Show.Iteration(loop.Scope(items[1])))
}
