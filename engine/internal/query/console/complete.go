package console

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tfpeel/tfpeel/engine/internal/query"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/model"
)

const maxCompletions = 200

// Complete gives the ways to go on from what is typed so far.
func Complete(q *query.Query, typed string, at query.Position) (whole []string) {
	start := referenceStart(typed)
	head, word := typed[:start], typed[start:]
	candidates := namesAt(q, at, word)
	if split := lastStep(word); split > 0 {
		if result := Eval(q, word[:split], at); len(result.Diagnostics) == 0 && q.Show.Value(result.Value).Len() > 0 {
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

func namesAt(q *query.Query, at query.Position, word string) []string {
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
