package expr

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
	"github.com/tfpeel/tfpeel/engine/internal/base/suggest"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
)

// Mode says what the names in an expression mean.
type Mode int

// The modes.
const (
	// InModule reads names as references into a module.
	InModule Mode = iota
	// InTemplate reads names as a template's variables.
	InTemplate
	// Constant allows no names and no functions, and leaves JSON strings literal.
	Constant
)

// Compiler rewrites syntax trees in place. A tree is compiled once.
type Compiler struct {
	Mode Mode
	// Loop is the innermost loop around the expression.
	Loop *Loop
	// SecretRanges, if set, picks the literals to read as unknown secrets.
	SecretRanges func(hcl.Range) bool
	// Check, if set, reports a reference that can never be read.
	Check func(*Ref) hcl.Diagnostics
	// Library, if set, is what calls are checked against.
	Library *Library
	// WantsNewer is set if the module is written for a later release than Library is of.
	WantsNewer bool
	// Foreign, if set, gives the node for each reference that no loop binds, and for each compiled call.
	Foreign func(Expr) Expr

	// Refs gathers the references to things outside the expression, and Diags
	// the errors that hold whether or not it is evaluated.
	Refs  []*Ref
	Diags hcl.Diagnostics
	// ReadsFile is set by a call that reads a file.
	ReadsFile bool

	// outermost is the depth of the outermost loop that the current node reads.
	outermost int
	depth     int
	// uncertain counts the constructs around the current node that may never
	// evaluate it, or may swallow its errors.
	uncertain int
	// postponed, inside a dynamic block, gathers the errors that Terraform meets
	// only if the block is expanded.
	postponed *hcl.Diagnostics
}

const noLoop = math.MaxInt

// Compile prepares an expression.
func (c *Compiler) Compile(e Expr) Expr {
	compiled, _ := c.CompileInvariant(e)
	return compiled
}

// CompileInvariant also reports whether the result is the same in every
// iteration of the loops around it.
func (c *Compiler) CompileInvariant(e Expr) (compiled Expr, invariant bool) {
	outer := c.outermost
	c.outermost = noLoop
	c.depth++
	compiled = c.rewrite(e)
	c.depth--
	invariant = c.outermost > c.Loop.depth()
	if loop, ok := compiled.(*For); ok {
		loop.Invariant = invariant
	}
	if invariant && c.worthKeeping(compiled) {
		compiled = &Memo{compiled}
	}
	c.outermost = min(outer, c.outermost)
	return compiled, invariant
}

// worthKeeping also keeps a for outside any loop, so that a trace need not run
// it a second time.
func (c *Compiler) worthKeeping(e Expr) bool {
	switch e.(type) {
	case *For:
		return true
	case *Call, *Splat, *Conditional:
		return c.Loop != nil
	}
	return false
}

