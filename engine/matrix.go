package engine

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/model"
)

// subject is a root variable, an instance or a root output.
type subject struct {
	kind    model.MatrixKind
	address string
	// module is the address of the module instance that holds it.
	module string
}

func subjects(m *model.Module) iter.Seq2[subject, model.Value] {
	return func(yield func(subject, model.Value) bool) {
		for _, block := range m.Blocks {
			kind := map[model.BlockKind]model.MatrixKind{model.BlockVariable: model.MatrixVariable, model.BlockOutput: model.MatrixOutput}[block.Kind]
			if m.Address == "" && kind != "" && !yield(subject{kind, block.Address, ""}, block.Value) {
				return
			}
			for _, instance := range block.Instances {
				if !yield(subject{model.MatrixAttribute, instance.Address, m.Address}, instance.Value) {
					return
				}
				if instance.Module == nil {
					continue
				}
				for inner, value := range subjects(instance.Module) {
					if !yield(inner, value) {
						return
					}
				}
			}
		}
	}
}

// columns holds one value for each environment under each key, in the order in which the keys came.
type columns[K comparable] struct {
	keys   []K
	values map[K][]model.Value
}

func (c *columns[K]) set(key K, environment, of int, value model.Value) {
	if c.values == nil {
		c.values = map[K][]model.Value{}
	}
	if c.values[key] == nil {
		c.keys, c.values[key] = append(c.keys, key), make([]model.Value, of)
	}
	c.values[key][environment] = value
}

func isAbsent(v model.Value) bool { return v.Kind() == model.KindAbsent }

// isUnder reports whether an address is outer or continues it.
func isUnder(address, outer string) bool {
	rest, ok := strings.CutPrefix(address, outer)
	return ok && (rest == "" || outer == "" || strings.ContainsAny(rest[:1], ".[ "))
}

// Matrix lists what differs between the snapshots of environments, which have these names: variables, then instances
// and their attributes, then disks, then outputs. An address, if not empty, keeps only what is under it. Unknowns differ as
// in Diff. Why gives a row's origins.
func Matrix(ctx context.Context, names []string, snapshots []*Snapshot, address string) ([]model.MatrixRow, error) {
	m := matrix{names: names, hidden: make([][]string, len(names))}
	var all columns[subject]
	for i, s := range snapshots {
		identities, err := s.inner().Identified(ctx, nil)
		if err != nil {
			return nil, err
		}
		disks, err := s.Disks(ctx)
		if err != nil {
			return nil, err
		}
		for key, value := range subjects(s.Root) {
			if value = valueOr(identities, key.address, value); isAbsent(value) { // it is there, with nothing known of it
				value = model.Mask(cty.DynamicVal)
			}
			all.set(key, i, len(names), value)
		}
		for block := range s.Root.All() {
			if block.Kind == model.BlockModule && !block.Loaded {
				for _, instance := range block.Instances {
					m.hidden[i] = append(m.hidden[i], instance.Address)
				}
			}
			if block.State != model.Evaluated && len(block.Instances) == 0 {
				m.hidden[i] = append(m.hidden[i], block.Address)
			}
		}
		for _, machine := range disks.Machines {
			all.set(subject{kind: model.MatrixDisk, address: machine.Address}, i, len(names), diskSummary(machine))
		}
	}
	rank := map[model.MatrixKind]int{model.MatrixAttribute: 1, model.MatrixDisk: 2, model.MatrixOutput: 3}
	slices.SortStableFunc(all.keys, func(a, b subject) int { return rank[a.kind] - rank[b.kind] })
	presence := map[string][]model.Value{}
	for _, key := range all.keys {
		if !isUnder(key.address, address) && !isUnder(address, key.address) && key.kind != model.MatrixAttribute {
			continue
		}
		values := all.values[key]
		switch key.kind {
		case model.MatrixDisk:
			if len(m.group(values)) > 1 {
				m.add(key.kind, key.address, " disks", values)
			}
			continue
		case model.MatrixAttribute:
			// What comes and goes with its module is told once, for the module.
			present := m.presence(key.address, values)
			presence[key.address] = present
			isInAll := !slices.ContainsFunc(values, isAbsent)
			if !isInAll && (!slices.EqualFunc(present, presence[key.module], model.Value.Equal) || !isUnder(key.module, address)) {
				m.add(model.MatrixInstance, key.address, "", present)
			}
			m.compare(key, "", values, len(values)-count(values, isAbsent))
		default:
			m.compare(key, "", values, len(values))
		}
	}
	return slices.DeleteFunc(m.rows, func(row model.MatrixRow) bool {
		return !isUnder(row.Address, address) && !isUnder(address, row.Address)
	}), nil
}

