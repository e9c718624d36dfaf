package trace

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/model"
)

// passingRule gives the rule of a function whose whole result is one argument,
// or a part of one. The rule reports whether it applied.
func passingRule(function string) func(invocation, address.Path) bool {
	switch function {
	case "tolist", "toset", "tomap", "tostring", "tonumber", "tobool", "convert", "sensitive", "nonsensitive", "ephemeralasnull":
		return invocation.converted
	case "lookup":
		return invocation.lookup
	case "element":
		return invocation.elementOf
	case "one":
		return invocation.one
	case "coalesce", "coalescelist":
		return invocation.coalesce
	case "length", "can", "issensitive":
		return invocation.measured
	case "contains", "index":
		return invocation.searched
	case "range":
		return invocation.counted
	case "file", "filebase64":
		return invocation.file
	case "jsondecode", "yamldecode", "csvdecode":
		return invocation.decoded
	case "jsonencode", "yamlencode":
		return invocation.encoded
	case "templatefile", "templatestring":
		return invocation.rendered
	}
	return nil
}

func (v invocation) converted(path address.Path) bool {
	if !v.result.IsKnown() && v.args[0].Value.IsKnown() {
		return false
	}
	if v.e.Function == "sensitive" {
		v.cursor = v.seal(v.Value(v.args[0].Node), path)
	}
	v.note("")
	v.argument(v.args[0], path)
	return true
}

func (v invocation) lookup(path address.Path) bool {
	if len(v.args) < 2 || !v.args[1].Value.IsKnown() {
		return false
	}
	mapping, key := v.args[0], address.FromKey(v.args[1].Value)
	v.secretKeys = v.secretKeys || v.Value(v.args[1].Node).IsMarked()
	_, found := address.Follow(mapping.Value, address.Path{key})
	if found || len(v.args) < 3 || !v.result.IsKnown() && v.args[2].Value.IsKnown() {
		v.note("")
		v.argument(mapping, path.Under(key))
	} else {
		v.note("no such key, so the default is taken")
		v.argument(v.args[2], path)
	}
	v.chosenBy(v.args[1])
	return true
}

// number gives an argument as a whole number.
func (v invocation) number(i int) (int, bool) {
	value := v.args[i].Value
	if value.Type() == cty.String && value.IsKnown() && !value.IsNull() {
		value, _ = cty.ParseNumberVal(value.AsString()) // the call succeeded
	}
	if value.Type() != cty.Number || !value.IsKnown() || value.IsNull() {
		return 0, false
	}
	step := address.FromKey(value)
	return step.Index, step.Kind == address.Index
}

func (v invocation) elementOf(path address.Path) bool {
	if len(v.args) != 2 || address.IsLeaf(v.args[0].Value) {
		return false
	}
	i, ok := v.number(1)
	if ok {
		length := v.args[0].Value.LengthInt()
		v.note("")
		v.argument(v.args[0], path.Under(address.At((i%length+length)%length)))
		v.chosenBy(v.args[1])
	}
	return ok
}

func (v invocation) one(path address.Path) bool {
	v.note("")
	if address.IsLeaf(v.args[0].Value) {
		v.computed().argument(v.args[0], address.Path{shape})
	} else {
		v.argument(v.args[0], path.Under(address.At(0)))
	}
	return true
}

func (v invocation) coalesce(path address.Path) bool {
	for i, arg := range v.args {
		empty := arg.Value.IsNull() || arg.Value.RawEquals(cty.StringVal(""))
		if v.e.Function == "coalescelist" {
			empty = arg.Value.IsKnown() && address.IsLeaf(arg.Value)
		}
		if empty {
			continue
		}
		if arg.Value.IsKnown() && !v.result.IsKnown() {
			return false
		}
		v.note("argument %d is taken", i+1)
		for _, passed := range v.args[:i] {
			step := Step{Kind: model.StepSkipped, Range: passed.Node.Expr.Range(), Note: "is empty"}
			if passed.Value.IsNull() {
				step.Note = "is null"
			}
			v.via(step)
		}
		v.argument(arg, path)
		return true
	}
	return false
}

// measured is for functions that look at a value and not into it.
func (v invocation) measured(address.Path) bool {
	if !v.result.IsKnown() {
		return false
	}
	v.note("")
	if _, diags := v.Evaluate(v.args[0].Node); diags.HasErrors() {
		v.computed().origin(v.e.Range(), v.result)
	} else {
		v.computed().argument(v.args[0], address.Path{shape})
	}
	return true
}

func (v invocation) searched(address.Path) bool {
	if !v.result.IsKnown() {
		return false
	}
	v.note("")
	list, wanted := v.args[0], v.args[1]
	path := address.Path{shape}
	if v.e.Function == "index" || v.result.True() {
		path = address.Path{{Kind: address.Member, Member: wanted.Value}}
	}
	v.fork().argument(list, path)
	v.fork().operand(wanted.Node, wanted.Under)
	return true
}

// counted gives the numbers of range no origin, as count.index has none.
func (v invocation) counted(path address.Path) bool {
	if path.Whole() || !v.result.IsKnown() {
		return false
	}
	v.note("")
	v.chosenBy(v.args...)
	return true
}

// Rendering opens the template of a templatefile or templatestring call, the
// same one each time. It is nil if the template is not known.
func (t *Tracer) Rendering(n Node, e *expr.Call) *expr.Rendering {
	return kept(t.renderings, n, func() *expr.Rendering { return e.Rendering(n.Scope) })
}

func (v invocation) rendered(path address.Path) bool {
	rendering := v.Rendering(v.node, v.e)
	if rendering == nil || rendering.Body == nil {
		return false
	}
	v.note("")
	v.visit(Node{rendering.Body, rendering.Scope}, path)
	if v.e.Function == "templatestring" {
		v.computed().argument(v.args[0], nil)
	} else {
		v.chosenBy(v.args[0])
	}
	return true
}
