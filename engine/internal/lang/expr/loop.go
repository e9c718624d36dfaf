package expr

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
)

// LoopKind is the construct that binds a loop's variables.
type LoopKind int

// The kinds of loop. LoopSelf binds self in a postcondition, and has no collection.
const (
	LoopFor LoopKind = iota
	LoopSplat
	LoopDynamic
	LoopForEach
	LoopCount
	LoopSelf
)

// Loop is any construct that binds names to the elements of a collection.
type Loop struct {
	Kind LoopKind
	// Collection is the number itself in a count.
	Collection     Expr
	KeyVar, ValVar string
	Range          hcl.Range
	Outer          *Loop

	level int
	item  *hclsyntax.AnonSymbolExpr
}

// NewForEach makes the loop of a block's for_each.
func NewForEach(collection Expr, at hcl.Range) *Loop {
	setUse(usedAsKeys, collection)
	return &Loop{Kind: LoopForEach, Collection: collection, KeyVar: "each.key", ValVar: "each.value", Range: at}
}

// NewCount makes the loop of a block's count.
func NewCount(count Expr, at hcl.Range) *Loop {
	setUse(usedConverted, count)
	return &Loop{Kind: LoopCount, Collection: count, KeyVar: keyVar, ValVar: "count.index", Range: at}
}

// NewSelf makes the loop that binds self.
func NewSelf() *Loop { return &Loop{Kind: LoopSelf, KeyVar: keyVar, ValVar: "self"} }

func (l *Loop) depth() int {
	if l == nil {
		return 0
	}
	return l.level
}

// Bind gives the scope of one iteration. The parent is the scope of the
// collection, passed through Within.
func (l *Loop) Bind(parent Scope, key, value cty.Value) Scope {
	if l.Kind == LoopDynamic {
		value = cty.ObjectVal(map[string]cty.Value{"key": key, "value": value})
	}
	scope := parent.NewChild()
	scope.Variables = map[string]cty.Value{l.KeyVar: key, l.ValVar: value}
	return scope
}

// Binding finds the iteration that a loop variable belongs to. It gives the
// element's key and the scope of the collection, which is nil if there is none.
func (r *Ref) Binding(scope Scope) (key cty.Value, parent Scope) {
	if scope = scopeWith(scope, r.Name); scope == nil {
		return cty.NilVal, nil
	}
	return scope.Variables[r.Loop.KeyVar], scope.Parent()
}

// scopeWith finds the innermost scope that binds a name, or nil.
func scopeWith(scope Scope, name string) Scope {
	for scope != nil && !hasVariable(scope, name) {
		scope = scope.Parent()
	}
	return scope
}

func hasVariable(scope Scope, name string) bool {
	_, ok := scope.Variables[name]
	return ok
}

// Within gives the parent for a collection's iterations. HCL binds the elements
// of a sensitive collection without the mark, so the scope remembers it.
func Within(scope Scope, collection cty.Value) Scope {
	if !collection.IsMarked() {
		return scope
	}
	scope = scope.NewChild()
	scope.Variables = map[string]cty.Value{secretVar: cty.True}
	return scope
}

// IsWithin reports whether Within added this very scope.
func IsWithin(scope Scope) bool { return hasVariable(scope, secretVar) }

// InSecret reports whether a scope lies in a loop over a sensitive collection.
func InSecret(scope Scope) bool { return scopeWith(scope, secretVar) != nil }

// Variable is a loop variable and its value.
type Variable struct {
	Name  string
	Value cty.Value
}

// Variables lists the loop variables in a scope, the outermost loop first.
func Variables(scope Scope) []Variable {
	var all []Variable
	for ; scope != nil && scope.Parent() != nil; scope = scope.Parent() {
		var own []Variable
		for name, value := range scope.Variables {
			if !strings.HasPrefix(name, "#") {
				own = append(own, Variable{name, value})
			}
		}
		// A key is a primitive more often than a value is.
		slices.SortFunc(own, func(a, b Variable) int {
			switch first := a.Value.Type().IsPrimitiveType(); {
			case first == b.Value.Type().IsPrimitiveType():
				return strings.Compare(a.Name, b.Name)
			case first:
				return -1
			default:
				return 1
			}
		})
		all = append(own, all...)
	}
	return all
}

// For is a for expression, or a template's for directive.
type For struct {
	*hclsyntax.ForExpr
	Loop *Loop
	// Invariant is set if no loop around it affects it.
	Invariant bool

	// roundBytes estimates what one round builds.
	roundBytes int
	// joined is set in a template, where the elements become one string.
	joined bool
}

