package explain

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/address"
	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/expr"
	"github.com/tfpeel/tfpeel/engine/internal/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// consoleName is the file name in the ranges of a typed expression.
const consoleName = "<console>"

// Position is a place in the evaluation where an expression can be typed.
type Position struct {
	Module *eval.Module
	// Loop is the innermost loop around it, and Scope binds that loop's
	// variables. Both are nil outside any loop.
	Loop  *expr.Loop
	Scope expr.Scope
}

// PositionOf gives the position inside what a target names. A loaded call's
// instance stands for the inside of its module.
func PositionOf(target Target, run *expr.Run) Position {
	switch instance := target.Instance; {
	case instance != nil && instance.Child != nil:
		return Position{Module: instance.Child}
	case instance != nil && instance.Keyed():
		return Position{target.Cell.Module, target.Cell.Loop, instance.Scope(run)}
	default:
		return Position{Module: target.Cell.Module}
	}
}

// Typed is an expression from the console.
type Typed struct {
	Node        trace.Node
	Value       cty.Value
	Diagnostics []model.Diagnostic
}

// Console evaluates text at a position, which may belong to another Run.
func (x *Explainer) Console(text string, at Position) Typed {
	x.Typed, x.snippets = map[string][]byte{consoleName: []byte(text)}, nil
	parsed, diags := syntax.ParseExpression([]byte(text+"\n"), consoleName)
	compiler := expr.Compiler{Loop: at.Loop, Check: at.Module.CheckRef}
	typed := Typed{Node: trace.Node{Expr: compiler.Compile(parsed), Scope: x.Run.Adopt(at.Module, at.Scope)}, Value: cty.DynamicVal}
	if diags = append(diags, compiler.Diags...); !diags.HasErrors() {
		if stop := x.Run.Guard(parsed.Range(), func() {
			value, more := x.Evaluate(typed.Node)
			expr.Weigh(value, parsed.Range())
			typed.Value, diags = value, more
		}); stop != nil {
			diags = hcl.Diagnostics{stop}
		}
	}
	for _, diag := range diags[:min(len(diags), shownOrigins)] {
		typed.Diagnostics = append(typed.Diagnostics, x.diagnostic(&eval.Problem{Diagnostic: diag, Count: 1}, true))
	}
	return typed
}

const maxCompletions = 200

// Complete gives the ways to go on from what is typed so far.
func (x *Explainer) Complete(typed string, at Position) (whole []string) {
	start := referenceStart(typed)
	head, word := typed[:start], typed[start:]
	candidates := x.names(at, word)
	if split := lastStep(word); split > 0 {
		if result := x.Console(word[:split], at); len(result.Diagnostics) == 0 && x.Show(result.Value).Len() > 0 {
			plain, _ := result.Value.Unmark()
			address.Children(plain, func(step address.Step, _ cty.Value) bool {
				if step.Named() && word[split] == '[' {
					step.Kind = address.Key
				} else if step.Kind == address.Key && model.IsName(step.Name) {
					step.Kind = address.Attr
				}
				if candidate := word[:split] + step.String(); step.Kind != address.Member && step.Name != expr.OpenMarker {
					candidates = append(candidates, candidate)
				}
				return true
			})
		}
	}
	slices.Sort(candidates)
	for _, candidate := range slices.Compact(candidates) {
		if len(whole) < maxCompletions && (strings.HasPrefix(candidate, word) || strings.HasSuffix(word, ".") && strings.HasPrefix(candidate, word[:len(word)-1]+"[")) {
			whole = append(whole, head+candidate)
		}
	}
	return whole
}

func (x *Explainer) names(at Position, word string) []string {
	names := []string{"path.module", "path.root", "terraform.workspace"}
	for _, decl := range at.Module.Decls {
		if decl.Kind != model.BlockOutput {
			names = append(names, decl.Key)
		}
	}
	for _, variable := range expr.Variables(at.Scope) {
		names = append(names, variable.Name)
	}
	if word != "" {
		for _, function := range x.Run.FunctionNames() {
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
		case quoted || r == '.' || r == '_' || r == '-' || r == ':' && strings.Contains(text[max(i-1, 0):min(i+2, len(text))], "::") || unicode.IsLetter(r) || unicode.IsDigit(r):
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