func count[T any](items []T, is func(T) bool) (n int) {
	for _, item := range items {
		if is(item) {
			n++
		}
	}
	return n
}

type matrix struct {
	names []string
	// hidden holds, for each environment, the addresses under which it is not known what there is.
	hidden [][]string
	rows   []model.MatrixRow
}

func (m *matrix) isHidden(environment int, address string) bool {
	return slices.ContainsFunc(m.hidden[environment], func(outer string) bool { return isUnder(address, outer) })
}

func (m *matrix) presence(address string, values []model.Value) []model.Value {
	present := make([]model.Value, len(values))
	for i, value := range values {
		if !isAbsent(value) {
			present[i] = model.Mask(cty.True)
		} else if m.isHidden(i, address) {
			present[i] = model.Mask(cty.DynamicVal)
		}
	}
	return present
}

// compare adds a row for each smallest part that differs. Expected is how many environments have what holds the values.
func (m *matrix) compare(key subject, path string, values []model.Value, expected int) {
	groups, present := m.group(values), len(values)-count(values, isAbsent)
	if len(groups) == 1 && present == expected {
		return
	}
	kind := groups[0].Value.Kind()
	isAlike := !slices.ContainsFunc(groups, func(g model.MatrixValue) bool { return g.Value.Kind() != kind })
	if len(groups) == 1 || !isAlike || kind != model.KindList && kind != model.KindMap {
		m.add(key.kind, key.address, path, values)
		return
	}
	var children columns[string]
	steps := map[string]string{}
	for i, value := range values {
		for child := range value.Children() {
			children.set(child.Key, i, len(values), child.Value)
			steps[child.Key] = child.Step
		}
	}
	for _, child := range children.keys {
		m.compare(key, path+steps[child], children.values[child], present)
	}
}

func (m *matrix) group(values []model.Value) (groups []model.MatrixValue) {
	for i, value := range values {
		if isAbsent(value) {
			continue
		}
		at := slices.IndexFunc(groups, func(g model.MatrixValue) bool { return g.Value.Equal(value) })
		if at < 0 {
			at, groups = len(groups), append(groups, model.MatrixValue{Value: value})
		}
		groups[at].Environments = append(groups[at].Environments, m.names[i])
	}
	slices.SortStableFunc(groups, func(a, b model.MatrixValue) int { return cmp.Compare(len(b.Environments), len(a.Environments)) })
	return groups
}

func (m *matrix) add(kind model.MatrixKind, parent, path string, values []model.Value) {
	row := model.MatrixRow{Kind: kind, Parent: parent, Address: parent + path}
	values = slices.Clone(values)
	for i, value := range values {
		if isAbsent(value) && m.isHidden(i, parent) {
			values[i] = model.Mask(cty.DynamicVal)
		} else if isAbsent(value) {
			row.Absent = append(row.Absent, m.names[i])
		}
	}
	row.Values = m.group(values)
	m.rows = append(m.rows, row)
}

// diskSummary leaves out names, which differ in every environment.
func diskSummary(machine model.Machine) model.Value {
	var disks []cty.Value
	for _, disk := range machine.Disks {
		text := disk.Type
		if disk.SizeGB > 0 {
			text = strconv.FormatFloat(disk.SizeGB, 'f', -1, 64) + " GB " + text
		}
		if disk.Boot {
			text = "boot " + text
		}
		disks = append(disks, cty.StringVal(cmp.Or(strings.TrimSpace(text), "disk")))
	}
	return model.Mask(cty.TupleVal(disks))
}
