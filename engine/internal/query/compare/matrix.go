package compare

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/identity"
	"github.com/tfpeel/tfpeel/model"
)

// Matrix compares many environments. Their instances are paired by address, and their values aligned with the first one's.
type Matrix struct {
	// Names are those of the environments. With takes them in this order.
	Names []string

	subjects table[subject]
	// hidden holds, for each environment, the addresses under which it is not known what there is.
	hidden []map[string]bool
	rows   []model.MatrixRow
}

// subject is a root variable, an instance, a machine's disks or a root output.
type subject struct {
	kind model.MatrixKind
	// module is the address of the module instance that holds it.
	address, module string
}

// table holds one part for each environment under each key, in the order in which the keys came.
// The Step of a part is its path from its subject.
type table[K comparable] struct {
	keys  []K
	parts map[K][]model.Child
}

func (t *table[K]) set(key K, environment, environments int, part model.Child) {
	if t.parts == nil {
		t.parts = map[K][]model.Child{}
	}
	if t.parts[key] == nil {
		t.keys, t.parts[key] = append(t.keys, key), make([]model.Child, environments)
	}
	t.parts[key][environment] = part
}

var unknownValue = model.Mask(cty.DynamicVal)

// With adds the next environment. As with append, only the result may be used afterwards.
func (m Matrix) With(q *query.Query, machines []model.Machine) Matrix {
	side, hidden := &Side{Query: q, Namer: identity.New(q, nil)}, map[string]bool{}
	set := func(key subject, value model.Value) {
		if isAbsent(value) { // it is there, with nothing known of it
			value = unknownValue
		}
		m.subjects.set(key, len(m.hidden), len(m.Names), model.Child{Value: value})
	}
	var add func(*eval.Module)
	add = func(module *eval.Module) {
		for _, cell := range cellsOf(module) {
			if cell.State != model.Evaluated && len(cell.Instances) == 0 {
				hidden[cell.Address()] = true
			}
			if module.Instance == nil && (cell.Kind == model.BlockVariable || cell.Kind == model.BlockOutput) {
				set(subject{kind: model.MatrixKind(cell.Kind), address: cell.Address()}, side.shownCell(cell))
			}
			for _, instance := range cell.Instances {
				set(subject{model.MatrixAttribute, instance.Address, module.Address}, side.shown(instance))
				if add(instance.Child); cell.Kind == model.BlockModule && instance.Child == nil {
					hidden[instance.Address] = true
				}
			}
		}
	}
	add(q.Result.Root)
	for _, machine := range machines {
		set(subject{kind: model.MatrixDisk, address: machine.Address}, diskSummary(machine))
	}
	m.hidden = append(m.hidden, hidden)
	return m
}

// Rows lists what differs at or under an address, or everywhere if it is empty.
func (m *Matrix) Rows(address string) []model.MatrixRow {
	rank := map[model.MatrixKind]int{model.MatrixAttribute: 1, model.MatrixDisk: 2, model.MatrixOutput: 3}
	slices.SortStableFunc(m.subjects.keys, func(a, b subject) int { return rank[a.kind] - rank[b.kind] })
	const disksSuffix = " disks"
	presence := map[string][]model.Child{}
	for _, key := range m.subjects.keys {
		switch parts := m.subjects.parts[key]; key.kind {
		case model.MatrixDisk:
			if !allEqual(present(parts)) && model.Within(key.address, strings.TrimSuffix(address, disksSuffix)) {
				m.add(key, parts).Address += disksSuffix
			}
		case model.MatrixAttribute:
			presence[key.address] = m.presence(key.address, parts)
			followsModule := model.Within(key.module, address) && slices.EqualFunc(presence[key.address], presence[key.module], isEqual)
			if len(present(parts)) < len(parts) && !followsModule { // what comes and goes with its module is told once
				m.add(subject{kind: model.MatrixInstance, address: key.address}, presence[key.address])
			}
			m.compare(key, parts, len(present(parts)))
		default:
			m.compare(key, parts, len(parts))
		}
	}
	return slices.DeleteFunc(m.rows, func(row model.MatrixRow) bool {
		return row.Kind != model.MatrixDisk && !model.Overlap(row.Address, address)
	})
}

