package trace

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
)

// Argument is one argument of a call. In f(list...), each is the element Under its Node, the list.
type Argument struct {
	Node  Node
	Under address.Path
	// Value has no outer marks.
	Value cty.Value
}

// Arguments lists a call's arguments, with ... expanded where it can be.
func (t *Tracer) Arguments(n Node, e *expr.Call) []Argument {
	return t.arguments.get(n, func() (args []Argument) {
		for i, operand := range e.Operands() {
			arg := Argument{Node: n.With(operand), Value: t.Unmarked(n.With(operand))}
			if !e.ExpandFinal || i < len(e.Args)-1 || !arg.Value.IsKnown() || arg.Value.IsNull() || !ctyval.IsListOrSet(arg.Value.Type()) {
				args = append(args, arg)
				continue
			}
			for step, element := range address.Elements(arg.Value) {
				element, _ = element.Unmark()
				args = append(args, Argument{arg.Node, address.Path{step}, element})
			}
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
	node     Node
	e        *expr.Call
	function *funcs.Function
	args     []Argument
	result   cty.Value
}

// note adds the call to the steps.
func (v invocation) note(format string, args ...any) {
	if v.wantsSteps() {
		v.via(TrailStep{Range: v.e.Range(), Note: fmt.Sprintf(format, args...)})
	}
}

// rule traces the calls of one Flow. With no field set, or if whole declines,
// the result is taken to be made from all that the arguments hold.
type rule struct {
	// whole sees any result, known only one that is known, and element one part of a known one.
	whole   func(invocation, address.Path) bool
	known   func(invocation, address.Path)
	element func(invocation, address.Step, address.Path)
}

var rules [funcs.Flows]rule

// The rules lead back to this table, so Go cannot fill it where it is declared.
func init() {
	rules = [funcs.Flows]rule{
		funcs.Measures:      {known: invocation.measured},
		funcs.Tests:         {known: invocation.measured},
		funcs.Searches:      {known: invocation.searched},
		funcs.Splits:        {known: invocation.split},
		funcs.Joins:         {known: invocation.join},
		funcs.Counts:        {whole: invocation.counted},
		funcs.FileText:      {known: invocation.file},
		funcs.FileBytes:     {known: invocation.file},
		funcs.Decodes:       {known: invocation.decoded},
		funcs.Serializes:    {whole: invocation.serialized},
		funcs.Renders:       {whole: invocation.rendered},
		funcs.Converts:      {whole: invocation.converted},
		funcs.FirstValid:    {whole: invocation.chosen},
		funcs.FirstNonBlank: {whole: invocation.chosen},
		funcs.FirstNonEmpty: {whole: invocation.chosen},
		funcs.PicksByKey:    {whole: invocation.lookup},
		funcs.PicksByIndex:  {whole: invocation.elementAt},
		funcs.PicksOnly:     {whole: invocation.one},
		funcs.Merges:        {element: invocation.merge},
		funcs.Zips:          {element: invocation.zipmap},
		funcs.Concatenates:  {element: invocation.fromPositions},
		funcs.Flattens:      {element: invocation.fromPositions},
		funcs.ListsKeys:     {element: invocation.fromPositions},
		funcs.ListsValues:   {element: invocation.fromPositions},
		funcs.Selects:       {element: invocation.fromPositions},
		funcs.MatchesKeys:   {element: invocation.fromPositions},
		funcs.Slices:        {element: invocation.slice},
		funcs.Reverses:      {element: invocation.reverse},
		funcs.Chunks:        {element: invocation.chunklist},
		funcs.Multiplies:    {element: invocation.setproduct},
		funcs.CombinesSets:  {element: invocation.setOperation},
		funcs.SubtractsSets: {element: invocation.setOperation},
		funcs.Transposes:    {element: invocation.transpose},
		funcs.FormatsEach:   {element: invocation.formatlist},
	}
}

func (c cursor) call(n Node, e *expr.Call, path address.Path) {
	v := invocation{cursor: c, node: n, e: e, function: e.Traits, result: c.Unmarked(n)}
	if v.function.Flow != funcs.FirstValid || e.ExpandFinal { // try does not evaluate the arguments after the one that it takes
		v.args = c.Arguments(n, e)
	}
	switch rule := rules[v.function.Flow]; {
	case rule.whole != nil && rule.whole(v, path):
	case !v.result.IsKnown():
		v.unknown()
	case rule.known != nil:
		v.note("")
		rule.known(v, path)
	case rule.element == nil:
		v.fromAllArguments()
	case path.Whole():
		v.note("")
		for _, arg := range v.args[:min(len(v.args), maxUndecided)] {
			v.oneOf(len(v.args)).operand(arg.Node, address.Path{shape}.Under(arg.Under...))
		}
	case path[0].Kind == address.Member || !ctyval.IsListOrSet(v.result.Type()):
		rule.element(v, path[0], path[1:])
	case !isKeyOf(path[1:]):
		_, step, _ := address.Pick(v.result, path[0]) // the path was matched
		rule.element(v, step, path[1:])
	}
}

// fromAllArguments cites all that the arguments hold.
func (v invocation) fromAllArguments() {
	v.note("")
	v.citeArguments()
}

func (v invocation) citeArguments() {
	for _, arg := range v.args {
		v.oneOf(len(v.args)).operand(arg.Node, arg.Under)
	}
}

// unknown traces what the result waits for.
func (v invocation) unknown() {
	source := Source{Range: v.e.Range(), Name: v.e.Function + "()"}
	switch {
	case v.function.Has(funcs.Impure):
		source.Hole, source.Note = Impure, "known after apply"
		v.hole(source)
	case v.function.Flow == funcs.RunsInProvider:
		source.Hole, source.Note = ProviderFunction, "only the provider can run it"
		v.hole(source)
	case v.result.Type() == cty.String && !v.function.Has(funcs.MovesElements):
		v.fromAllArguments()
	default:
		v.note("")
		for _, arg := range v.args {
			if !v.function.Has(funcs.ReadsShapeOnly) || !arg.Value.IsKnown() || open.Is(arg.Value) || arg.Value.Type().IsSetType() {
				v.holesAt(arg.Node, arg.Under)
			}
		}
	}
}