// Value implements hcl.Expression.
func (e *For) Value(scope Scope) (cty.Value, hcl.Diagnostics) {
	collection := evaluate(e.CollExpr, scope)
	collection.value = open.Listed(collection.value)
	if (e.KeyExpr == nil || e.Group) && orderIsUnknown(scope, e.CollExpr, collection.value) || e.keysAreUnknown(scope, collection.value) {
		noteUntried(scope, cty.DynamicVal)
		return cty.DynamicVal.WithSameMarks(collection.value), collection.diags
	}
	run := FrameOf(scope).Run
	rounds := ctyval.Len(collection.value)
	run.Spend(1 + rounds)
	outer := run.nest.enter(rounds, e.SrcRange)
	if e.CondExpr == nil {
		run.build(rounds*e.roundBytes, e.SrcRange)
	}
	hclNode := *e.ForExpr
	hclNode.CollExpr = &evaluatedExpr{e.CollExpr, collection}
	value, diags := hclNode.Value(Within(scope, collection.value))
	noteUntried(scope, value)
	made := ctyval.Len(value)
	run.nest.leave(outer, rounds, made, e.SrcRange)
	if e.CondExpr != nil {
		run.build(made*e.roundBytes, e.SrcRange)
	}
	// The template would refuse this too, but only after HCL had copied it all.
	if e.joined && rounds*run.longest > limits.StringBytes {
		checkText(funcs.TextBytes(value), e.SrcRange)
	}
	for _, diag := range diags {
		if diag.Expression == e.KeyExpr && KindOf(diag) == DuplicateKey {
			diag.Extra = RepeatedKey{e, scope}
		}
	}
	// With a duplicate key HCL keeps the first value, which nobody asked for.
	if e.KeyExpr != nil && slices.ContainsFunc(diags, func(d *hcl.Diagnostic) bool { return d.Expression == e.KeyExpr }) {
		return cty.DynamicVal, diags
	}
	return value, diags
}

// keysAreUnknown picks a loop that names the keys of what may be a list, with indexes, or a set, whose keys are its members.
func (e *For) keysAreUnknown(scope Scope, v cty.Value) bool {
	return e.KeyVar != keyVar && e.KeyVar != "_" && v.Type().IsTupleType() && ctyval.Len(v) > 0 && FrameOf(scope).Taint(e.CollExpr).MayBeSet(v)
}

// RepeatedKey is the Extra of a diagnostic about a key that an earlier item of the loop made too.
type RepeatedKey struct {
	Loop  *For
	Scope Scope
}

// orderIsUnknown picks a set with a member that Terraform knows and tfpeel does not.
func orderIsUnknown(scope Scope, e Expr, v cty.Value) bool {
	return v.Type().IsSetType() && ctyval.Len(v) > 1 && FrameOf(scope).Taint(e)&Offline != 0 && !v.IsWhollyKnown()
}

// Splat is a [*] or .* expression. Its Each reads the item as a loop variable.
type Splat struct {
	*hclsyntax.SplatExpr
	Loop *Loop
}

// Value implements hcl.Expression.
func (e *Splat) Value(scope Scope) (cty.Value, hcl.Diagnostics) {
	source := evaluate(e.Source, scope)
	noteUntried(scope, source.value)
	if orderIsUnknown(scope, e.Source, source.value) {
		noteUntried(scope, cty.DynamicVal)
		return cty.DynamicVal.WithSameMarks(source.value), source.diags
	}
	hclNode := *e.SplatExpr
	hclNode.Source = &evaluatedExpr{e.Source, source}
	value, diags := hclNode.Value(scope)
	FrameOf(scope).Run.Spend(ctyval.Len(value))
	return value, diags
}

// Adopt gives a scope of this Run with the loop variables of one from another.
func (r *Run) Adopt(host Host, foreign Scope) Scope {
	if foreign == nil || foreign.Parent() == nil {
		return r.Scope(host)
	}
	scope := r.Adopt(host, foreign.Parent()).NewChild()
	scope.Variables = map[string]cty.Value{}
	for name, value := range foreign.Variables {
		if InSecret(foreign) && name[0] != '#' {
			value = value.Mark(funcs.Sensitive)
		}
		if r.SecretsAsUnknown {
			value = WithoutSecrets(value)
		}
		scope.Variables[name] = value
	}
	return scope
}
