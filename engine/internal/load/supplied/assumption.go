// Package supplied holds the values that a user provides for what cannot be
// known offline: assumptions, and state.
package supplied

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/lazy"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/model"
)

// Assumption is a value for one unknown, or for all that match a pattern.
type Assumption struct {
	// Address and Text are as a file would hold them.
	Address, Text string
	Value         cty.Value
	// Range is the value's place in a file, if it is in one.
	Range hcl.Range
	// Pattern is Address as steps.
	Pattern address.Path
}

// Parse reads ADDRESS=EXPR. A value that is no constant is taken as plain text,
// since a shell removes quotes, unless it opens with a bracket, a quote or a call.
func Parse(text string, run *expr.Run) (*Assumption, error) {
	at := separator(text)
	if !utf8.ValidString(text) {
		return nil, errors.New("an assumption must be UTF-8 text")
	}
	if at < 0 {
		return nil, errors.New("an assumption is written ADDRESS=VALUE")
	}
	a := &Assumption{Address: strings.TrimSpace(text[:at]), Text: strings.TrimSpace(text[at+1:])}
	var err error
	if a.Pattern, err = address.Parse(a.Address); err != nil {
		return nil, fmt.Errorf("cannot assume %s: %w", a.Address, err)
	}
	if slices.ContainsFunc(a.Pattern, func(s address.Step) bool {
		return s.Kind == address.Attr && s.Name != "*" && !hclsyntax.ValidIdentifier(s.Name)
	}) {
		return nil, fmt.Errorf(`cannot assume %s: a key that is not a plain name is written ["key"]`, a.Address)
	}
	if root := a.Pattern[0].Name; len(a.Pattern) < 2 || root == "var" && len(a.Pattern) > 2 || root == "local" || root == "output" {
		return nil, fmt.Errorf("cannot assume %s: name a whole root variable, a data source, a resource or a module that is not loaded", a.Address)
	}
	a.Address = a.Pattern.Address()
	parsed, diags := syntax.ParseExpression([]byte(a.Text+"\n"), "<assumption>")
	// A date such as 2025-01-31 is not meant as a subtraction.
	_, arithmetic := parsed.(*hclsyntax.BinaryOpExpr)
	if !diags.HasErrors() {
		a.Value, diags = evaluate(parsed, run)
	}
	switch {
	case callStart().MatchString(a.Text) && diags.HasErrors():
		return nil, fmt.Errorf("cannot assume %s: %s; if its value is meant as text, put it in quotes", a.Address, diags[0].Summary)
	case callStart().MatchString(a.Text):
	case !arithmetic && !diags.HasErrors() && !zeroPadded().MatchString(a.Text):
	case a.Text == "" || strings.ContainsAny(a.Text[:1], `[{"<`):
		return nil, fmt.Errorf("cannot assume %s: its value must be a constant, such as \"text\", 2 or [\"a\", \"b\"]", a.Address)
	default:
		a.Value, a.Text = cty.StringVal(a.Text), model.Quote(a.Text)
	}
	return a, nil
}

// Variable names the root variable that is assumed, or is empty if something else is.
func (a *Assumption) Variable() string {
	if a.Pattern[0].Name != "var" {
		return ""
	}
	return a.Pattern[1].Text()
}

var callStart, zeroPadded = lazy.Pattern(`^[a-z]\w*(::\w+)*\(`), lazy.Pattern(`^0\d+$`)

// evaluate works out a value that may call functions, but reads no name and no file.
func evaluate(parsed expr.Expr, run *expr.Run) (cty.Value, hcl.Diagnostics) {
	compiler := expr.Compiler{Mode: expr.InTemplate}
	compiled := compiler.Compile(parsed)
	diags := compiler.Diags
	if len(compiler.Refs) > 0 {
		diags = diags.Append(syntax.Errorf(parsed.Range(), "Variables not allowed", ""))
	}
	expr.Walk(compiled, func(node expr.Expr) bool {
		call, ok := node.(*expr.Call)
		if ok && (call.Traits.Has(funcs.ReadsFile|funcs.Impure) || call.Traits.Flow == funcs.Renders || strings.Contains(call.Function, "::")) {
			diags = diags.Append(syntax.Errorf(node.Range(), call.Function+" cannot be called here", ""))
		}
		return true
	})
	if diags.HasErrors() {
		return cty.DynamicVal, diags
	}
	return run.Evaluate(nil, compiled)
}

// separator finds the first = that is outside the quotes of a key.
func separator(text string) int {
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == '=' && !quoted:
			return i
		}
	}
	return -1
}

// Match reports whether the assumption is about an instance, and gives the path
// into it. An address with no key covers every instance. One with * for a name
// and no module covers that type in every module.
func (a *Assumption) Match(module, instance address.Path) (path address.Path, ok bool) {
	pattern := a.Pattern
	everywhere := pattern[0].Name != "module" && len(pattern) >= 2 && (pattern[1].Name == "*" || len(pattern) > 2 && pattern[2].Name == "*")
	if !everywhere {
		instance = instance.Under(module...)
	}
	for _, step := range instance {
		switch {
		case step.Kind != address.Attr && (len(pattern) == 0 || pattern[0].Kind == address.Attr):
		case len(pattern) > 0 && (pattern[0].Text() == step.Text() || pattern[0].Name == "*"):
			pattern = pattern[1:]
		default:
			return nil, false
		}
	}
	return pattern, true
}

// Fill puts the assumed value into the unknown parts of v at a path.
func (a *Assumption) Fill(v cty.Value, path address.Path) cty.Value {
	value := a.Value
	hole, found := address.Follow(v, path)
	if _, err := cty.ParseNumberVal(a.Text); err == nil && found && hole.Type() == cty.String {
		value = cty.StringVal(a.Text).WithSameMarks(a.Value) // a version may end with a zero
	}
	v = fill(v, path, value)
	if len(path) == 1 && found && open.Is(hole) && ctyval.IsMap(value.Type()) { // a whole attribute is given, so it has no more keys
		return open.MapParts(v, func(name string, _ int, part cty.Value) cty.Value {
			if name == path[0].Text() {
				return open.WithoutRest(part)
			}
			return part
		})
	}
	return v
}

func fill(v cty.Value, path address.Path, value cty.Value) cty.Value {
	v, marks := v.Unmark()
	switch ty := v.Type(); {
	case len(path) == 0 && !v.IsKnown():
		if converted, err := fastcty.Convert(value, ty); err == nil {
			value = converted
		}
		v = value
	case len(path) == 0:
		if plain, _ := value.Unmark(); !address.IsLeaf(plain) {
			for step, part := range address.Elements(plain) {
				v = fill(v, address.Path{step}, part)
			}
		}
	case !v.IsKnown():
		v = open.Object(map[string]cty.Value{path[0].Text(): fill(cty.DynamicVal, path[1:], value)})
	case address.IsLeaf(v):
	case ctyval.IsMap(ty):
		parts := v.AsValueMap()
		old, ok := parts[path[0].Text()]
		if !ok {
			old = cty.DynamicVal
		}
		parts[path[0].Text()] = fill(old, path[1:], value)
		v = cty.ObjectVal(parts)
	case path[0].Kind == address.Index && path[0].Index >= 0 && path[0].Index < v.LengthInt():
		parts := v.AsValueSlice()
		parts[path[0].Index] = fill(parts[path[0].Index], path[1:], value)
		v = cty.TupleVal(parts)
	}
	return v.WithMarks(marks)
}
