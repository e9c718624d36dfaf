package expr

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty/function"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/bug"
	"github.com/tfpeel/tfpeel/engine/internal/base/files"
	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
)

// Call is a function call.
type Call struct {
	*hclsyntax.FunctionCallExpr
	// Function is the name without core::.
	Function string
	Traits   *funcs.Function

	// general is a shortcut for any arguments, and plain for those that hold no mark.
	general, plain funcs.Shortcut
	// searchesConstant is set where a loop searches one list again and again.
	searchesConstant bool
	// folded is the result, if it is the same in every module instance.
	folded *cty.Value
	// lastObject is the last argument of a merge, if it is written in place with plain keys.
	lastObject *hclsyntax.ObjectConsExpr
	// encodesSecret is set if a name in the arguments makes a secret of a part of the result.
	encodesSecret bool
}

func (c *Compiler) call(e *hclsyntax.FunctionCallExpr) Expr {
	if c.Mode == Constant {
		return c.invalid(e.Range(), "Function calls not allowed", "Only constants can be used here. Move the call to %s into a local value.",
			e.Name)
	}
	name := strings.TrimPrefix(e.Name, "core::")
	call := &Call{FunctionCallExpr: e, Function: name, Traits: funcs.Lookup(name)}
	call.general, call.plain = funcs.ShortcutFor(name), funcs.PlainShortcutFor(name)
	if diag := c.checkCall(call); diag != nil {
		c.report(diag)
		return syntax.Unknown(e.Range())
	}
	if call.Traits.Has(funcs.CatchesErrors) {
		c.uncertain++
		defer func() { c.uncertain-- }()
	}
	for i, arg := range call.Operands() {
		var invariant bool
		e.Args[i], invariant = c.CompileInvariant(arg)
		if i == 0 && invariant && c.Loop != nil && !e.ExpandFinal {
			call.searchesConstant = call.Traits.Flow == funcs.Searches
		}
	}
	call.fold()
	call.findLastObject()
	call.encodesSecret = call.encodesNamedSecret()
	return call
}

// checkCall finds a call that is sure to be made and cannot work. Terraform
// reports it even in a block that has no instance.
func (c *Compiler) checkCall(e *Call) *hcl.Diagnostic {
	sure := c.Library != nil && c.uncertain == 0 && c.postponed == nil && !e.ExpandFinal
	if !sure || strings.Contains(e.Function, "::") || e.Traits.Has(funcs.NeedsEvaluator) {
		return nil
	}
	if f, ok := c.Library.functions[e.Function]; ok && (len(e.Args) == len(f.Params()) || len(e.Args) > len(f.Params()) &&
		f.VarParam() != nil) {
		return nil
	}
	hclNode := *e.FunctionCallExpr
	hclNode.Name = e.Function
	_, diags := hclNode.Value(&hcl.EvalContext{Functions: c.Library.functions}) // it fails before any argument is read
	diags[0].Expression, diags[0].EvalContext = nil, nil
	return diags[0]
}

// Operands lists the arguments that are values, which a type is not.
func (e *Call) Operands() []Expr {
	if e.Traits.Has(funcs.TakesType) && len(e.Args) > 1 {
		return e.Args[:1]
	}
	return e.Args
}

// Value implements hcl.Expression.
func (e *Call) Value(scope Scope) (cty.Value, hcl.Diagnostics) {
	value, diags := e.value(scope)
	value = e.withMasks(scope, value)
	if !e.Traits.Has(funcs.CatchesErrors) {
		noteUntried(scope, value)
	}
	if e.secretMeetsGuess(scope) {
		return WithoutSecrets(value), diags
	}
	if e.Traits.Has(funcs.ReadsFile) && len(e.Args) > 0 && e.fileIsUnknown(scope, diags.HasErrors()) {
		return cty.DynamicVal.WithSameMarks(value), nil
	}
	return value, diags
}

// fileIsUnknown picks a file that is kept from a guest, and one that a data source writes
// while planning. An archive that is on disk is left from an earlier plan.
func (e *Call) fileIsUnknown(scope Scope, failed bool) bool {
	frame := FrameOf(scope)
	generated := frame.Taint(e.Args[0])&Generated != 0
	if !failed {
		return generated && e.Traits.Flow != funcs.FileText && e.Traits.Flow != funcs.Renders
	}
	if !generated && !frame.Run.Guarded {
		return false
	}
	name := evaluate(e.Args[0], scope)
	if name.value, _ = name.value.Unmark(); !name.plain() || name.value.Type() != cty.String {
		return false
	}
	_, err := frame.Run.Files.ReadFile(name.value.AsString())
	return errors.Is(err, files.ErrWithheld) || generated && err != nil
}

