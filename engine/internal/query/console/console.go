// Package console evaluates and completes the expressions that a user types.
package console

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/diagnose"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// consoleName is the file name in the ranges of a typed expression.
const consoleName = "<console>"

// Typed is an expression from the console.
type Typed struct {
	// Query can quote the expression's text.
	Query       *query.Query
	Node        trace.Node
	Value       cty.Value
	Diagnostics []model.Diagnostic
}

// Eval evaluates text at a position, which may belong to another Run.
func Eval(q *query.Query, text string, at query.Position) Typed {
	q = q.WithText(consoleName, text)
	parsed, diags := syntax.ParseExpression([]byte(text+"\n"), consoleName)
	compiler := expr.Compiler{Loop: at.Loop, Check: func(ref *expr.Ref) hcl.Diagnostics {
		ref.InConsole = true
		return at.Module.CheckRef(ref)
	}}
	typed := Typed{Query: q, Value: cty.DynamicVal}
	typed.Node = trace.Node{Expr: compiler.Compile(parsed), Scope: q.Run.Adopt(at.Module, at.Scope)}
	if diags = append(diags, compiler.Diags...); !diags.HasErrors() {
		if stop := q.Run.Limited(parsed.Range(), func() {
			value, more := q.Trace.Evaluate(typed.Node)
			q.Run.CheckSize(value, 1, parsed.Range())
			typed.Value, diags = value, more
		}); stop != nil {
			diags = hcl.Diagnostics{stop}
		}
	}
	typed.Diagnostics = diagnose.Each(q, diags)
	return typed
}

const maxCompletions = 200

// Complete gives the ways to go on from what is typed so far.
func Complete(q *query.Query, typed string, at query.Position) (whole []string) {
	start := referenceStart(typed)
	head, word := typed[:start], typed[start:]
	candidates := namesAt(q, at, word)
	if split := lastStep(word); split > 0 {
		if result := Eval(q, word[:split], at); len(result.Diagnostics) == 0 && q.Show.Value(result.Value).Len() > 0 {
			plain, _ := result.Value.Unmark()
			for step, part := range address.Elements(plain) {
				if step.Named() && word[split] == '[' {
					step.Kind = address.Key
				} else if step.Kind == address.Key && model.IsName(step.Name) {
					step.Kind = address.Attr
				}
				if candidate := word[:split] + step.String(); step.Kind != address.Member && !open.IsRest(part) {
					candidates = append(candidates, candidate)
				}
			}
		}
	}
	slices.Sort(candidates)
	for _, candidate := range slices.Compact(candidates) {
		bracketed := strings.HasSuffix(word, ".") && strings.HasPrefix(candidate, word[:len(word)-1]+"[") // x. goes on to x["a b"]
		if len(whole) < maxCompletions && (strings.HasPrefix(candidate, word) || bracketed) {
			whole = append(whole, head+candidate)
		}
	}
	return whole
}

func namesAt(q *query.Query, at query.Position, word string) []string {
	names := []string{"path.module", "path.root", "terraform.workspace"}
	for _, decl := range at.Module.Decls {
		names = append(names, decl.Key)
	}
	for _, variable := range expr.Variables(at.Scope) {
		names = append(names, variable.Name)
	}
	if word != "" {
		for _, function := range q.Run.FunctionNames() {
			names = append(names, function+"(")
		}
	}
	return names
}

// referenceStart finds where the reference at the end of some text begins.
func referenceStart(text string) int {
	starts, quoted := []int{0}, false
	for i, r := range text {
		switch top := len(starts) - 1; {
		case r == '"' && (quoted || i > 0 && text[i-1] == '['):
			quoted = !quoted
		case quoted, strings.ContainsRune("._-", r), unicode.IsLetter(r), unicode.IsDigit(r):
		case r == ':' && strings.Contains(text[max(i-1, 0):min(i+2, len(text))], "::"):
		case r == '[' && i > starts[top]:
			starts = append(starts, i+1)
		case r == ']' && top > 0:
			starts = starts[:top]
		default:
			starts[top] = i + len(string(r))
		}
	}
	top := len(starts) - 1
	if top > 0 && (quoted || starts[top] == len(text) && text[len(text)-1] == '[') {
		top--
	}
	return min(starts[top], len(text))
}

// lastStep finds where the last, unfinished step of a reference begins.
func lastStep(word string) int {
	if open := strings.LastIndex(word, "["); open > strings.LastIndex(word, "]") {
		return open
	}
	if dot := strings.LastIndex(word, "."); dot > strings.LastIndex(word, "]") {
		return dot
	}
	return 0
}
