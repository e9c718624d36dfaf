package ci

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
)

// truth is the outcome of a test that may rest on an unknown. The lesser of two is their "and".
type truth int

const (
	no truth = iota
	maybe
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

func (t truth) not() truth { return yes - t }

func (n *node) truth() truth {
	if !n.value().isKnown() {
		return maybe
	}
	s := n.String()
	isFalse := n == nil || n.kind == yaml.ScalarNode && (s == "" || n.tag != "!!str" && (s == "0" || strings.EqualFold(s, "false")))
	return truthOf(!isFalse)
}

// expression is what is inside ${{ }} in GitHub Actions or Azure Pipelines. Both are HCL's but for their quotes.
type expression struct {
	*reading
	// names holds the contexts. A name that one lacks is unknown, unless it is in closedContexts.
	names   *node
	written text
}

var (
	singleQuoted   = lazy.Pattern(`'([^']|'')*'`)
	closedContexts = []string{"inputs", "matrix", "parameters"}
)

func (r *reading) evaluate(written text, names *node) *node {
	e := expression{r, names, written}
	parsed, isParsed := r.expressions[written.String()]
	if !isParsed {
		quoted := singleQuoted().ReplaceAllStringFunc(written.String(), func(s string) string {
			return strings.NewReplacer("${", "$${", "%{", "%%{").Replace(strconv.Quote(strings.ReplaceAll(s[1:len(s)-1], "''", "'")))
		})
		var diags hcl.Diagnostics
		if parsed, diags = syntax.ParseExpression([]byte("("+quoted+")"), ""); diags.HasErrors() {
			parsed = nil
		}
		r.expressions[written.String()] = parsed
	}
	if parsed == nil || !r.spend() {
		return e.unknown()
	}
	return e.value(parsed)
}

// interpolate works out each ${{ }} in a value. A scalar that is one expression may give a collection.
func (r *reading) interpolate(n, names *node) *node {
	return r.mapped(n, func(n *node) *node {
		s := n.String()
		if !strings.Contains(s, "${{") {
			return n
		}
		var last *node
		replaced := n.text.replace("${{", "}}", func(inside text) text {
			last = r.evaluate(inside, names)
			return r.encoded(last)
		})
		if s = strings.TrimSpace(s); strings.LastIndex(s, "${{") == 0 && strings.HasSuffix(s, "}}") && last != nil {
			return last
		}
		return scalar(replaced)
	})
}

// unknown names the expression only if it has no text in it, which could be a secret.
func (e expression) unknown() *node {
	if name := e.written.String(); !strings.ContainsAny(name, "'\n") {
		return scalar(notWritten(name, e.written.place()))
	}
	return scalar(notWritten("the result of an expression", e.written.place()))
}

func (e expression) literal(s, tag string) *node {
	return &node{kind: yaml.ScalarNode, tag: tag, text: text{{s: s, at: e.written.place()}}}
}

func (e expression) boolean(t truth) *node {
	if t == maybe {
		return e.unknown()
	}
	return e.literal(strconv.FormatBool(t == yes), "!!bool")
}

func (e expression) value(parsed hclsyntax.Expression) *node {
	switch p := parsed.(type) {
	case *hclsyntax.ParenthesesExpr:
		return e.value(p.Expression)
	case *hclsyntax.LiteralValueExpr, *hclsyntax.TemplateExpr:
		if value, _ := p.Value(nil); value.IsNull() {
			return nil
		} else if value.IsKnown() {
			return e.literal(expr.Text(value), map[cty.Type]string{cty.String: "!!str", cty.Bool: "!!bool"}[value.Type()])
		}
	case *hclsyntax.ScopeTraversalExpr:
		root := p.Traversal.RootName()
		if strings.EqualFold(root, "true") || strings.EqualFold(root, "false") {
			return e.boolean(truthOf(strings.EqualFold(root, "true")))
		}
		isClosed := !slices.Contains([]string{"env", "github", "variables"}, root) && e.names.get(root) != nil
		return e.follow(e.names, p.Traversal, isClosed || slices.Contains(closedContexts, root))
	case *hclsyntax.RelativeTraversalExpr:
		return e.follow(e.value(p.Source), p.Traversal, false)
	case *hclsyntax.IndexExpr:
		return e.follow(e.value(p.Collection), hcl.Traversal{hcl.TraverseAttr{Name: e.value(p.Key).String()}}, false)
	case *hclsyntax.UnaryOpExpr:
		if p.Op == hclsyntax.OpLogicalNot {
			return e.call("not", []*node{e.value(p.Val)})
		}
	case *hclsyntax.BinaryOpExpr:
		left, right := e.value(p.LHS), e.value(p.RHS)
		switch isAnd := p.Op == hclsyntax.OpLogicalAnd; {
		case p.Op == hclsyntax.OpEqual:
			return e.boolean(equal(left, right))
		case p.Op == hclsyntax.OpNotEqual:
			return e.boolean(equal(left, right).not())
		case !isAnd && p.Op != hclsyntax.OpLogicalOr:
		case left.truth() == truthOf(isAnd), left.truth() == maybe && isAnd && right.truth() == no && right != nil && right.tag == "!!bool":
			return right
		case left.truth() != maybe:
			return left
		}
	case *hclsyntax.FunctionCallExpr:
		var args []*node
		for _, arg := range p.Args {
			args = append(args, e.value(arg))
		}
		return e.call(strings.ToLower(p.Name), args)
	}
	return e.unknown()
}

// follow ignores the case of names, as both tools do.
func (e expression) follow(n *node, steps hcl.Traversal, isClosed bool) *node {
	for _, step := range steps {
		if !n.value().isKnown() {
			return e.unknown()
		}
		var name string
		switch step := step.(type) {
		case hcl.TraverseRoot:
			name = step.Name
		case hcl.TraverseAttr:
			name = step.Name
		case hcl.TraverseIndex:
			if step.Key.IsNull() {
				return e.unknown()
			}
			name = expr.Text(step.Key)
		}
		at := slices.IndexFunc(n.fields(), func(field entry) bool { return strings.EqualFold(field.name, name) })
		switch {
		case at >= 0:
			n = n.entries[at].value
		case isClosed && !n.is(yaml.SequenceNode):
			return nil
		default:
			return e.unknown()
		}
	}
	return n
}

func equal(a, b *node) truth {
	if !a.value().isKnown() || !b.value().isKnown() {
		return maybe
	}
	return truthOf(strings.EqualFold(a.String(), b.String()))
}

func (e expression) call(name string, args []*node) *node {
	if len(args) == 0 {
		if name == "always" || name == "success" {
			return e.boolean(yes)
		}
		return e.unknown()
	}
	all, some, isAmong, areKnown := yes, no, no, true
	for i, arg := range args {
		all, some, areKnown = min(all, arg.truth()), max(some, arg.truth()), areKnown && arg.value().isKnown()
		if i > 0 {
			isAmong = max(isAmong, equal(args[0], arg))
		}
	}
	tests := map[string]truth{"and": all, "or": some, "not": all.not(), "eq": isAmong, "in": isAmong, "ne": isAmong.not(), "notin": isAmong.not()}
	if outcome, ok := tests[name]; ok {
		return e.boolean(outcome)
	}
	first, last := args[0].value(), args[len(args)-1].String()
	matches := map[string]func(s, part string) bool{"contains": strings.Contains, "startswith": strings.HasPrefix, "endswith": strings.HasSuffix}
	switch {
	case name == "format":
		return scalar(first.replace("{", "}", func(inside text) text {
			if at, err := strconv.Atoi(inside.String()); err == nil && at >= 0 && at+1 < len(args) {
				return args[at+1].value()
			}
			return e.unknown().text
		}))
	case name == "tojson" && !args[0].is(yaml.ScalarNode): // its layout differs, which Terraform's parser passes over
		return scalar(e.encoded(args[0]))
	case !areKnown:
	case name == "fromjson":
		var document yaml.Node
		if yaml.Unmarshal([]byte(first.String()), &document) == nil && len(document.Content) == 1 {
			decoded := converter{&source{lineStarts: []int{0}}, map[*yaml.Node]*node{}}.convert(document.Content[0])
			return e.mapped(decoded, func(n *node) *node { return &node{kind: n.kind, tag: n.tag, text: first.as(n.String())} })
		}
	case !args[0].is(yaml.ScalarNode):
	case matches[name] != nil:
		return e.boolean(truthOf(matches[name](strings.ToLower(first.String()), strings.ToLower(last))))
	case name == "lower":
		return scalar(first.as(strings.ToLower(last)))
	case name == "upper":
		return scalar(first.as(strings.ToUpper(last)))
	case name == "replace" && len(args) == 3 && len(first.String())*len(last) < mostBytes:
		return scalar(first.as(strings.ReplaceAll(first.String(), args[1].String(), last)))
	case name == "coalesce":
		return args[max(slices.IndexFunc(args, func(arg *node) bool { return arg.String() != "" }), 0)]
	}
	return e.unknown()
}
