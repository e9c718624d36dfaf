package trace

import (
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/model"
)

// Argument is one argument of a call. After ... it is an element of its Node.
type Argument struct {
	Node  Node
	Under address.Path
	// Value has no outer marks.
	Value cty.Value
}

// Arguments lists a call's arguments, with ... expanded where it can be.
func (t *Tracer) Arguments(n Node, e *expr.Call) []Argument {
	return kept(t.arguments, n, func() (args []Argument) {
		for i, operand := range e.Operands() {
			arg := Argument{Node: n.With(operand), Value: t.Plain(n.With(operand))}
			if !e.ExpandFinal || i < len(e.Args)-1 || !arg.Value.IsKnown() || arg.Value.IsNull() || !isSequence(arg.Value.Type()) {
				args = append(args, arg)
				continue
			}
			address.Children(arg.Value, func(step address.Step, element cty.Value) bool {
				element, _ = element.Unmark()
				args = append(args, Argument{arg.Node, address.Path{step}, element})
				return true
			})
		}
		return args
	})
}

func (c cursor) argument(arg Argument, path address.Path) {
	c.visit(arg.Node, path.Under(arg.Under...))
}

func (c cursor) chosenBy(args ...Argument) {
	for _, arg := range args {
		if arg.Under == nil {
			c.selectedBy(arg.Node)
		}
	}
}

// invocation is a call whose result is being traced.
type invocation struct {
	cursor
	node   Node
	e      *expr.Call
	args   []Argument
	result cty.Value
}

func (v invocation) note(format string, args ...any) {
	if v.stepping() {
		v.via(Step{Range: v.e.Range(), Note: fmt.Sprintf(format, args...)})
	}
}

func (c cursor) call(n Node, e *expr.Call, path address.Path) {
	if c.failed(n) {
		return
	}
	v := invocation{cursor: c, node: n, e: e, result: c.Plain(n)}
	if e.Function == "try" && !e.ExpandFinal {
		v.try(path)
		return
	}
	v.args = c.Arguments(n, e)
	if rule := passingRule(e.Function); rule != nil && rule(v, path) {
		return
	}
	if !v.result.IsKnown() {
		v.unknown()
		return
	}
	rule := elementRule(e.Function)
	switch {
	case rule == nil:
		v.fromAll()
	case path.Whole():
		v.note("")
		for _, arg := range v.args[:min(len(v.args), shownUndecided)] {
			v.operands(len(v.args)).operand(arg.Node, address.Path{shape}.Under(arg.Under...))
		}
	case path[0].Kind == address.Member || !isSequence(v.result.Type()):
		rule(v, path[0], path[1:])
	case !isKeyOf(path[1:]):
		_, step, _ := address.Pick(v.result, path[0]) // the path fits
		rule(v, step, path[1:])
	}
}

func (c cursor) operands(n int) cursor {
	if n > 1 {
		return c.fork()
	}
	return c.computed()
}

// fromAll cites all that the arguments hold.
func (v invocation) fromAll() {
	v.note("")
	for _, arg := range v.args {
		v.operands(len(v.args)).operand(arg.Node, arg.Under)
	}
}

func (v invocation) unknown() {
	source := Source{Range: v.e.Range(), Name: v.e.Function + "()"}
	switch {
	case v.e.Function == "timestamp" || v.e.Function == "uuid" || v.e.Function == "bcrypt":
		source.Hole, source.Note = Impure, "known after apply"
		v.hole(source)
	case strings.HasPrefix(v.e.Function, "provider::") && !strings.HasPrefix(v.e.Function, "provider::terraform::"):
		source.Hole, source.Note = ProviderFunction, "only the provider can run it"
		v.hole(source)
	case v.result.Type() == cty.String && elementRule(v.e.Function) == nil:
		v.fromAll()
	default:
		v.note("")
		for _, arg := range v.args {
			if v.needsContent(arg) {
				v.holesAt(arg.Node, arg.Under)
			}
		}
	}
}

// needsContent picks the arguments that made the result unknown. A function that
// only moves elements about is not held back by unknown ones.
func (v invocation) needsContent(arg Argument) bool {
	switch v.e.Function {
	case "merge", "concat", "length", "keys", "values", "lookup", "element", "coalescelist":
		return !arg.Value.IsKnown() || expr.IsOpen(arg.Value) || arg.Value.Type().IsSetType()
	}
	return true
}

func (v invocation) try(path address.Path) {
	for i, operand := range v.e.Args {
		arg := v.node.With(operand)
		value, diags := v.Evaluate(arg)
		if diags.HasErrors() {
			continue
		}
		v.note("argument %d is taken", i+1)
		for _, passed := range v.e.Args[:i] {
			_, why := v.Evaluate(v.node.With(passed))
			v.via(Step{Kind: model.StepSkipped, Range: passed.Range(), Note: why[0].Summary})
		}
		if value.IsKnown() && !v.result.IsKnown() {
			v.holesOf(arg)
		} else {
			v.visit(arg, path)
		}
		return
	}
}
