package trace

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/model"
)

// maxSteps bounds the chain of a value that is computed from thousands of others.
const maxSteps = 300

// walk is one question in progress.
type walk struct {
	*Tracer
	Query
	trail   Trail
	cited   map[sourceKey]bool
	visited map[cellKey]bool
	// holes counts the unknowns met, and the places not walked a second time.
	holes int
}

type sourceKey struct {
	role   Role
	file   string
	offset int
	layer  int
	name   string
}

func (s Source) key(role Role) sourceKey {
	return sourceKey{role, s.Range.Filename, s.Range.Start.Byte, s.Layer, s.Name}
}

type cellKey struct {
	cell *eval.Cell
	path string
	role Role
	ends address.StepKind
}

// label describes the literals that the walk will end at.
type label struct {
	kind  model.OriginKind
	layer int
	// name is the origin's, and variable the one being set.
	name, variable string
	// beneath is set in the scratch layer, which borrows the syntax of these.
	beneath []candidate
}

// cursor is a position on a walk. It is passed by value, so a change holds only
// for what lies further back.
type cursor struct {
	*walk
	label
	role  Role
	depth int
	// copied is as in Visit, and quiet leaves the steps out.
	copied, quiet bool
	// secret is set behind a sensitive value, and secretKeys behind one whose
	// keys are sensitive too.
	secret, secretKeys bool
	// sealed is set behind a variable, output, argument or call that marks its value.
	sealed bool
	// owner is the module of the variable last passed.
	owner *eval.Module
	// document is set while the value is text that a decoder read.
	document *document
}

// computed is for an operand that is worked into a new value.
func (c cursor) computed() cursor {
	c.copied, c.document = false, nil
	return c
}

// oneOf is for one of n operands. The steps of several are indented under their expression.
func (c cursor) oneOf(n int) cursor {
	if n > 1 {
		c.depth++
	}
	return c.computed()
}

func (c cursor) withoutSteps() cursor {
	c.quiet = true
	return c
}

// selectedBy traces what chose the value.
func (c cursor) selectedBy(n Node) {
	if c.SelectedBy && c.role != Overridden {
		c.role, c.quiet = Selects, true
		c.computed().visit(n, nil)
	}
}

// replaced traces a value that was overridden, if it had anything at the path.
func (c cursor) replaced(n Node, path address.Path) {
	if !c.Overridden || c.role == Selects || len(path.Parts()) < len(path) {
		return
	}
	if _, ok := c.fit(sequenceKey{node: n}, c.Value(n), path, 0, func(cursor, address.Path, cty.Value) {}); ok {
		c.role = Overridden
		c.visit(n, path)
	}
}

func (c cursor) observe(visit Visit) bool {
	c.Run.Spend(1)
	visit.Role, visit.Copied = c.role, c.copied
	return c.Observe == nil || c.Observe(visit)
}

// firstVisit keeps a value that is read by many ways from being walked by each.
func (c cursor) firstVisit(cell *eval.Cell, path address.Path) bool {
	if c.copied && c.role == InValue || c.document != nil {
		return true
	}
	key := cellKey{cell: cell, path: pathKey(path), role: c.role}
	if len(path) > 0 {
		key.ends = path[len(path)-1].Kind
	}
	if c.visited[key] {
		c.holes++
		return false
	}
	if c.visited == nil {
		c.visited = map[cellKey]bool{}
	}
	c.visited[key] = true
	return true
}

func (c cursor) stepping() bool {
	return c.Steps && !c.quiet && len(c.trail.Steps) < maxSteps
}

// via adds a step for an expression that the value passed through.
func (c cursor) via(step Step) {
	if c.stepping() && c.role == InValue {
		step.Depth, step.Layer = c.depth, model.NoLayer
		if step.Kind == "" {
			step.Kind = model.StepVia
		}
		c.trail.Steps = append(c.trail.Steps, step)
	}
}

// bindings gives the variables of a scope's innermost loop, for a step's note.
func (c cursor) bindings(scope expr.Scope, names ...string) (bindings []Binding) {
	if !c.stepping() {
		return nil
	}
	for _, name := range names {
		if value, ok := scope.Variables[name]; ok && name[0] != '#' && (len(bindings) == 0 || address.IsLeaf(value)) {
			bindings = append(bindings, Binding{name, c.concealKey(value, scope)})
		}
	}
	return bindings
}

func (c cursor) concealKey(key cty.Value, scope expr.Scope) cty.Value {
	if c.secretKeys || expr.InSecret(scope) {
		return key.Mark(funcs.Sensitive)
	}
	return key
}

// origin ends the walk at something written.
func (c cursor) origin(at hcl.Range, value cty.Value) {
	if at.Filename == expr.InlineTemplate { // the string that holds it is cited
		return
	}
	for _, earlier := range c.beneath {
		if written := earlier.node.Expr.Range(); written.Filename == at.Filename && written.ContainsOffset(at.Start.Byte) {
			c.label = earlier.label
		}
	}
	c.cite(Source{Kind: c.kind, Range: at, Layer: c.layer, Name: c.name, Value: value})
}

// hole ends the walk at an unknown.
func (c cursor) hole(source Source) {
	c.holes++
	source.Kind, source.Layer, source.Value = model.FromUnknown, model.NoLayer, cty.DynamicVal
	c.cite(source)
}

func (c cursor) spoiled(at hcl.Range) {
	c.hole(Source{Hole: LeftByError, Range: at, Note: "an error leaves it unknown"})
}

func (c cursor) cite(source Source) {
	key := source.key(c.role)
	if c.cited[key] || c.HolesOnly && source.Hole == NoHole {
		return
	}
	if c.cited == nil {
		c.cited = map[sourceKey]bool{}
	}
	c.cited[key] = true
	source.Secret = c.sealed
	if c.secret && source.Value.Type() != cty.NilType {
		source.Value = source.Value.Mark(funcs.Sensitive)
	}
	step := Step{Depth: c.depth, Kind: model.StepOrigin, Range: source.Range, Value: source.Value, Note: source.Note, Layer: source.Layer}
	if step.Note == "" {
		step.Note = c.variable
	}
	switch c.role {
	case Selects:
		c.trail.SelectedBy = append(c.trail.SelectedBy, source)
	case Overridden:
		c.trail.Overridden = append(c.trail.Overridden, source)
		step.Kind, step.Note = model.StepOverridden, "overridden"
		c.quiet = c.quiet || c.cited[source.key(InValue)]
	default:
		c.trail.Origins = append(c.trail.Origins, source)
		if source.Hole != NoHole {
			step.Kind, step.Text = model.StepUnknown, source.Name
		}
	}
	if c.stepping() {
		c.trail.Steps = append(c.trail.Steps, step)
	}
}

// seal passes a point that marks a value. If the value was a secret before, its
// own marking point lies further back, and plain text joined to it stays plain.
func (c cursor) seal(before cty.Value, path address.Path) cursor {
	if before.Type() != cty.NilType {
		if part, ok := address.Follow(before, path); ok && part.IsMarked() {
			return c
		}
	}
	c.sealed = true
	return c
}