func (e *Call) value(scope Scope) (cty.Value, hcl.Diagnostics) {
	frame := FrameOf(scope)
	frame.Run.Spend(1)
	if frame.Caller != nil && !frame.allows(e) {
		return e.fail(scope, "Call to function %q failed: it cannot be used inside a template rendered by %s.", e.Function, frame.Caller.Function)
	}
	if e.folded != nil {
		e.countResult(frame.Run, *e.folded)
		return *e.folded, nil
	}
	switch e.Traits.Flow {
	case funcs.FirstValid:
		return e.try(scope)
	case funcs.Tests:
		return e.can(scope)
	}
	operands := make([]evaluation, len(e.Operands()))
	for i := range operands {
		if i < len(operands)-1 || e.lastObject == nil {
			operands[i] = evaluate(e.Args[i], scope)
		} else if result, merged := e.mergeLastObject(scope, operands[:i]); merged {
			e.countResult(frame.Run, result.value)
			return result.value, nil
		} else {
			operands[i] = result
		}
		if e.encodesSecret {
			operands[i].value, _ = secret.Mark("", operands[i].value)
		}
		if e.Traits.Has(funcs.NeedsAllKeys) {
			operands[i].value = open.Listed(operands[i].value)
		}
		inOrder := e.ExpandFinal && i == len(operands)-1 || !e.Traits.Has(funcs.IgnoresOrder|funcs.PassesThrough|funcs.ChoosesOne)
		if set := operands[i].value; inOrder && e.Traits.Flow != funcs.Measures && e.Traits.Flow != funcs.PicksByKey &&
			orderIsUnknown(scope, e.Args[i], set) {
			operands[i].value = cty.UnknownVal(set.Type()).WithSameMarks(set)
		}
	}
	args, ready := e.spread(operands)
	frame.Run.foresee(e, args)
	switch {
	case e.Traits.Flow == funcs.Renders:
		return e.render(scope, operands, args, ready)
	case strings.HasPrefix(e.Function, "provider::"):
		if value, diags, done := e.callProvider(scope, operands); done {
			return value, diags
		}
	case ready:
		if value, ok := e.quick(frame, args); ok {
			e.countResult(frame.Run, value)
			return e.allowForOpenKeys(value, args), nil
		}
	}
	value, diags := e.callWithOpenObjects(scope, operands)
	return e.allowForOpenKeys(value, args), diags
}

// countResult counts a result that was built, not merely picked out.
func (e *Call) countResult(run *Run, result cty.Value) {
	if e.Traits.Has(funcs.PicksElement) {
		return
	}
	if text, _ := result.Unmark(); text.Type() == cty.String && text.IsKnown() && !text.IsNull() {
		run.buildText(len(text.AsString()), e.Range())
		return
	}
	elements := ctyval.Len(result)
	run.Spend(elements / 2)
	run.build(elements*elementBytes, e.Range())
}

// spread gives the arguments with ... expanded, if all of them are there.
func (e *Call) spread(operands []evaluation) (args []cty.Value, ready bool) {
	args = make([]cty.Value, len(operands))
	for i, operand := range operands {
		if len(operand.diags) > 0 {
			return nil, false
		}
		args[i] = operand.value
	}
	if !e.ExpandFinal {
		return args, true
	}
	last, marks := args[len(args)-1].Unmark()
	if ty := last.Type(); !last.IsKnown() || last.IsNull() || !ctyval.IsListOrSet(ty) {
		return nil, false
	}
	args = args[:len(args)-1]
	for _, element := range last.AsValueSlice() {
		args = append(args, element.WithMarks(marks))
	}
	return args, true
}