func (c *Compiler) rewrite(e Expr) Expr {
	switch e := e.(type) {
	case *hclsyntax.LiteralValueExpr:
		return c.literal(e)
	case syntax.JSONString:
		if c.Mode == Constant {
			return c.literal(e.LiteralValueExpr)
		}
		template, diags := e.Template()
		c.Diags = append(c.Diags, diags...)
		return c.Compile(template)
	case *hclsyntax.TemplateExpr:
		return c.template(e)
	case *hclsyntax.ScopeTraversalExpr:
		return c.reference(e)
	case *hclsyntax.AnonSymbolExpr:
		return c.splatItem(e)
	case *hclsyntax.FunctionCallExpr:
		if c.Foreign != nil {
			return c.Foreign(c.call(e))
		}
		return c.moduleCall(e)
	case *hclsyntax.ForExpr:
		return c.loop(e)
	case *hclsyntax.SplatExpr:
		return c.splat(e)
	case *hclsyntax.ObjectConsKeyExpr:
		return c.objectKey(e)
	case *hclsyntax.RelativeTraversalExpr:
		e.Source = c.Compile(e.Source)
		return &Select{RelativeTraversalExpr: e}
	case *hclsyntax.IndexExpr:
		e.Collection, e.Key = c.Compile(e.Collection), c.Compile(e.Key)
		return &Index{IndexExpr: e}
	case *hclsyntax.ConditionalExpr:
		e.Condition = c.Compile(e.Condition)
		e.TrueResult, e.FalseResult = c.compileUncertain(e.TrueResult), c.compileUncertain(e.FalseResult)
		setUse(usedConverted, e.Condition)
		return &Conditional{ConditionalExpr: e}
	case *hclsyntax.BinaryOpExpr:
		compile := c.Compile
		if e.Op.ShortCircuit != nil {
			compile = c.compileUncertain
		}
		e.LHS, e.RHS = compile(e.LHS), compile(e.RHS)
		binary := &Binary{e}
		if !binary.isEquality() {
			setUse(usedConverted, e.LHS, e.RHS)
		}
		return binary
	case *hclsyntax.UnaryOpExpr:
		if e.Val = c.Compile(e.Val); e.Op == hclsyntax.OpNegate {
			e.Op = negate()
		}
	case *hclsyntax.ParenthesesExpr:
		e.Expression = c.Compile(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		e.Wrapped = c.Compile(e.Wrapped)
	case *hclsyntax.TemplateJoinExpr:
		e.Tuple = c.Compile(e.Tuple)
		if loop, ok := Unwrap(e.Tuple).(*For); ok {
			loop.joined = true
		}
	case *Override:
		e.Expression = c.Compile(e.Expression)
		// What was replaced is only traced, so its errors and references do not count.
		separate := Compiler{Mode: c.Mode, Loop: c.Loop, SecretRanges: c.SecretRanges}
		e.Replaced = separate.Compile(e.Replaced)
	case *hclsyntax.TupleConsExpr:
		c.all(e.Exprs)
	case *hclsyntax.ObjectConsExpr:
		for i := range e.Items {
			item := &e.Items[i]
			item.KeyExpr, item.ValueExpr = c.Compile(item.KeyExpr), c.Compile(item.ValueExpr)
		}
	}
	return e
}

// moduleCall is call, except that a function that a newer release may have is a note and an unknown.
func (c *Compiler) moduleCall(e *hclsyntax.FunctionCallExpr) Expr {
	name := strings.TrimPrefix(e.Name, "core::")
	if c.WantsNewer && !strings.Contains(name, "::") {
		if known := c.Library.FunctionNames(); !slices.Contains(known, name) && suggest.Typo(name, known) == "" {
			c.all(e.Args)
			c.report(UnknownFunction.Mark(syntax.Notef(e.NameRange, "Call to unknown function",
				"%s may be from the newer release that required_version asks for. Its result is unknown.", name)))
			return syntax.Unknown(e.Range())
		}
	}
	c.ReadsFile = c.ReadsFile || funcs.Lookup(name).Has(funcs.ReadsFile)
	return c.call(e)
}

func (c *Compiler) all(exprs []Expr) {
	for i, e := range exprs {
		exprs[i] = c.Compile(e)
	}
}

// compileUncertain compiles an operand whose errors may not count.
func (c *Compiler) compileUncertain(e Expr) Expr {
	c.uncertain++
	defer func() { c.uncertain-- }()
	return c.Compile(e)
}

func (c *Compiler) invalid(at hcl.Range, summary, detail string, args ...any) Expr {
	c.report(syntax.Errorf(at, summary, detail, args...))
	return syntax.Unknown(at)
}

func (c *Compiler) report(diag *hcl.Diagnostic) {
	if c.postponed != nil && diag.Severity == hcl.DiagError {
		*c.postponed = c.postponed.Append(diag)
	} else {
		c.Diags = c.Diags.Append(diag)
	}
}

func (c *Compiler) literal(e *hclsyntax.LiteralValueExpr) Expr {
	switch {
	case c.SecretRanges != nil && c.SecretRanges(e.SrcRange):
		e.Val = cty.DynamicVal.Mark(funcs.Hidden)
	case fastcty.OutOfRange(e.Val):
		c.report(Limitf(e.SrcRange, numberLimit, limits.Exponent))
		return syntax.Unknown(e.SrcRange)
	}
	return e
}

const numberLimit = "This number is too large or too small: the limit on a number's binary exponent is %d."

func (c *Compiler) template(e *hclsyntax.TemplateExpr) Expr {
	if len(e.Parts) == 1 && c.Mode != InTemplate {
		text, ok := e.Parts[0].(*hclsyntax.LiteralValueExpr)
		if ok && text.Val.Type() == cty.String && e.SrcRange.Start.Line == e.SrcRange.End.Line {
			text.SrcRange = e.SrcRange
			return c.literal(text)
		}
	}
	c.all(e.Parts)
	setUse(usedConverted, e.Parts...)
	return &Template{e}
}

func (c *Compiler) objectKey(e *hclsyntax.ObjectConsKeyExpr) Expr {
	if !e.ForceNonLiteral {
		if name := hcl.ExprAsKeyword(e.Wrapped); name != "" {
			return c.literal(&hclsyntax.LiteralValueExpr{Val: cty.StringVal(name), SrcRange: e.Range()})
		}
		if _, dotted := e.Wrapped.(*hclsyntax.ScopeTraversalExpr); dotted {
			return e // HCL reports it as ambiguous
		}
	}
	return c.Compile(e.Wrapped)
}

func (c *Compiler) loop(e *hclsyntax.ForExpr) Expr {
	if e.KeyVar == "" {
		e.KeyVar = keyVar // a trace needs the key even where the loop does not
	}
	e.CollExpr = c.Compile(e.CollExpr)
	loop := c.Enter(&Loop{Kind: LoopFor, Collection: e.CollExpr, KeyVar: e.KeyVar, ValVar: e.ValVar, Range: e.SrcRange})
	e.KeyExpr, e.ValExpr, e.CondExpr = c.compileUncertain(e.KeyExpr), c.compileUncertain(e.ValExpr), c.compileUncertain(e.CondExpr)
	c.Leave()
	setUse(usedConverted, e.KeyExpr, e.CondExpr)
	return &For{ForExpr: e, Loop: loop, roundBytes: slotBytes + builtBytes(e.ValExpr)}
}

func (c *Compiler) splat(e *hclsyntax.SplatExpr) Expr {
	e.Source = c.Compile(e.Source)
	name := "#item" + strconv.Itoa(c.Loop.depth())
	loop := c.Enter(&Loop{Kind: LoopSplat, Collection: e.Source, KeyVar: keyVar, ValVar: name, Range: e.SrcRange, item: e.Item})
	e.Each = c.Compile(e.Each)
	c.Leave()
	return &Splat{e, loop}
}

// Enter makes a loop's variables visible until Leave.
func (c *Compiler) Enter(loop *Loop) *Loop {
	loop.Outer, loop.level = c.Loop, c.Loop.depth()+1
	c.Loop = loop
	return loop
}

// Leave ends the innermost loop.
func (c *Compiler) Leave() { c.Loop = c.Loop.Outer }
