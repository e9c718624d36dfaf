package funcs

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/base/limits"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/fastcty"
)

// The shortcuts here build a collection.

// members returns the elements of a plain list, tuple or set.
func members(v cty.Value) []cty.Value {
	if texts, ok := fastcty.SetStrings(v); ok {
		return stringVals(texts)
	}
	return v.AsValueSlice()
}

func quickKeys(args []cty.Value) (cty.Value, bool) {
	if len(args) != 1 || !isPlain(args[0]) || !ctyval.IsMap(args[0].Type()) {
		return cty.NilVal, false
	}
	keys := fastcty.Keys(args[0])
	if args[0].Type().IsObjectType() {
		return cty.TupleVal(stringVals(keys)), true
	}
	return StringList(keys), true
}

func quickValues(args []cty.Value) (cty.Value, bool) {
	if len(args) != 1 || !isPlain(args[0]) || !ctyval.IsMap(args[0].Type()) {
		return cty.NilVal, false
	}
	if ty := args[0].Type(); ty.IsMapType() {
		return listOf(ty.ElementType(), args[0].AsValueSlice()), true
	}
	return cty.TupleVal(args[0].AsValueSlice()), true
}

// quickMerge gives a map if every argument is a map of one type, else an object.
func quickMerge(args []cty.Value) (cty.Value, bool) { return QuickMergeWith(args, nil) }

// QuickMergeWith is the shortcut for merge, with one more argument that is given as its attributes, or nil.
func QuickMergeWith(args []cty.Value, last map[string]cty.Value) (cty.Value, bool) {
	if checkMerge(args) != nil {
		return cty.NilVal, false
	}
	size, alike := 0, len(args) > 0 && last == nil
	for _, arg := range args {
		ty := arg.Type()
		untypedNull := ty == cty.DynamicPseudoType && arg.IsNull()
		if arg.IsMarked() || !arg.IsKnown() || !ctyval.IsMap(ty) && !untypedNull {
			return cty.NilVal, false
		}
		if alike = alike && ty.IsMapType() && ty.Equals(args[0].Type()); !arg.IsNull() {
			size = max(size, arg.LengthInt())
		}
	}
	merged := make(map[string]cty.Value, max(size+len(last), len(args)))
	for _, arg := range args {
		switch {
		case arg.IsNull():
		case arg.Type().IsObjectType():
			for name := range arg.Type().AttributeTypes() {
				merged[name] = arg.GetAttr(name)
			}
		default:
			for key, elem := range arg.Elements() {
				merged[key.AsString()] = elem
			}
		}
	}
	maps.Copy(merged, last)
	if alike {
		return mapOf(args[0].Type().ElementType(), merged), true
	}
	return cty.ObjectVal(merged), true
}

func mapOf(elemType cty.Type, elems map[string]cty.Value) cty.Value {
	if len(elems) == 0 {
		return cty.MapValEmpty(elemType)
	}
	return cty.MapVal(elems)
}

func quickFlatten(args []cty.Value) (cty.Value, bool) {
	if len(args) != 1 || !isPlain(args[0]) || !ctyval.IsListOrSet(args[0].Type()) {
		return cty.NilVal, false
	}
	leaves, ok := appendLeaves(nil, args[0])
	return cty.TupleVal(leaves), ok
}

func appendLeaves(leaves []cty.Value, v cty.Value) ([]cty.Value, bool) {
	if !isPlain(v) || v.Type().IsSetType() && !fastcty.IsKnownStringSet(v) && !v.IsWhollyKnown() {
		return nil, false
	}
	for _, elem := range members(v) {
		ok := len(leaves) < limits.Elements
		switch {
		case ctyval.IsListOrSet(elem.Type()) && !elem.IsNull():
			leaves, ok = appendLeaves(leaves, elem)
		case elem.Type() == cty.DynamicPseudoType && !elem.IsKnown():
			ok = false
		default:
			leaves = append(leaves, elem)
		}
		if !ok {
			return nil, false
		}
	}
	return leaves, true
}

