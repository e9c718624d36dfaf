package eval

import (
	"errors"
	"math/big"
	"sort"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/lang/open"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
	"github.com/tfpeel/tfpeel/model"
)

// expand makes the block's instances, or leaves it waiting or failed.
func (c *Cell) expand() {
	c.referenced = &referenced{}
	if c.Repeat == nil {
		c.reserve(1)
		c.Instances, c.State, c.Taint = []*Instance{{Cell: c, Address: c.Address()}}, model.Evaluated, 0
		return
	}
	if c.Value, c.Taint = c.compute(c.Repeat, c.scope()); c.HasEvalError {
		return
	}
	if value, changed := secret.Mark("", c.Value); changed && !value.IsMarked() {
		c.Value, c.Taint = value, c.Taint|expr.Secret
	}
	c.State = model.Waiting
	switch c.Repetition {
	case model.Count:
		c.expandCount()
	case model.ForEach:
		c.expandForEach()
	default:
		c.expandEnabled()
	}
}

// reserve counts new instances against the limits.
func (c *Cell) reserve(n int) {
	r := c.Module.Result
	if n > limits.Instances-r.instances {
		expr.AbortOverLimit(c.Range, "This block takes the configuration past the limit of %d instances.", limits.Instances)
	}
	cells := 0
	if child := c.Module.Children[c.Decl]; child != nil {
		cells = n * len(child.Decls)
	}
	if cells > limits.Declarations-r.cells {
		expr.AbortOverLimit(c.Range, "The instances of this call add up to more than the limit of %d declarations.", limits.Declarations)
	}
	r.instances, r.cells = r.instances+n, r.cells+cells
}

// reject reports that the count, for_each or enabled argument is not valid.
func (c *Cell) reject(summary, detail string, args ...any) {
	c.State = model.Failed
	diag := blame(syntax.Errorf(c.Repeat.Range(), summary, detail, args...), c.Repeat, c.scope())
	if c.Repetition == model.ForEach {
		diag = expr.BadForEach.Mark(diag)
	}
	c.fail(diag)
}

func (c *Cell) makeInstances(n int, next func(i int) (key, each cty.Value)) {
	c.reserve(n)
	prefix, block := c.Address(), make([]Instance, n)
	c.Instances, c.State = make([]*Instance, n), model.Evaluated
	for i := range block {
		instance := &block[i]
		instance.Cell, c.Instances[i] = c, instance
		instance.Key, instance.Each = next(i)
		if c.Taint&expr.Secret != 0 && c.meetsGuess() {
			instance.Each = expr.WithoutSecrets(instance.Each)
		}
		instance.Address = prefix + address.FromKey(instance.Key).String()
	}
}

func (c *Cell) expandCount() {
	const summary = "Invalid count argument"
	plain, _ := c.Value.Unmark()
	count, err := fastcty.Convert(plain, cty.Number)
	switch {
	case c.Value.HasMark(funcs.Ephemeral):
		c.reject(summary, "count cannot come from an ephemeral value.")
	case errors.Is(err, fastcty.ErrExponent):
		expr.AbortOverLimit(c.Repeat.Range(), "%v.", err)
	case err != nil:
		c.reject("Incorrect value type", "count must be a number, and this is a %s.", plain.Type().FriendlyName())
	case count.IsNull():
		c.reject(summary, "count is null. It must be a whole number, 0 or more.")
	case !count.IsKnown():
	default:
		number := count.AsBigFloat()
		if !number.IsInt() || number.Sign() < 0 {
			c.reject(summary, "count is %s. It must be a whole number, 0 or more.", model.Mask(c.Value).Brief(40))
			return
		}
		n, accuracy := number.Int64()
		if accuracy != big.Exact || n > limits.Instances {
			n = limits.Instances + 1
		}
		c.makeInstances(int(n), func(i int) (key, each cty.Value) {
			index := cty.NumberIntVal(int64(i))
			return index, index
		})
	}
}

func (c *Cell) expandEnabled() {
	plain, _ := c.Value.Unmark()
	switch enabled, err := convert.Convert(plain, cty.Bool); {
	case err != nil || enabled.IsNull() || model.IsDeclaredSecret(c.Value):
		c.reject("Invalid enabled argument", "enabled must be true or false, and not sensitive.")
	case enabled.IsKnown():
		c.State = model.Evaluated
		if enabled.True() {
			c.reserve(1)
			c.Instances = []*Instance{{Cell: c, Address: c.Address()}}
		}
	}
}

func (c *Cell) expandForEach() {
	const summary = "Invalid for_each argument"
	if c.Taint.MayBeSet(c.Value) { // Terraform has taken it, so it is one
		c.Value, _ = fastcty.Convert(c.Value, cty.Set(cty.String)) // its elements are strings
	}
	value := secret.Cleared(open.Listed(c.Value))
	ty := value.Type()
	switch {
	case model.IsDeclaredSecret(value) && (value.IsKnown() || c.Taint&expr.Offline == 0):
		c.reject(summary, "for_each is sensitive or ephemeral, and its keys would show in addresses. "+
			"Iterate over plain keys, and look the secret up by each.key.")
	case value.IsNull():
		c.reject(summary, "for_each is null. For no instances, give an empty map or set.")
	case ty != cty.DynamicPseudoType && !ty.IsMapType() && !ty.IsObjectType() && !ty.IsSetType():
		c.reject(summary, "for_each must be a map or a set of strings, and this is a %s.", ty.FriendlyName())
	case !value.IsKnown() || value.IsMarked(): // the addresses would show what is masked
	case ty.IsSetType():
		c.expandSet(value)
	default:
		elements := value.ElementIterator()
		c.makeInstances(value.LengthInt(), func(int) (key, each cty.Value) {
			elements.Next()
			key, each = elements.Element()
			return key, each.WithSameMarks(c.Value)
		})
	}
}

func (c *Cell) expandSet(set cty.Value) {
	const summary = "Invalid for_each set argument"
	keys, ok := fastcty.SetStrings(set)
	switch element := set.Type().ElementType(); {
	case ok || set.LengthInt() == 0:
		c.makeInstances(len(keys), func(i int) (key, each cty.Value) {
			key = cty.StringVal(keys[i])
			return key, key
		})
	case !set.IsWhollyKnown():
	case element != cty.String:
		c.reject(summary, "A set in for_each must hold strings, and this one holds values of type %s.", element.FriendlyName())
	default:
		c.reject(summary, "The set in for_each holds a null.")
	}
}

// Instance finds the instance that a step picks, or gives nil.
func (c *Cell) Instance(step address.Step) *Instance {
	if c.Repetition == model.Count {
		if i, err := strconv.Atoi(step.Text()); err == nil && !step.Ends() && i >= 0 && i < len(c.Instances) {
			return c.Instances[i]
		}
	}
	if c.Repetition != model.ForEach || step.Ends() {
		return nil
	}
	i, found := sort.Find(len(c.Instances), func(i int) int { return strings.Compare(step.Text(), c.Instances[i].Key.AsString()) })
	if !found {
		return nil
	}
	return c.Instances[i]
}
