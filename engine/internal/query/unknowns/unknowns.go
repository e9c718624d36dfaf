// Package unknowns lists what cannot be known offline, and how to assume it.
package unknowns

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/ctyval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/trace"
	"github.com/tfpeel/tfpeel/model"
)

// List lists what cannot be known offline: first the modules that are not loaded, then the
// unknowns that keep most blocks from being expanded, then those that reach most values.
func List(q *query.Query) []model.Unknown {
	modules, accounts := missingModules(q), findAccounts(q)
	byAddress := map[string]*model.Unknown{}
	for _, module := range modules {
		byAddress[module.Address] = module
	}
	each := func(holes []trace.Source, count func(*model.Unknown)) {
		counted := map[string]bool{}
		for _, hole := range holes {
			name := accounts.address(hole)
			if hole.Instance != nil && modules[callOf(hole.Instance.Cell)] != nil {
				module := modules[callOf(hole.Instance.Cell)]
				name, module.Assume = module.Address, cmp.Or(module.Assume, Assumption(hole))
			}
			if hole.Hole == trace.LeftByError || name == "" || counted[name] {
				continue
			}
			counted[name] = true
			if byAddress[name] == nil {
				place := syntax.PlaceOf(hole.Range)
				byAddress[name] = &model.Unknown{Address: name, Reason: hole.Note, Place: place, Assume: assumptionAt(name, hole)}
				byAddress[name].AfterApply = hole.Hole == trace.Computed || hole.Hole == trace.Impure || hole.Hole == trace.Unwritten
			}
			count(byAddress[name])
		}
	}
	q.EachCell(func(cell *eval.Cell) {
		if cell.State == model.Waiting && cell.Repeat != nil {
			each(q.Holes(cell), func(u *model.Unknown) { u.Blocks = append(u.Blocks, cell.Address()) })
		}
	})
	q.EachResult(func(target query.Target) {
		if target.Value.IsWhollyKnown() {
			return
		}
		address.Leaves(target.Value, nil, func(path address.Path, leaf cty.Value) {
			if !leaf.IsKnown() {
				each(q.TraceFunc(target)(path, trace.Query{HolesOnly: true}).Origins, func(u *model.Unknown) { u.Values++ })
			}
		})
	})
	unknowns := append(make([]model.Unknown, 0, len(byAddress)), notLoadedBesides(q, modules)...)
	for _, unknown := range byAddress {
		unknowns = append(unknowns, *unknown)
	}
	slices.SortFunc(unknowns, func(a, b model.Unknown) int {
		return cmp.Or(min(len(b.Get), 1)-min(len(a.Get), 1), len(b.Blocks)-len(a.Blocks), b.Values-a.Values, strings.Compare(a.Address, b.Address))
	})
	return unknowns
}

// attributeOf cuts a hole's path where the unknown begins. Past that point only
// names are kept, since an object can be assumed in part and a list cannot.
func attributeOf(hole trace.Source) (path address.Path, ty cty.Type) {
	value := hole.Instance.Value()
	for i, step := range hole.Path {
		value, _ = value.Unmark()
		if !value.IsKnown() && (step.Kind != address.Attr || value.Type() != cty.DynamicPseudoType) || step.Kind == address.Member {
			return hole.Path[:i], value.Type()
		}
		var ok bool
		if value, ok = address.Follow(value, address.Path{step}); !ok {
			value = cty.DynamicVal
		}
	}
	return hole.Path, value.Type()
}

// commonAddress names an unknown once for all instances: module.m.aws_vpc.v.id stands for
// module.m[0].aws_vpc.v[1].id too. Only a data source with several instances keeps its keys.
func commonAddress(hole trace.Source) string {
	if hole.Instance == nil {
		return hole.Name
	}
	cell := hole.Instance.Cell
	path, _ := attributeOf(hole)
	if cell.Kind == model.BlockData && len(cell.Instances) > 1 {
		return hole.Instance.Address + path.String()
	}
	return callOf(cell) + path.String()
}

// Assumption gives an ADDRESS=EXPR whose value is a blank of the right type.
func Assumption(hole trace.Source) string { return assumptionAt(commonAddress(hole), hole) }

func assumptionAt(name string, hole trace.Source) string {
	blank := `"…"`
	switch {
	case hole.Instance == nil && hole.Hole == trace.DataSource && name != "": // what a Terragrunt unit waits for
		return name + "=" + blank
	case hole.Instance == nil:
		return ""
	}
	switch path, ty := attributeOf(hole); {
	case ty == cty.Number:
		blank = "0"
	case ty == cty.Bool:
		blank = "true"
	case ctyval.IsMap(ty) || len(path) == 0:
		blank = "{}"
	case ty.IsCollectionType() || len(path) < len(hole.Path) && !hole.Path[len(path)].Named():
		blank = `["…"]`
	}
	return name + "=" + blank
}
