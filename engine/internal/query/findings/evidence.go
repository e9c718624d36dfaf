package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/secrets"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// Every name and value in a finding's text comes through this file, which masks it.

// part is a part of an expression's value.
type part struct {
	node trace.Node
	path address.Path
}

func partOf(arg trace.Argument) part { return part{arg.Node, arg.Under} }

func (p part) then(steps ...address.Step) part { return part{p.node, p.path.Then(steps...)} }

// valueOf gives a part with the marks of all that holds it.
func (c *check) valueOf(p part) cty.Value {
	if value, ok := address.Follow(c.Value(p.node), p.path); ok {
		return value
	}
	return cty.DynamicVal
}

func (c *check) originsOf(p part) []trace.Source {
	return c.Node(p.node, p.path, trace.Query{}).Origins
}

func (c *check) inSecret(n trace.Node) bool { return !c.Reveal && expr.InSecret(n.Scope) }

// fromSecret also covers plain values that are made sensitive further on.
func (c *check) fromSecret(p part) bool {
	return c.inSecret(p.node) || slices.ContainsFunc(c.originsOf(p), func(s trace.Source) bool {
		return s.Hole == trace.NoHole && !s.UnsetOptional && c.IsSecret(s.Range)
	})
}

// show gives a part's value on one short line.
func (c *check) show(p part) string {
	value := c.valueOf(p)
	if c.fromSecret(p) {
		value = value.Mark(funcs.Sensitive)
	}
	return c.Brief(value)
}

// showKeys spells the keys that lead into a part, as in limits.memory.
func (c *check) showKeys(p part, keys address.Path) string {
	for i := range keys {
		if !c.Reveal && c.valueOf(p.then(keys[:i]...)).IsMarked() || c.fromSecret(p.then(keys[:i+1]...).then(keyOf)) {
			return secrets.Mask
		}
	}
	if len(keys) == 1 {
		return model.Quote(keys[0].Text())
	}
	return keys.Address()
}

// shownKeys is how many of a list of keys are named.
const shownKeys = 4

// showKeyList words keys that are all in one part.
func (c *check) showKeyList(p part, all []address.Path) string {
	var names []string
	for _, keys := range all[:min(len(all), shownKeys)] {
		names = append(names, c.showKeys(p, keys))
	}
	return listed(names, len(all))
}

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

// nameLength is the longest that an expression is quoted.
const nameLength = 60

// nameOf quotes an expression as it is written.
func (c *check) nameOf(e expr.Expr) string {
	text := model.Printable(c.Snippet(e.Range()))
	if len(text) > nameLength {
		return strings.ToValidUTF8(text[:nameLength], "") + "…"
	}
	return text
}

// related gives a place that is in no layer, unless its file is one.
func (c *check) related(at hcl.Range, text string, args ...any) model.Related {
	return model.Related{Text: fmt.Sprintf(text, args...), Place: syntax.PlaceOf(at), Layer: c.Result.Stack.IndexOfFile(at.Filename)}
}

// written gives the place where a part is written.
func (c *check) written(p part, text string, args ...any) model.Related {
	if !address.IsLeaf(c.valueOf(p)) && len(p.path.Parts()) == len(p.path) {
		p = p.then(shape)
	}
	origins := c.originsOf(p)
	if len(origins) == 0 || origins[0].Range.Filename == "" {
		return c.related(p.node.Expr.Range(), text, args...)
	}
	related := c.related(origins[0].Range, text, args...)
	related.Layer = origins[0].Layer
	return related
}

// upperFirst starts a sentence with words, and leaves an address as it is.
func upperFirst(text string) string {
	if first, _, _ := strings.Cut(text, " "); first == "the" || first == "an" {
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return text
}