// quickConcat gives a list if every argument is a list of one type, and a tuple
// if any is a tuple.
func quickConcat(args []cty.Value) (cty.Value, bool) {
	if len(args) == 0 || checkConcat(args) != nil {
		return cty.NilVal, false
	}
	var elems []cty.Value
	anyTuple, alike := false, true
	for _, arg := range args {
		if !isPlain(arg) || !ctyval.IsList(arg.Type()) {
			return cty.NilVal, false
		}
		anyTuple = anyTuple || arg.Type().IsTupleType()
		alike = alike && !anyTuple && arg.Type().Equals(args[0].Type())
		elems = append(elems, arg.AsValueSlice()...)
	}
	if alike {
		return listOf(args[0].Type().ElementType(), elems), true
	}
	return cty.TupleVal(elems), anyTuple
}

func quickZipmap(args []cty.Value) (cty.Value, bool) {
	if len(args) != 2 || !isPlain(args[1]) || !ctyval.IsList(args[1].Type()) {
		return cty.NilVal, false
	}
	keys, ok := asTexts(args[0])
	if !ok || len(keys) != args[1].LengthInt() {
		return cty.NilVal, false
	}
	zipped := make(map[string]cty.Value, len(keys))
	for i, elem := range args[1].AsValueSlice() {
		zipped[keys[i]] = elem
	}
	if ty := args[1].Type(); ty.IsListType() {
		return mapOf(ty.ElementType(), zipped), true
	}
	return cty.ObjectVal(zipped), true
}

func quickDistinct(args []cty.Value) (cty.Value, bool) {
	if len(args) != 1 || !ctyval.HasValue(args[0]) {
		return cty.NilVal, false
	}
	list, err := fastcty.Convert(args[0], cty.List(cty.DynamicPseudoType))
	if err != nil || !list.IsWhollyKnown() {
		return cty.NilVal, false
	}
	var kept []cty.Value
	byHash := make(map[int][]cty.Value, list.LengthInt())
	for _, elem := range list.Elements() {
		hash := elem.Hash()
		if slices.ContainsFunc(byHash[hash], func(seen cty.Value) bool { return seen.Equals(elem).RawEquals(cty.True) }) {
			continue
		}
		byHash[hash] = append(byHash[hash], elem)
		kept = append(kept, elem)
	}
	return listOf(list.Type().ElementType(), kept), true
}

func quickRange(args []cty.Value) (cty.Value, bool) {
	const longest = 1024
	var bounds [2]int
	if len(args) != 1 && len(args) != 2 {
		return cty.NilVal, false
	}
	for i, arg := range args {
		var ok bool
		if bounds[2-len(args)+i], ok = asInt(arg); !ok {
			return cty.NilVal, false
		}
	}
	start, end := bounds[0], bounds[1]
	if end < start || end-start > longest {
		return cty.NilVal, false
	}
	// Adding keeps the start's precision, which shows in later division.
	next, one := cty.Zero, cty.NumberIntVal(1)
	if len(args) == 2 {
		next = args[0]
	}
	numbers := make([]cty.Value, end-start)
	for i := range numbers {
		numbers[i], next = next, next.Add(one)
	}
	return listOf(cty.Number, numbers), true
}

// quickSetProduct turns tuples of one element type into lists, which spares the
// library from comparing their element types pairwise.
func quickSetProduct(args []cty.Value) (cty.Value, bool) {
	lists := slices.Clone(args)
	for i, arg := range args {
		if !isPlain(arg) || !arg.Type().IsTupleType() || arg.LengthInt() == 0 {
			continue
		}
		types := arg.Type().TupleElementTypes()
		if !slices.ContainsFunc(types, func(ty cty.Type) bool { return !ty.Equals(types[0]) }) {
			lists[i] = cty.ListVal(arg.AsValueSlice())
		}
	}
	out, err := setProductFunc.Call(lists)
	return out, err == nil
}
