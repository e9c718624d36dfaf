package compare

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/query"
	"github.com/tfpeel/tfpeel/engine/internal/query/identity"
	"github.com/tfpeel/tfpeel/model"
)

// Matrix compares many environments. Their instances are paired by address, and their values aligned with the first one's.
type Matrix struct {
	// Names are those of the environments. With takes them in this order.
	Names []string

	subjects table[subject]
	// hidden holds the addresses under which it is not known what there is, each with those environments.
	hidden map[string][]int
	added  int
	// run counts the work of Rows.
	run  *expr.Run
	rows []model.MatrixRow
}

// subject is a root variable, an instance, a machine's disks or a root output.
type subject struct {
	kind model.MatrixKind
	// module is the address of the module instance that holds it.
	address, module string
}

// held is what one environment has. Its Step is its path from its subject.
type held struct {
	environment int
	model.Child
}

// table holds, under each key, the parts of those environments that have one. The keys are in the order in which they came.
type table[K comparable] struct {
	keys  []K
	parts map[K][]held
}

func (t *table[K]) add(key K, part held) {
	if t.parts == nil {
		t.parts = map[K][]held{}
	}
	if t.parts[key] == nil {
		t.keys = append(t.keys, key)
	}
	t.parts[key] = append(t.parts[key], part)
}

var unknownValue = model.Mask(cty.DynamicVal)

// With adds the next environment. As with append, only the result may be used afterwards.
func (m Matrix) With(q *query.Query, machines []model.Machine) Matrix {
	side := &Side{Query: q, Namer: identity.New(q, nil)}
	if m.hidden == nil {
		m.hidden = map[string][]int{}
	}
	hide := func(address string) { m.hidden[address] = append(m.hidden[address], m.added) }
	set := func(key subject, value model.Value) {
		if isAbsent(value) { // it is there, with nothing known of it
			value = unknownValue
		}
		q.Run.Spend(1)
		m.subjects.add(key, held{m.added, model.Child{Value: value}})
	}
	var add func(*eval.Module)
	add = func(module *eval.Module) {
		for _, cell := range cellsOf(module) {
			if cell.State != model.Evaluated && len(cell.Instances) == 0 {
				hide(cell.Address())
			}
			if module.Instance == nil && (cell.Kind == model.BlockVariable || cell.Kind == model.BlockOutput) {
				set(subject{kind: model.MatrixKind(cell.Kind), address: cell.Address()}, side.shownCell(cell))
			}
			for _, instance := range cell.Instances {
				set(subject{model.MatrixAttribute, instance.Address, module.Address}, side.shown(instance))
				if add(instance.Child); cell.Kind == model.BlockModule && instance.Child == nil {
					hide(instance.Address)
				}
			}
		}
	}
	add(q.Result.Root)
	for _, machine := range machines {
		set(subject{kind: model.MatrixDisk, address: machine.Address}, diskSummary(machine))
	}
	m.added++
	return m
}

// Rows lists what differs at or under an address, or everywhere if it is empty. It is called inside run.Do.
func (m *Matrix) Rows(run *expr.Run, address string) []model.MatrixRow {
	m.run = run
	rank := map[model.MatrixKind]int{model.MatrixAttribute: 1, model.MatrixDisk: 2, model.MatrixOutput: 3}
	slices.SortStableFunc(m.subjects.keys, func(a, b subject) int { return rank[a.kind] - rank[b.kind] })
	const disksSuffix = " disks"
	presence := map[string][]held{}
	for _, key := range m.subjects.keys {
		switch parts := m.subjects.parts[key]; key.kind {
		case model.MatrixDisk:
			if !allEqual(parts) && model.Within(key.address, strings.TrimSuffix(address, disksSuffix)) {
				m.add(key, parts).Address += disksSuffix
			}
		case model.MatrixAttribute:
			presence[key.address] = m.presence(key.address, parts)
			followsModule := model.Within(key.module, address) && slices.EqualFunc(presence[key.address], presence[key.module], func(a, b held) bool {
				return a.environment == b.environment && a.Value.Equal(b.Value)
			})
			if len(parts) < len(m.Names) && !followsModule { // what comes and goes with its module is told once
				m.add(subject{kind: model.MatrixInstance, address: key.address}, presence[key.address])
			}
			m.compare(key, parts, len(parts))
		default:
			m.compare(key, parts, len(m.Names))
		}
	}
	return slices.DeleteFunc(m.rows, func(row model.MatrixRow) bool {
		return row.Kind != model.MatrixDisk && !model.Overlap(row.Address, address)
	})
}

func allEqual(parts []held) bool {
	return !slices.ContainsFunc(parts[1:], func(c held) bool { return !c.Value.Equal(parts[0].Value) })
}

// presence gives true where an instance is, and an unknown where it may be.
func (m *Matrix) presence(address string, parts []held) []held {
	exists := model.Child{Value: model.Mask(cty.True)}
	return m.withHidden(address, Each(parts, func(part held) held { return held{part.environment, exists} }), model.Child{Value: unknownValue})
}

// withHidden adds a filler for each other environment in which it is not known what an address has.
func (m *Matrix) withHidden(address string, parts []held, filler model.Child) []held {
	parts = slices.Clip(parts)
	for outer := range outerAddresses(address) {
		for _, environment := range m.hidden[outer] {
			parts = append(parts, held{environment, filler})
		}
	}
	m.run.Spend(len(parts))
	slices.SortStableFunc(parts, func(a, b held) int { return a.environment - b.environment })
	return slices.CompactFunc(parts, func(a, b held) bool { return a.environment == b.environment })
}

// compare adds a row for each smallest part that differs. Holders counts the environments that have what holds the parts.
func (m *Matrix) compare(key subject, parts []held, holders int) {
	m.run.Spend(len(parts))
	kind, isSame := parts[0].Value.Kind(), allEqual(parts)
	if isSame && len(parts) == holders {
		return
	}
	isCollection := kind == model.KindList || kind == model.KindMap
	if isSame || !isCollection || slices.ContainsFunc(parts, func(c held) bool { return c.Value.Kind() != kind }) {
		m.add(key, parts)
		return
	}
	// A slot is a map's key, a position in the first list, or the nth element that another list has after that position.
	type slot struct {
		key           string
		position, nth int
	}
	var children table[slot]
	first := slices.Collect(parts[0].Value.Children())
	for _, part := range parts {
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
			if child.Step = part.Step + child.Step; !isAbsent(child.Value) {
				children.add(at, held{part.environment, child})
			}
		}
	}
	for _, at := range children.keys {
		m.compare(key, children.parts[at], len(parts))
	}
}

// add makes a row of some parts. As in a diff, it has the path of the last.
func (m *Matrix) add(key subject, parts []held) *model.MatrixRow {
	row := model.MatrixRow{Kind: key.kind, Parent: key.address, Address: key.address, Compared: m.Names, Paths: map[string]string{}}
	byFingerprint := map[string][]int{} // values that differ only in secrets share one
	for _, part := range m.withHidden(key.address, parts, model.Child{}) {
		value, name := part.Value, m.Names[part.environment]
		if isAbsent(value) {
			value = unknownValue
		} else {
			row.Address, row.Paths[name] = key.address+part.Step, part.Step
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