func present(parts []model.Child) []model.Child {
	return slices.DeleteFunc(slices.Clone(parts), func(c model.Child) bool { return isAbsent(c.Value) })
}

func isEqual(a, b model.Child) bool { return a.Value.Equal(b.Value) }

func allEqual(parts []model.Child) bool {
	return !slices.ContainsFunc(parts[1:], func(c model.Child) bool { return !isEqual(c, parts[0]) })
}

// presence gives true where an instance is, and an unknown where it may be.
func (m *Matrix) presence(address string, parts []model.Child) []model.Child {
	all := make([]model.Child, len(parts))
	for i, part := range parts {
		if !isAbsent(part.Value) {
			all[i].Value = model.Mask(cty.True)
		} else if isUnderAny(address, m.hidden[i]) {
			all[i].Value = unknownValue
		}
	}
	return all
}

// compare adds a row for each smallest part that differs. Holders counts the environments that have what holds the parts.
func (m *Matrix) compare(key subject, parts []model.Child, holders int) {
	found := present(parts)
	kind, isSame := found[0].Value.Kind(), allEqual(found)
	if isSame && len(found) == holders {
		return
	}
	isCollection := kind == model.KindList || kind == model.KindMap
	if isSame || !isCollection || slices.ContainsFunc(found, func(c model.Child) bool { return c.Value.Kind() != kind }) {
		m.add(key, parts)
		return
	}
	// A slot is a map's key, a position in the first list, or the nth element that another list has after that position.
	type slot struct {
		key           string
		position, nth int
	}
	var children table[slot]
	first := slices.Collect(found[0].Value.Children())
	for i, part := range parts {
		own, at := slices.Collect(part.Value.Children()), slot{position: Absent}
		for _, match := range alignChildren(kind, first, own) {
			child := At(own, match.Now, model.Child{})
			switch {
			case kind == model.KindMap:
				at = slot{key: child.Key}
			case match.Old == Absent:
				at.nth++
			default:
				at = slot{position: match.Old}
			}
			if child.Step = part.Step + child.Step; match.Now != Absent {
				children.set(at, i, len(parts), child)
			}
		}
	}
	for _, at := range children.keys {
		m.compare(key, children.parts[at], len(found))
	}
}

// add makes a row of some parts. As in a diff, it has the path of the last.
func (m *Matrix) add(key subject, parts []model.Child) *model.MatrixRow {
	row := model.MatrixRow{Kind: key.kind, Parent: key.address, Address: key.address, Paths: map[string]string{}}
	byFingerprint := map[string][]int{} // values that differ only in secrets share one
	for i, part := range parts {
		value, name := part.Value, m.Names[i]
		switch {
		case !isAbsent(value):
			row.Address, row.Paths[name] = key.address+part.Step, part.Step
		case isUnderAny(key.address, m.hidden[i]):
			value = unknownValue
		default:
			row.Absent = append(row.Absent, name)
			continue
		}
		fingerprint := value.Fingerprint()
		alike := byFingerprint[fingerprint]
		if at := slices.IndexFunc(alike, func(n int) bool { return row.Values[n].Value.Equal(value) }); at >= 0 {
			row.Values[alike[at]].Environments = append(row.Values[alike[at]].Environments, name)
		} else {
			byFingerprint[fingerprint] = append(alike, len(row.Values))
			row.Values = append(row.Values, model.MatrixValue{Value: value, Environments: []string{name}})
		}
	}
	slices.SortStableFunc(row.Values, func(a, b model.MatrixValue) int { return len(b.Environments) - len(a.Environments) })
	m.rows = append(m.rows, row)
	return &m.rows[len(m.rows)-1]
}

// diskSummary leaves out names, which differ in every environment.
func diskSummary(machine model.Machine) model.Value {
	return model.Mask(cty.TupleVal(Each(machine.Disks, func(disk model.Disk) cty.Value {
		text := disk.Type
		if disk.SizeGB > 0 {
			text = strconv.FormatFloat(disk.SizeGB, 'f', -1, 64) + " GB " + text
		}
		if disk.Boot {
			text = "boot " + text
		}
		return cty.StringVal(cmp.Or(strings.TrimSpace(text), "disk"))
	})))
}
