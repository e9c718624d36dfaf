package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// part is a part of an expression's value.
type part struct {
	node trace.Node
	path address.Path
}

func partOf(arg trace.Argument) part { return part{arg.Node, arg.Under} }

func (p part) then(steps ...address.Step) part { return part{p.node, p.path.Then(steps...)} }

// valueOf gives a part with the marks of all that holds it.
func (p *Pass) valueOf(of part) cty.Value {
	if value, ok := address.Follow(p.Trace.Value(of.node), of.path); ok {
		return value
	}
	return cty.DynamicVal
}

func (p *Pass) originsOf(of part) []trace.Source {
	return p.Trace.Node(of.node, of.path, trace.Query{}).Origins
}

// show gives a part's value on one short line.
func (p *Pass) show(of part) string { return p.Show.Part(of.node, of.path) }

// showKeys spells the keys that lead into a part, as in limits.memory.
func (p *Pass) showKeys(of part, keys address.Path) string {
	return p.Show.Keys(of.node, of.path, keys)
}

// shownKeys is how many of a list of keys are named.
const shownKeys = 4

// listed joins the first names of a total.
func listed(names []string, total int) string {
	if total > len(names) {
		names = append(names, fmt.Sprintf("%d more", total-len(names)))
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// plural picks the wording for a number of things.
func plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// loopKeys gives the keys of the loops that a node reads, for Diagnostic.Iteration.
func (p *Pass) loopKeys(n trace.Node) string {
	var names, keys []string
	for _, ref := range expr.LoopRefs(n.Expr) {
		names = append(names, ref.Loop.KeyVar, "count.index")
	}
	for _, variable := range expr.Variables(n.Scope) {
		if slices.Contains(names, variable.Name) && !p.Show.MasksScope(n.Scope) {
			keys = append(keys, variable.Name+" = "+p.Show.Brief(variable.Value))
		}
	}
	return strings.Join(keys, ", ")
}

func (p *Pass) fails(n trace.Node) bool {
	_, diags := p.Trace.Evaluate(n)
	return diags.HasErrors()
}

// nameLength is the longest that an expression is quoted.
const nameLength = 60

// nameOf quotes an expression as it is written.
func (p *Pass) nameOf(quoted expr.Expr) string {
	return model.Cut(model.Printable(p.Show.Snippet(quoted.Range())), nameLength)
}

// related gives a place that is in no layer, unless its file is one.
func (p *Pass) related(at hcl.Range, text string, args ...any) model.Related {
	return model.Related{Text: fmt.Sprintf(text, args...), Place: syntax.PlaceOf(at), Layer: p.Result.Stack.IndexOfFile(at.Filename)}
}

// written gives the place where a part is written.
func (p *Pass) written(of part, text string, args ...any) model.Related {
	if !address.IsLeaf(p.valueOf(of)) && len(of.path.Parts()) == len(of.path) {
		of = of.then(shape)
	}
	origins := p.originsOf(of)
	if len(origins) == 0 || origins[0].Range.Filename == "" {
		return p.related(of.node.Expr.Range(), text, args...)
	}
	return inLayer(origins[0].Layer, p.related(origins[0].Range, text, args...))
}

func inLayer(layer int, related model.Related) model.Related {
	related.Layer = layer
	return related
}

// upperFirst starts a sentence with words, and leaves an address as it is.
func upperFirst(text string) string {
	if first, _, _ := strings.Cut(text, " "); first == "the" || first == "an" {
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return text
}
