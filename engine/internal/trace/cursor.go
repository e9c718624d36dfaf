package trace

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfpeel/tfpeel/engine/internal/eval"
	"github.com/tfpeel/tfpeel/engine/internal/lang/address"
	"github.com/tfpeel/tfpeel/engine/internal/lang/expr"
	"github.com/tfpeel/tfpeel/engine/internal/lang/funcs"
	"github.com/tfpeel/tfpeel/engine/internal/load/link"
	"github.com/tfpeel/tfpeel/engine/internal/redact/secret"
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
	// holes counts the unknowns met, and the cells skipped as already visited, which may hold one.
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
	term *link.Term
	path string
	role Role
	ends address.StepKind
}

// literalOrigin is what to say of a literal that the walk ends at. A literal
// cannot tell that it is in, say, the default of a variable.
type literalOrigin struct {
	kind  model.OriginKind
	layer int
	// name is the origin's, as in TF_VAR_size, and note is the step's, as in "default of var.size".
	name, note string
	// A layer that setsParts reuses the syntax of the earlier values that it edits.
	setsParts bool
	earlier   []candidate
}

// cursor is a position on a walk. It is passed by value, so a change to it holds
// only from there toward the origins.
type cursor struct {
	*walk
	literalOrigin
	role  Role
	depth int
	// copied is as in Visit.
	copied, noSteps bool
	// copiedText is the string that the walk last saw while copied was set.
	copiedText string
	// inSecret is set once the walk has passed a sensitive value, whose origins must
	// be masked too. secretKeys is set if the keys in the path must be, as in
	// sensitive({ a = 1 }).a.
	inSecret, secretKeys bool
	// madeSecret is set once the walk has passed the point that marks the value: a
	// variable, an output, an argument or sensitive(). In "user:${var.password}",
	// the walk to "user:" is inSecret, and the one to the password is madeSecret too.
	madeSecret bool
	// owner is the module of the variable last passed.
	owner *eval.Module
	// document is set while the value is text that a decoder read.
	document *document
	// piece is set while the value is text of which a split took one stretch.
	piece *piece
	// linked is the call of the link last passed, whose arguments a term may name.
	linked Node
}

// computed is for an operand from which the value is computed, and not copied.
func (c cursor) computed() cursor {
	c.copied, c.document, c.piece = false, nil, nil
	return c
}

// at notes the leaf that the walk has come to. A string that was rewritten on its
// way, as "007" is by a conversion to a number, is no longer a copy.
func (c cursor) at(leaf cty.Value) cursor {
	if c.copied && c.role == InValue && leaf.Type() == cty.String && leaf.IsKnown() && !leaf.IsNull() {
		c.copied, c.copiedText = c.copiedText == "" || c.copiedText == leaf.AsString(), leaf.AsString()
	}
	return c
}

// indented is computed for one of several operands, whose steps go under their expression's.
func (c cursor) indented() cursor {
	c.depth++
	return c.computed()
}

// oneOf is for one of n operands.
func (c cursor) oneOf(n int) cursor {
	if n > 1 {
		return c.indented()
	}
	return c.computed()
}

func (c cursor) withoutSteps() cursor {
	c.noSteps = true
	return c
}

// selectedBy traces what chose the value.
func (c cursor) selectedBy(n Node) {
	if c.SelectedBy && c.role != Overridden {
		c.role, c.noSteps = Selects, true
		c.computed().visit(n, nil)
	}
}

// replaced traces a value that was overridden, if it had anything at the path.
func (c cursor) replaced(n Node, path address.Path) {
	if !c.Overridden || c.role == Selects || len(path.Parts()) < len(path) {
		return
	}
	if _, ok := c.matchPath(sequenceKey{node: n}, c.Value(n), path, 0, func(cursor, address.Path, cty.Value) {}); ok {
		c.role = Overridden
		c.visit(n, path)
	}
}