// callProvider handles all provider functions but the built-in provider's.
func (e *Call) callProvider(scope Scope, operands []evaluation) (value cty.Value, diags hcl.Diagnostics, done bool) {
	provider, _, _ := strings.Cut(strings.TrimPrefix(e.Function, "provider::"), "::")
	if !FrameOf(scope).Host.HasProvider(provider) {
		diag := syntax.Errorf(e.NameRange, "Unknown provider function", "To call %s, add %q to this module's required_providers.",
			e.Name, provider)
		return cty.DynamicVal, hcl.Diagnostics{diag}, true
	}
	value = cty.DynamicVal
	for _, operand := range operands {
		_, marks := operand.value.UnmarkDeep()
		value, diags = value.WithMarks(marks), append(diags, operand.diags...)
	}
	return value, diags, provider != "terraform"
}

func (e *Call) callHCL(scope Scope, operands []evaluation) (cty.Value, hcl.Diagnostics) {
	run := FrameOf(scope).Run
	hclNode := *e.FunctionCallExpr
	hclNode.Name, hclNode.Args = e.Function, slices.Clone(e.Args)
	for i, operand := range operands {
		run.Spend(countNodes(operand.value, e.Range()) / 4)
		if fastcty.MakesHugeNumber(operand.value, e.wanted(run, i)) {
			AbortOverLimit(e.Range(), numberLimit, limits.Exponent)
		}
		hclNode.Args[i] = &evaluatedExpr{e.Args[i], operand}
	}
	value, diags := hclNode.Value(scope)
	for _, diag := range diags {
		if extra, ok := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](diag); ok {
			e.checkFailure(diag, extra.FunctionCallError())
		}
		if i := slices.IndexFunc(hclNode.Args, func(arg Expr) bool { return arg == diag.Expression }); i >= 0 && i < len(operands) {
			e.rewordMismatch(run, diag, i, operands[i].value)
		}
		if diag.Expression == &hclNode {
			diag.Expression = e
		}
	}
	e.countResult(run, value)
	return value, diags
}

// rewordMismatch names the first part of an argument that has the wrong type, where HCL names any.
func (e *Call) rewordMismatch(run *Run, diag *hcl.Diagnostic, i int, arg cty.Value) {
	opening, _, aboutParameter := strings.Cut(diag.Detail, " parameter: ")
	if _, err := fastcty.Convert(arg, e.wanted(run, i)); err != nil && aboutParameter {
		diag.Detail = opening + " parameter: " + fastcty.Describe(err) + "."
	}
}

// checkFailure tells a limit and a bug from an ordinary error. go-cty recovers every
// panic in a function, and its own functions panic to refuse some arguments.
func (e *Call) checkFailure(diag *hcl.Diagnostic, cause error) {
	if errors.Is(cause, funcs.ErrLimit) {
		AbortOverLimit(e.Range(), "%s", diag.Detail)
	}
	crash, crashed := errors.AsType[function.PanicError](cause)
	if !crashed {
		return
	}
	if runtimeErr, ok := crash.Value.(runtime.Error); ok {
		panic(bug.At(runtimeErr, crash.Stack))
	}
	diag.Detail = fmt.Sprintf("Call to function %q failed: %v.", e.Function, crash.Value)
}

// wanted is the type that HCL converts an operand to.
func (e *Call) wanted(run *Run, i int) cty.Type {
	f, ok := run.functions[e.Function]
	if !ok {
		return cty.DynamicPseudoType
	}
	ty := cty.DynamicPseudoType
	if params := f.Params(); i < len(params) {
		ty = params[i].Type
	} else if rest := f.VarParam(); rest != nil {
		ty = rest.Type
	}
	if e.ExpandFinal && i == len(e.Args)-1 {
		return cty.List(ty)
	}
	return ty
}

func (e *Call) fail(scope Scope, detail string, args ...any) (cty.Value, hcl.Diagnostics) {
	diag := syntax.Errorf(e.StartRange(), "Error in function call", detail, args...)
	diag.Expression, diag.EvalContext = e, scope
	return cty.DynamicVal, hcl.Diagnostics{diag}
}

func (e *Call) wrongCount(scope Scope, want int) (cty.Value, hcl.Diagnostics) {
	diag := syntax.Errorf(e.CloseParenRange, "Not enough function arguments", "Function %q expects %d argument(s).", e.Function, want)
	if len(e.Args) > want {
		diag.Summary, diag.Subject = "Too many function arguments", e.Args[want].StartRange().Ptr()
	}
	diag.Expression, diag.EvalContext = e, scope
	return cty.DynamicVal, hcl.Diagnostics{diag}
}