// observe reports whether the query lets the walk go on from here.
func (c cursor) observe(visit Visit) bool {
	c.Run.Spend(1)
	visit.Role, visit.Copied = c.role, c.copied
	return c.Observe == nil || c.Observe(visit)
}

// firstVisit keeps a value that is read by many ways from being walked by each.
func (c cursor) firstVisit(key cellKey, path address.Path) bool {
	if c.copied && c.role == InValue || c.document != nil || c.piece != nil {
		return true
	}
	key.path, key.role = pathKey(path), c.role
	if len(path) > 0 {
		key.ends = path[len(path)-1].Kind
	}
	if c.visited[key] {
		c.holes++
		return false
	}
	c.visited[key] = true
	return true
}

func (c cursor) wantsSteps() bool {
	return c.Steps && !c.noSteps && len(c.trail.Steps) < maxSteps
}

// via adds a step for an expression that the value passed through.
func (c cursor) via(step TrailStep) {
	if c.wantsSteps() && c.role == InValue {
		step.Depth, step.Layer, step.Kind = c.depth, model.NoLayer, cmp.Or(step.Kind, model.StepVia)
		c.trail.Steps = append(c.trail.Steps, step)
	}
}

// bindings gives the variables of a scope's innermost loop, for a step's note.
func (c cursor) bindings(scope expr.Scope, names ...string) (bindings []Binding) {
	if !c.wantsSteps() {
		return nil
	}
	for _, name := range names {
		if value, ok := scope.Variables[name]; ok && name[0] != '#' && (len(bindings) == 0 || address.IsLeaf(value)) {
			bindings = append(bindings, Binding{name, c.markKeyIfSecret(value, scope)})
		}
	}
	return bindings
}

func (c cursor) markKeyIfSecret(key cty.Value, scope expr.Scope) cty.Value {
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
	if c.generated(at, value) {
		return
	}
	for _, earlier := range c.earlier {
		if written := earlier.node.Expr.Range(); written.Filename == at.Filename && written.ContainsOffset(at.Start.Byte) {
			c.literalOrigin = earlier.literalOrigin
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

// errorHole ends the walk at an unknown that an error left. The name may be empty.
func (c cursor) errorHole(at hcl.Range, name string) {
	c.hole(Source{Hole: LeftByError, Range: at, Name: name, Note: model.LeftByErrorNote})
}

// cite adds a source to the trail, once for each role.
func (c cursor) cite(source Source) {
	key := source.key(c.role)
	if c.cited[key] || c.HolesOnly && source.Hole == NoHole {
		return
	}
	c.cited[key] = true
	source.Secret = c.madeSecret
	if c.inSecret && source.Value.Type() != cty.NilType {
		source.Value = source.Value.Mark(funcs.Sensitive)
	}
	step := TrailStep{Depth: c.depth, Kind: model.StepOrigin, Range: source.Range, Value: source.Value, Layer: source.Layer}
	if step.Note = cmp.Or(source.Note, c.note); source.Root != nil {
		step.Address = source.Name
	}
	switch c.role {
	case Selects:
		c.trail.SelectedBy = append(c.trail.SelectedBy, source)
	case Overridden:
		c.trail.Overridden = append(c.trail.Overridden, source)
		step.Kind, step.Note = model.StepOverridden, "overridden"
		c.noSteps = c.noSteps || c.cited[source.key(InValue)]
	default:
		c.trail.Origins = append(c.trail.Origins, source)
		if source.Hole != NoHole {
			step.Kind, step.Text = model.StepUnknown, source.Name
		}
	}
	if c.wantsSteps() {
		c.trail.Steps = append(c.trail.Steps, step)
	}
}

// passMarking passes a point that makes a secret of a value. If the value was one
// before, the point that counts is nearer to its origins.
func (c cursor) passMarking(before cty.Value, path address.Path) cursor {
	if before.Type() != cty.NilType {
		if part, ok := address.Follow(before, path); ok && secret.Cleared(part).IsMarked() {
			return c
		}
	}
	c.madeSecret = true
	return c
}
